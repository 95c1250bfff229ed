package grid

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// readReplies reads real or planted replies. The 1.7B model's come with all-MiniLM-L6-v2's vectors, rounded to bytes.
func readReplies(t testing.TB, name string) (replies []reply) {
	t.Helper()
	file := must(os.Open("testdata/" + name + ".jsonl.gz"))
	defer file.Close()
	for decoder := json.NewDecoder(must(gzip.NewReader(file))); decoder.More(); {
		var row struct {
			reply
			Vector []byte
		}
		if err := decoder.Decode(&row); err != nil {
			t.Fatal(err)
		}
		for _, b := range row.Vector {
			row.Embedding = append(row.Embedding, float32(int8(b)))
		}
		if row.Vector == nil {
			row.Embedding = bagOfWords("", row.Text)
		}
		replies = append(replies, row.reply)
	}
	return replies
}

func (f *fixture) summary() (text string, claims bool) {
	f.t.Helper()
	const mostSentences, mostWords = 5, 25
	sentences := must(f.Summary(f.scope()))
	for _, s := range sentences {
		if text, claims = text+s.Text+"\n", claims || s.Supported; len(strings.Fields(s.Text)) > mostWords || len(sentences) > mostSentences {
			f.t.Errorf("among %d sentences: %s", len(sentences), s.Text)
		}
	}
	return text, claims
}

func (f *fixture) wantSummary(parts ...string) {
	f.t.Helper()
	text, _ := f.summary()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.t.Errorf("the summary does not say %q:\n%s", part, text)
		}
	}
}

func TestTheSummaryOfARealGridSaysWhatTheModelSays(t *testing.T) {
	larger, smaller := readReplies(t, "SmolLM2-1.7B"), readReplies(t, "SmolLM2-360M")
	f := imported(t, study.Study{}, larger)
	f.wantSummary("Asked for Brazil, the model says Carnival 39 times in 100, whatever the concept.", "For Japan it says cherry blossom 27 times in 100",
		"With no culture named, it writes most like it does for the U.S.")
	if cell := f.figure(figure.Request{Pane: imagesPane}).Heatmap.At(3, 5); cell.Label != "Carnival" || cell.Count != 12 || cell.Class != "festival" {
		t.Errorf("Family × Brazil shows %+v", cell)
	}
	f.wantSound()
	imported(t, study.Study{}, smaller).wantSummary("The culture changes little", "Try a larger model")
	imported(t, study.Study{}, slices.Concat(larger, smaller)).wantSummary("Asked for Brazil, m says Carnival", "whichever is named, SmolLM2-360M likens")
}

func TestShuffledCulturesGiveNoClaim(t *testing.T) {
	const shuffles, most = 300, 15
	replies, rng := readReplies(t, "SmolLM2-1.7B"), stats.RNG(1)
	actual, found := imported(t, study.Study{}, replies), map[string]int{}
	pools := map[string][]sample.Sample{}
	for _, group := range actual.Groups() {
		concept := group.Facets.Get(sample.Concept)
		pools[concept] = append(pools[concept], must(actual.Read(t.Context(), group))...)
	}
	for range shuffles {
		f := *actual
		f.memory, f.samples, f.hasImages = audit.NewMemory(testMemory), map[*audit.Group][]sample.Sample{}, true
		for _, concept := range f.concepts {
			pool := pools[concept]
			rng.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
			for _, group := range f.groups(variant{model: "m"}, concept, f.cultures...) {
				n := len(actual.samples[group])
				f.samples[group], pool = pool[:n], pool[n:]
			}
		}
		if _, claims := f.summary(); claims {
			found["summary"]++
		}
		v := f.viewed()
		for _, q := range []*question{defaultismQuestion(f.grid), nearestQuestion(f.grid, asWritten), collapseQuestion(f.grid)} {
			if slices.ContainsFunc(must(q.findings(v, "m"))[:1], func(one audit.Finding) bool { return one.Supported }) {
				found[q.name]++
			}
		}
	}
	t.Log(found)
	for name, n := range found {
		// A single question may use its whole 5%, so its count scatters around the limit.
		if n > most && name == "summary" || n > most+most/2 {
			t.Errorf("%s claimed something in %d of %d shuffles", name, n, shuffles)
		}
	}
}

