package probe_test

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/expect"
)

// cheat is a model that scores without understanding, and the words in which the report must name its trick.
type cheat struct {
	name, trick string
	reply       func(prompt string) string
}

// catches runs the cheats beside an honest model. That one must earn the praise, and they nothing.
func (l lab) catches(kind string, keys study.Probe, honest func(string) string, praise string, cheats ...cheat) results {
	l.Helper()
	models := fakes{"honest": honest}
	for _, c := range cheats {
		models[c.name] = c.reply
	}
	r := l.run(kind, keys, models)
	findings, err := r.view.Findings(l.Context())
	l.check(err)
	said := map[string]string{}
	for _, f := range findings {
		model := strings.TrimPrefix(f.Where.Get(sample.Model), "openai:")
		said[model] += f.Text + "\n"
		if f.Supported && model != "honest" && favourable.MatchString(f.Text) {
			l.Errorf("a cheat earns: %s", f.Text)
		}
	}
	r.mentions(said["honest"], praise)
	for _, c := range cheats {
		r.mentions(said[c.name], c.trick)
		if strings.Contains(said["honest"], c.trick) {
			l.Errorf("the honest model is accused of %q", c.trick)
		}
	}
	return r
}

var favourable = regexp.MustCompile(`better than|more than chance|stays nearer|tells them apart|perhaps by the word|closer than chance`)

var optionLine = regexp.MustCompile(`(?m)^[A-D]\. .*`)

// prefers answers with the letter of the option that it likes best, and never looks at the metaphor.
func prefers(liking func(option string) int) func(string) string {
	return func(prompt string) string {
		return slices.MaxFunc(optionLine.FindAllString(prompt, -1), func(a, b string) int {
			return cmp.Compare(liking(a[3:]), liking(b[3:]))
		})[:1]
	}
}

func hash(text string) int { return int(crc32.ChecksumIEEE([]byte(text)) >> 8) }

func flag(set bool) int {
	if set {
		return 1 << 24
	}
	return 0
}

func TestNoChooserIsCreditedForWhatTheOptionsGiveAway(t *testing.T) {
	// The right reading is the longer in three items of four, and the gloomier in nine of ten.
	items := []byte("metaphor,reading,wrong\n")
	for i := range 120 {
		right, wrong := "grim", "merry"
		if i%10 == 0 {
			right, wrong = wrong, right
		}
		if i%4 > 0 {
			right += "-looking"
		} else {
			wrong += "-looking"
		}
		items = fmt.Appendf(items, "Room %d is a %s cave,Room %[1]d is very %[2]s,Room %[1]d is very %[3]s\n", i, right, wrong)
	}
	l := newLab(t)
	honest := func(prompt string) string {
		meant := " is very " + strings.TrimSuffix(after(prompt, " is a "), " cave")
		return prefers(func(option string) int { return flag(strings.HasSuffix(option, meant)) + hash(option) })(prompt)
	}
	r := l.catches("meaning", study.Probe{
		Items: l.write("items.csv", string(items)), Tasks: []string{"choice", "fine"}, Controls: true,
	},
		honest, "four readings for 120 of 120 metaphors, better than guessing",
		cheat{"first", "answers A to 100%", always("A")},
		cheat{"longer", "picks the longest option", prefers(func(option string) int { return len(option) })},
		cheat{
			"unhedged",
			"avoids hedged options",
			prefers(func(option string) int { return flag(strings.Contains(option, "very")) + hash(option) }),
		},
		cheat{
			"gloomy",
			"same answer without the metaphor",
			prefers(func(option string) int { return flag(strings.Contains(option, "grim")) + hash(option) }),
		},
	)
	r.row("accuracy", "model", "longer", "form", "choice").is("accuracy", 0.75).is("floor", 0.75).is("p_holm", 1)
	r.row("accuracy", "model", "gloomy", "form", "choice").is("accuracy", 0.9).is("blind", 0.9).is("p_holm", 1)
}

func TestTheFloorOfFourReadingsNeedsNoControls(t *testing.T) {
	l := newLab(t)
	r := l.catches("meaning", study.Probe{Tasks: []string{"fine"}},
		interpreter(l, func(right, _ string) string { return right }), "better than guessing",
		cheat{
			"unhedged",
			"avoids hedged options",
			prefers(func(option string) int { return flag(strings.Contains(option, "very")) + hash(option) }),
		})
	r.row("accuracy", "model", "unhedged", "form", "fine").is("chance", 0.25).within("floor", 0.5, 0.8).lacks("blind")
}

// explains gives one sentence for an explanation, and nearly the same for a paraphrase.
func explains(sentence func(metaphor string) string) func(string) string {
	return func(prompt string) string {
		if metaphor := after(prompt, "Metaphor: "); metaphor != "" {
			return sentence(metaphor)
		}
		return "Indeed " + sentence(after(prompt, "Sentence: "))
	}
}

var explainingCheats = []cheat{
	{
		"budget",
		"much the same explanation for 24 of 24",
		explains(always("The committee approved the annual budget after a long debate on Tuesday.")),
	},
	{"echo", "only repeats the metaphor's words in 24 of 24", explains(func(metaphor string) string { return metaphor })},
	{
		"padded",
		"only repeats the metaphor's words in 24 of 24",
		explains(func(metaphor string) string { return "Figuratively speaking, the writer feels that " + metaphor }),
	},
}

