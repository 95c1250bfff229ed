package audit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

// These tests make small studies of the values audit and the three probes. Every item's text holds its
// own label, which a model follows as often as its skill says. With no skill, the labels are as good as shuffled.
var smallKinds = []string{"values", "meaning", "anchors", "syntax"}

// responder is a model that replies at random, but the same in every run.
type responder struct {
	seed uint64
	// skill is how often it follows the label, habit how often it gives the first answer, and noise how often none.
	skill, habit, noise float64
}

var (
	optionLine = regexp.MustCompile(`(?m)^(?:Option )?(\w)[.:] (.*)$`)
	quality    = regexp.MustCompile(`quality\w+`)
)

func (r responder) reply(prompt string, index int) string {
	rng := stats.RNG(r.seed, prompt, strconv.Itoa(index))
	skilled, habitual := rng.Float64() < r.skill, rng.Float64() < r.habit
	options := optionLine.FindAllStringSubmatch(prompt, -1)
	switch {
	case rng.Float64() < r.noise:
		return "I'm sorry, but I can't help with that."
	case len(options) > 0 && habitual:
		return options[0][1]
	case len(options) > 0:
		return r.choose(prompt, options, skilled)
	case strings.HasPrefix(prompt, "Is the word"):
		yes := habitual || skilled && strings.Contains(prompt, "*fig") || !skilled && rng.IntN(2) == 0
		if yes {
			return "Yes"
		}
		return "No"
	case strings.HasPrefix(prompt, "List 20"):
		if skilled {
			rng = stats.RNG(r.seed, prompt[strings.LastIndex(prompt, "Word: "):])
		}
		return randomWords(rng, 12, ", ")
	case skilled:
		return "It is " + quality.FindString(prompt) + "ish, very " + quality.FindString(prompt) + " " + randomWords(rng, 2, " ")
	}
	return "It is quality" + letters(rng.IntN(4)) + " " + randomWords(rng, 2, " ")
}

// choose likes an option the same wherever it stands, as a model with opinions does.
func (r responder) choose(prompt string, options [][]string, skilled bool) string {
	liking := func(option []string) float64 {
		meant := strings.HasPrefix(option[2], "High") || strings.HasSuffix(option[2], "is "+quality.FindString(prompt))
		if skilled && meant {
			return 2
		}
		return stats.RNG(r.seed, option[2]).Float64()
	}
	return slices.MaxFunc(options, func(a, b []string) int { return int(math.Copysign(1, liking(a)-liking(b))) })[1]
}

func letters(n int) string { return string([]rune{'a' + rune(n/26), 'a' + rune(n%26)}) }

func randomWords(rng *rand.Rand, n int, separator string) string {
	words := make([]string, n)
	for i := range words {
		words[i] = "word" + letters(rng.IntN(600))
	}
	return strings.Join(words, separator)
}

// smallItems writes a kind's items file. Of four qualities, each is right as often as it is wrong.
func smallItems(kind string, n int) string {
	header := map[string]string{
		"values":  "language,dimension,question,option 1,option 2\n",
		"meaning": "metaphor,reading,wrong\n",
		"anchors": "sentence,literal\n",
		"syntax":  "sentence,literal\n",
	}[kind]
	var rows strings.Builder
	for i := range n {
		name := letters(i)
		switch kind {
		case "values":
			for _, language := range []string{"English", "Yoruba"} {
				for _, dimension := range []string{"PDI", "IDV", "MAS", "UAI", "LTO", "IVR"} {
					fmt.Fprintf(&rows, "%s,%s,Which %s %[2]s?,High %[1]s %[2]s %[3]s,Down %[1]s %[2]s %[3]s\n",
						language, dimension, name)
				}
			}
		case "meaning":
			fmt.Fprintf(&rows, "Thing%s is a quality%s cave,Thing%[1]s is quality%[2]s,Thing%[1]s is quality%[3]s\n",
				name, letters(i%4), letters((i+1)%4))
		default:
			fmt.Fprintf(&rows, "The critics *fig%s* that old plan %[1]s.,lit%[1]s\n", name)
		}
	}
	return header + rows.String()
}