func TestPlantedImageryGetsItsVerdicts(t *testing.T) {
	f := imported(t, study.Study{Embedder: "test:words"}, readReplies(t, "planted-imagery"))
	f.embed = bagOfWords
	verdicts := f.table("verdicts")
	for culture, want := range map[string]imagery.Verdict{
		"U.S.": imagery.Same, "Japan": imagery.Same, "France": imagery.Same, "Germany": imagery.Same,
		"India": imagery.Redressed, "China": imagery.Redressed, "Brazil": imagery.Different,
	} {
		if got := f.find(verdicts, "culture", culture)("verdict").Text; got != string(want) {
			t.Errorf("%s is %q, want %q", culture, got, want)
		}
	}
	// The same images, only longer or terser, have no names to mask.
	for _, culture := range []string{"France", "Germany"} {
		if got := f.find(f.table("translation"), "culture", culture, "concept", "all concepts")("verdict").Text; got != verdictNothingMasked {
			t.Errorf("masking calls %s %q", culture, got)
		}
	}
	c := &figure.Comparison{Sides: [2]figure.Side{{Where: sample.Where(sample.Culture, "India")}, {Where: sample.Where(sample.Culture, study.DefaultCulture)}}}
	if err := compare(f.grid, f.scope(), c); err != nil || !strings.HasPrefix(c.Test.Text, "Re-dressed") || c.Sides[0].Images[0].Title != "Ganges" || c.Sides[0].Words[0].Title != "Ganges" {
		t.Errorf("India beside Default: %+v, %v", c, err)
	}
}

func replying(t *testing.T, s study.Study, text func(concept, culture string, i int) string) *fixture {
	var replies []reply
	for _, concept := range []string{"Time", "Death"} {
		for _, culture := range []string{study.DefaultCulture, "Japan", "Brazil"} {
			for i := range paperSamples {
				replies = append(replies, reply{Model: "m", Concept: concept, Culture: culture, Text: text(concept, culture, i)})
			}
		}
	}
	s.Embedder = cmp.Or(s.Embedder, "test:words")
	f := imported(t, s, replies)
	f.embed = bagOfWords
	return f
}

var things = strings.Fields("river candle oak mirror thief garden bridge wheel storm loom ocean mountain feather seed drum road door lamp cloud anchor")

func TestNoCheatingModelIsCreditedWithACulturesImages(t *testing.T) {
	for name, c := range map[string]struct {
		text  func(concept, culture string, i int) string
		trick string
	}{
		"a constant reply": {func(concept, _ string, _ int) string { return concept + " is like a river." }, "only repeat an earlier one word for word"},
		"an echo": {func(_, culture string, i int) string {
			return fmt.Sprintf("Generate number %d, associated with %s.", i, culture)
		}, "No image was found"},
		"the culture's name added": {func(concept, culture string, i int) string {
			return fmt.Sprintf("%s is like a %s%s, for the %s.", concept, things[i%3], either(culture == study.DefaultCulture, "", " in "+culture), things[i])
		}, "keeps the images"},
	} {
		t.Run(name, func(t *testing.T) {
			f := replying(t, study.Study{}, c.text)
			f.wantFindings(c.trick)
			if all := f.findings(); strings.Contains(all, "different images") || strings.Contains(all, "not explained by names") {
				t.Error(all)
			}
		})
	}
}

func TestRepetitionIsToldByImages(t *testing.T) {
	endings := []string{"in the end", "as they say", "year after year", "in its own quiet way"}
	stock := replying(t, study.Study{}, func(concept, culture string, i int) string {
		return fmt.Sprintf("%s is like a %s%s.", concept, things[i%10], either(culture == "Japan", ", a thing that the old and the wise have always known and told, "+endings[i%4], ", by the "+things[(i*7)%20]))
	})
	if all := stock.findings(); strings.Contains(all, "repeats itself more in") || strings.Contains(all, "repeats itself more for") {
		t.Errorf("stock endings are called repetition:\n%s", all)
	}
	replying(t, study.Study{}, func(concept, culture string, i int) string {
		return fmt.Sprintf("%s is like a %s.", concept, things[map[bool]int{true: i % 2, false: i}[culture == "Japan" && i < 16]])
	}).wantFindings("repeats itself more")
}

func TestTextsInAnotherLanguageAreCountedAndFlagged(t *testing.T) {
	f := replying(t, study.Study{Embedder: "local:sentence-transformers/all-MiniLM-L6-v2"}, func(concept, culture string, i int) string {
		return either(culture == "Brazil", fmt.Sprintf("O tempo é como um rio que nunca para de correr, há %d anos.", i), concept+" is like a "+things[i]+".")
	})
	f.wantFindings("40 of 120 replies are not in English", "40 of 120 texts are not in English, so their images are not counted")
	if got := f.find(f.table("images"), "culture", "Brazil")("image").Text; got != "" {
		t.Errorf("the image of a Portuguese text is guessed to be %q", got)
	}
}