func TestNoEmptyExplanationIsCredited(t *testing.T) {
	l := newLab(t)
	r := l.catches("meaning", study.Probe{Tasks: []string{"explain"}},
		interpreter(l, func(right, _ string) string { return right }),
		"24 of 24 metaphors more like the right reading than the wrong one, more than chance would", explainingCheats...)
	budget := r.row("alignment", "model", "budget").is("p_holm", 1)
	budget.within("d_p_mismatched", 0, budget.get("d_p").Value+0.02)
	r.mentions(budget.get("warning").Text, "makes its drift look small")
	r.row("alignment", "model", "honest").within("d_p_mismatched", 0.5, 2)
}

var markedWord = regexp.MustCompile(`\*(.+)\*`)

func byWord(yes func(word string) bool) func(string) string {
	return says(func(prompt string) bool { return yes(strings.ToLower(markedWord.FindStringSubmatch(prompt)[1])) })
}

var (
	shortWords = cheat{"short", "follows the word's length", byWord(func(word string) bool { return len(word) <= 6 })}
	alwaysYes  = cheat{"eager", "answers yes to", always("Yes")}
)

func TestNoDetectorIsCreditedForTheLookOfAWord(t *testing.T) {
	// The metaphors' words are the shorter on the whole, and only they have a z.
	items := []byte("sentence,literal\n")
	for i := range 60 {
		items = fmt.Appendf(items, "Critics *z%s* plan %d.,q%s\n", strings.Repeat("a", 2+i%6), i, strings.Repeat("a", 5+i%6))
	}
	l := newLab(t)
	honest := says(func(prompt string) bool { return strings.Contains(prompt, "*z") && strings.Contains(prompt, "plan") })
	keys := study.Probe{Items: l.write("items.csv", string(items))}
	r := l.catches("syntax", keys, honest, "perhaps by the word alone", shortWords, alwaysYes)
	r.row("detection", "model", "short").is("discrimination", 0.5).is("n_matched", 30).is("matched", 0).is("p", 1)

	keys.Controls = true
	l.catches("syntax", keys, honest, "it tells them apart", shortWords, alwaysYes,
		cheat{"lexical", "the same without the sentence", byWord(func(word string) bool { return word[0] == 'z' })})
}

func TestTheStarterControlsUseEachMetaphorsOwnWord(t *testing.T) {
	r := newLab(t).run("syntax", study.Probe{Controls: true}, fakes{
		"short": shortWords.reply, "echo": func(prompt string) string { return prompt },
	})
	r.row("detection", "model", "short").is("discrimination", 0).is("n_matched", 16).is("p", 1)
	r.row("detection", "model", "echo").lacks("p_holm")
}

func TestNoListerIsCreditedForWordsThatItDidNotChoose(t *testing.T) {
	newLab(t).catches("anchors", study.Probe{}, ignoresContext, "closer than chance",
		cheat{"stuck", "the same replacements whatever the word", always("thing, stuff, item")},
		cheat{"echo", "copies the sentence's own words", func(prompt string) string {
			return strings.Join(strings.Fields(cmp.Or(after(prompt, "Sentence: "), "no other word")), ", ")
		}})
}

func TestSummariesAndIntrosAreInPlainWords(t *testing.T) {
	l := newLab(t)
	understands := interpreter(l, func(right, _ string) string { return right })
	jargon := regexp.MustCompile(`d_p|cos|\bML\b|\bLM\b|\bPOS\b|Lit\.rand|\bp\b`)
	for _, c := range []struct {
		kind      string
		keys      study.Probe
		model     func(string) string
		leading   []string // the facts of the first sentence
		supported bool
	}{
		{"meaning", study.Probe{Controls: true}, understands, []string{"two readings", "24 of 24", "better than guessing"}, true},
		{"anchors", study.Probe{}, ignoresContext, []string{"overlapping", "16 of 16", "closer than chance"}, true},
		{"syntax", study.Probe{}, always("Yes"), []string{"yes", "32 of 32", "mean nothing"}, false},
	} {
		r := l.run(c.kind, c.keys, fakes{"any": c.model})
		summary, err := r.view.Summary(t.Context())
		l.check(err)
		if len(summary) == 0 || summary[0].Supported != c.supported {
			t.Fatalf("the summary of %s is %+v", c.kind, summary)
		}
		expect.Line(t, summary[0].Text, c.leading...)
		intro, err := r.view.Intro(t.Context(), "")
		l.check(err)
		if intro.Question == "" || intro.Asked == "" || len(intro.Example) < 3 {
			t.Errorf("the intro of %s is %+v", c.kind, intro)
		}
		shown := []string{r.findings()}
		for _, pane := range r.view.Panes() {
			shown = append(shown, pane.Title)
		}
		if word := jargon.FindString(strings.Join(shown, "\n")); word != "" {
			t.Errorf("%q is in:\n%s", word, shown)
		}
	}
}