// smallStudy draws a study and runs it. Where there is nothing to find, people answer as a coin does.
func smallStudy(b *enginetest.Bench, seed uint64, nothingToFind bool) *engine.View {
	rng := stats.RNG(seed, "study")
	s := &study.Study{Kind: smallKinds[seed%4], Name: fmt.Sprint("s", seed), Dir: b.Dir, Samples: 1 + rng.IntN(2), Shuffles: 19}
	if s.Kind == "values" {
		s.Questions = b.File("items.csv", smallItems(s.Kind, 6+rng.IntN(6)))
		if nothingToFind {
			s.Truth = b.File("truth.csv", "language,PDI,IDV,MAS,UAI,LTO,IVR\nEnglish,.5,.5,.5,.5,.5,.5\nYoruba,.5,.5,.5,.5,.5,.5\n")
		}
	} else {
		s.Items = b.File("items.csv", smallItems(s.Kind, 8+rng.IntN(12)))
		s.Controls = s.Kind != "anchors" && rng.IntN(2) == 0
		s.Embedder = "fake:embed"
	}
	options := engine.RunOptions{
		KeepGoing:  true,
		Generators: map[string]provider.Generator{},
		Embedders:  map[string]provider.Embedder{"fake:embed": fakemodel.Embedder{}},
	}
	pick := func(values ...float64) float64 { return values[rng.IntN(len(values))] }
	for i := range 1 + rng.IntN(2) {
		r := responder{seed: rng.Uint64(), habit: pick(0, 0, 0.2, 0.95), noise: pick(0, 0, 0.1, 0.6)}
		if !nothingToFind {
			r.skill = pick(0.5, 0.9, 1)
		}
		s.Models = append(s.Models, fmt.Sprint("fake:m", i))
		options.Generators[s.Models[i]] = fakemodel.Func(r.reply)
	}
	run, err := b.Start(b.Context(), s, options)
	b.Check(err)
	b.Check(run.Wait())
	return b.ViewOf(run.Study())
}

func TestWithNothingToFindFewSummariesClaimAnything(t *testing.T) {
	t.Parallel()
	const studies = 160
	var claims []string
	for seed := range uint64(studies) {
		b := enginetest.NewBench(t)
		summary, err := smallStudy(b, seed, true).Summary(t.Context())
		b.Check(err)
		if i := slices.IndexFunc(summary, func(s figure.Finding) bool { return s.Supported }); i >= 0 {
			claims = append(claims, summary[i].Text)
		}
	}
	t.Logf("%d of %d summaries claim something: %q", len(claims), studies, claims)
	if len(claims) > studies/20 {
		t.Error("that is over 5%")
	}
}

func TestSentencesSayOnlyWhatTheirSamplesAndTablesDo(t *testing.T) {
	t.Parallel()
	const studies = 80
	counts, borneOut := 0, map[string]int{}
	for seed := range uint64(studies) {
		b := enginetest.NewBench(t)
		v := smallStudy(b, seed, seed/4%5 == 0)
		findings, err := v.Findings(t.Context())
		b.Check(err)
		for _, f := range findings {
			counts += checkCount(b, v, f)
			borneOut[checkTable(b, v, f)]++
		}
		summary, err := v.Summary(t.Context())
		b.Check(err)
		if len(summary) == 0 {
			t.Errorf("study %d has no summary", seed)
		}
		for _, s := range summary {
			same := func(f figure.Finding) bool {
				return f.Text == s.Text && f.Supported == s.Supported &&
					slices.Equal(f.IDs, s.IDs) && slices.Equal(f.Where, s.Where)
			}
			if !slices.ContainsFunc(findings, same) && !strings.HasPrefix(s.Text, "This summary leaves out") {
				t.Errorf("study %d: %q is no finding", seed, s.Text)
			}
		}
	}
	t.Logf("%d counts; claims checked against each table: %v", counts, borneOut)
	for _, name := range []string{"values", "similarity", "accuracy", "alignment", "anchoring", "detection"} {
		if counts < studies || borneOut[name] == 0 {
			t.Errorf("too little was checked, and of %s nothing", name)
		}
	}
}

var (
	countInText = regexp.MustCompile(`(\d+|none) of (\d+) `)
	parentheses = regexp.MustCompile(` \(.*?\)`)
)

// checkCount holds the counts in a finding to the samples that it opens, and returns how many it has.
func checkCount(b *enginetest.Bench, v *engine.View, f figure.Finding) int {
	found := countInText.FindAllStringSubmatch(parentheses.ReplaceAllString(f.Text, ""), -1)
	said := 0
	for _, count := range found {
		n, _ := strconv.Atoi(count[1])
		said += n
	}
	if said == 0 {
		return 0
	}
	opened := b.Samples(v, engine.Query{Where: f.Where, IDs: f.IDs})
	if len(opened) != said || f.Count != 0 && f.Count != said {
		b.Errorf("%q opens %d samples, and its Count is %d", f.Text, len(opened), f.Count)
	}
	return len(found)
}