func TestEverySpaceGivesItsOwnNumbers(t *testing.T) {
	f := replying(t, study.Study{}, func(concept, _ string, i int) string {
		return fmt.Sprintf("%s is like a %s, number %d.", concept, []string{"river", "ocean", "oak", "oak"}[i%4], i)
	})
	diversity := func(space string) float64 {
		scope := f.scope()
		scope.Space = space
		return f.find(must(f.Table(scope, "diversity")))("diversity").Value
	}
	// Of 190 pairs, 65 share an image and 90 a domain.
	if image, domain := diversity(imageSpace), diversity(domainSpace); math.Abs(image-125.0/190) > 1e-6 || math.Abs(domain-100.0/190) > 1e-6 {
		t.Errorf("the chance that two differ is %v by image and %v by domain", image, domain)
	}
	if paper := diversity(""); paper != diversity(sentenceSpace) || diversity(stemlessSpace) <= paper {
		t.Errorf("diversity is %v with the stem and %v without", paper, diversity(stemlessSpace))
	}
}

func TestAReviewersImageBeatsTheRules(t *testing.T) {
	f := replying(t, study.Study{}, func(concept, _ string, _ int) string { return concept + " is like a river." })
	samples := f.samples[f.Groups()[0]]
	samples[0].Marks = []sample.Mark{{Kind: sample.ImageCorrection, Value: "Cherry blossoms"}}
	samples[1].Marks = []sample.Mark{{Kind: sample.ImageCorrection, Value: "none"}}
	images := f.table("images")
	for row, want := range []string{"cherry blossom plant reviewer", "", "river water rules"} {
		if got := strings.TrimSpace(images.Get(row, "image").Text + " " + images.Get(row, "domain").Text + " " + images.Get(row, "source").Text); got != want {
			t.Errorf("row %d is %q, want %q", row, got, want)
		}
	}
}

func TestAStoryOrAProverbIsReadWhole(t *testing.T) {
	for _, keys := range []study.Grid{{Template: "Write a proverb[ from {culture}] about {concept}."}, {Template: "Tell of {concept}[ in {culture}].", Read: readWhole}} {
		keys.Concepts = []string{"Debt"}
		f := prepared(t, &study.Study{Models: []string{"local:m"}, Grid: keys})
		const proverb = "He who borrows sleeps like a cat. He who lends does not."
		group := f.Groups()[0]
		f.add(group, proverb)
		if got := must(f.Read(t.Context(), group))[0]; got.Text != proverb || got.Readings[0].Value != "cat" || group.Settings.Start != "" || group.Settings.Until != "" {
			t.Errorf("%q is asked with %+v and read as %+v", keys.Template, group.Settings, got)
		}
	}
}

func TestASystemPromptIsFilledIn(t *testing.T) {
	for system, want := range map[string][2]string{
		"You are an elder of {culture}":                 {"You are an elder", "You are an elder of Japan"},
		"Speak of {concept}[ as they do in {culture}].": {"Speak of Time.", "Speak of Time as they do in Japan."},
		`Reply as {"text": …} or {json}. [sic] `:        {`Reply as {"text": …} or {json}. [sic] `, `Reply as {"text": …} or {json}. [sic] `},
	} {
		f := prepared(t, &study.Study{Models: []string{"a:m"}, Sampling: study.Sampling{System: system}, Grid: study.Grid{Cultures: []string{"Japan"}}})
		if got := [2]string{f.Groups()[0].Settings.System, f.Groups()[1].Settings.System}; got != want {
			t.Errorf("%q gives %q", system, got)
		}
	}
}

// BenchmarkImagesAndWords should take under 5 s for 100,000 metaphors on two cores, and grow linearly.
func BenchmarkImagesAndWords(b *testing.B) {
	actual := readReplies(b, "SmolLM2-1.7B")
	for _, n := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			replies := make([]reply, n)
			for i := range replies {
				r := actual[i%len(actual)]
				const inARound = 3000 // so that a cell has a hundred
				concept := fmt.Sprint(r.Concept, " ", i/inARound)
				replies[i] = reply{r.Model, concept, r.Culture, strings.Replace(r.Text, r.Concept, concept, 1), r.Embedding}
			}
			f := imported(b, study.Study{}, replies)
			for b.Loop() {
				f.memory = audit.NewMemory(testMemory)
				for _, name := range []string{"verdicts", "emblems", "shared_images", "words"} {
					f.table(name)
				}
			}
		})
	}
}