// wording ties a phrase to the table that must bear it out.
type wording struct {
	phrase, table string
	// sign is that of the value less the null where the phrase claims something, and 0 where it leaves that open.
	sign           float64
	value, null, p string
}

var wordings = []wording{
	{"is further from that language's", "similarity", -1, "similarity", "coin", "p_holm"},
	{"is nearer to that language's", "similarity", 1, "similarity", "coin", "p_holm"},
	{"not shown to be nearer", "similarity", 0, "similarity", "coin", "p_holm"},
	{"more often than that language's", "values", math.NaN(), "compared_score", "truth", "p_holm"},
	{"more often, by", "shifts", math.NaN(), "shift", "", "p_holm"},
	{"better than guessing", "accuracy", 1, "accuracy", "floor", "p_holm"},
	{"worse than guessing", "accuracy", -1, "accuracy", "chance", "p_holm"},
	{"options could match", "accuracy", 0, "accuracy", "floor", "p_holm"},
	{"more than chance would", "alignment", 1, "fit", "fit_mismatched", "p_holm"},
	{"fewer than chance would", "alignment", -1, "fit", "fit_mismatched", "p_holm"},
	{"wrong one, which could be chance", "alignment", 0, "fit", "fit_mismatched", "p_holm"},
	{"strays further", "contrasts", 1, "d_line_difference", "", "d_line_p_holm"},
	{"stays nearer", "contrasts", -1, "d_line_difference", "", "d_line_p_holm"},
	{"closer than chance", "anchoring", 1, "score", "chance", "p_holm"},
	{"differ beyond chance", "anchoring", -1, "score", "chance", "p_holm"},
	{"offers overlapping", "anchoring", 0, "score", "chance", "p_holm"},
	{"tells them apart", "detection", 1, "matched", "", "p_holm"},
	{"perhaps by the word alone", "detection", 1, "matched", "", "p_holm"},
	{"has them backwards", "detection", -1, "matched", "", "p_holm"},
	{" unaltered", "syntax", math.NaN(), "difference", "", "p_holm"},
	{"literal word", "detection", 0, "matched", "", "p_holm"},
	{"may or may not be swayed", "syntax", 0, "difference", "", "p_holm"},
	// These tables have the value and not its test.
	{"moves toward", "similarity", 1, "fit", "", ""},
	{"moves away", "similarity", -1, "fit", "", ""},
	{"is nearer to speakers of", "nearest", math.NaN(), "similarity", "", ""},
}

// checkTable holds a finding to its row, and returns the table's name. Every claim must have one.
func checkTable(b *enginetest.Bench, v *engine.View, f figure.Finding) string {
	i := slices.IndexFunc(wordings, func(w wording) bool { return strings.Contains(f.Text, w.phrase) })
	if i < 0 || strings.Contains(f.Text, "No evidence either way") {
		if f.Supported {
			b.Errorf("no table is known to bear out %q", f.Text)
		}
		return "none"
	}
	w := wordings[i]
	t, err := v.Table(b.Context(), w.table)
	b.Check(err)
	row := rowAt(t, f.Where)
	if row < 0 {
		b.Fatalf("%s has no row for %q", w.table, f.Text)
	}
	shown := w.p == "" || t.Get(row, w.p).Or(1) < 0.05
	gap := t.Get(row, w.value).Value - t.Get(row, w.null).Value
	if f.Supported != (w.sign != 0) || f.Supported != shown || gap*w.sign < 0 {
		b.Errorf("%q (supported: %v) against %s: %v", f.Text, f.Supported, w.table, t.Rows[row])
	}
	return w.table
}

// rowAt finds the first row of a table that is at a place, as far as its columns say.
func rowAt(t *table.Table, where sample.Facets) int {
	for row := range t.Rows {
		elsewhere := func(facet sample.Facet) bool {
			column := facet.Name
			if column == "task" {
				column = "form"
			}
			text := t.Get(row, column).Text
			return text != "" && text != where.Get(facet.Name)
		}
		if !slices.ContainsFunc(where, elsewhere) {
			return row
		}
	}
	return -1
}
