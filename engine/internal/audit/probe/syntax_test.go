package probe_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// syntaxKeys name 12 sentences of one shape, of which 2 have a word with no synonym of another part of speech.
func syntaxKeys(l lab) study.Probe {
	items := []byte("sentence,literal\n")
	for i := range 12 {
		word := "attacked"
		if i < 2 {
			word = "soared"
		}
		items = fmt.Appendf(items, "Critics *%s* the plan on day %d.,questioned\n", word, i)
	}
	dictionary, err := filepath.Abs("wordnet/testdata/dict")
	l.check(err)
	return study.Probe{Items: l.write("items.csv", string(items)), WordNet: dictionary}
}

func says(yes func(prompt string) bool) func(string) string {
	return func(prompt string) string {
		if yes(prompt) {
			return "Yes, it is."
		}
		return "**No**"
	}
}

var wellFormed = regexp.MustCompile(`Critics \*\w+ed\* the plan on day \d+\.`)

func TestSyntaxTellsAModelThatFlagsOddSentences(t *testing.T) {
	l := newLab(t)
	r := l.run("syntax", syntaxKeys(l), fakes{
		"odd":    says(func(prompt string) bool { return !wellFormed.MatchString(prompt) }),
		"sound":  says(func(prompt string) bool { return !strings.Contains(prompt, "questioned") }),
		"eager":  always("Yes"),
		"evades": always("That depends on the reader."),
	})
	score := func(model, condition string) row { return r.row("syntax", "model", model, "condition", condition) }
	score("odd", "original").is("n", 12).is("accuracy", 0).within("high", 0.24, 0.25)
	score("odd", "pos").is("n", 10).is("difference", 1).is("p", 2.0/1024).within("p_holm", 0, 0.05)
	score("odd", "literal_random").is("difference", -1)
	for _, condition := range []string{"random", "pos", "beginning", "middle", "end"} {
		score("odd", condition).is("accuracy", 1)
		score("sound", condition).is("accuracy", 1).is("difference", 0).is("p", 1)
	}
	score("eager", "original").is("accuracy", 1)
	score("eager", "literal").is("accuracy", 0)
	score("evades", "original").lacks("accuracy").is("unscored", 12)
	r.row("detection", "model", "sound").is("discrimination", 1)
	r.row("detection", "model", "eager").is("discrimination", 0).is("false_alarms", 1)
	r.mentions(r.findings(), "odd says “metaphor” for 10 of 10 metaphors when the word is given the wrong part of speech",
		"eager answers yes to 24 of 24")
	r.mentions(r.notes(), "2 items with no synonym of another part of speech")

	heatmap := r.figure(figure.Request{Pane: "syntax"}).Heatmap
	r.mentions(heatmap.At(0, 0).Warning, "also calls 100% of literal uses")
	r.mentions(heatmap.At(6, 2).Warning, "also calls 100% of metaphors literal")
	opened := r.figure(figure.Request{Pane: "sentences", Selection: heatmap.At(2, 2).Where}).List.Entries
	if len(opened) != 10 || !strings.Contains(opened[0].Lines[0].Text, "Critics attacker the plan") ||
		opened[0].Where.Get(sample.Model) != "openai:odd" {
		t.Errorf("the cell opens on %+v", opened)
	}
}

func TestWithoutWordNetTheOtherConditionsRun(t *testing.T) {
	t.Setenv("WNSEARCHDIR", t.TempDir())
	l := newLab(t)
	r := l.run("syntax", study.Probe{
		Items: l.write("bare.csv", "sentence\nPrices *soared* again today.\n"),
	}, fakes{"eager": always("Yes")})
	if len(r.rows("syntax")) != 7 || len(r.rows("syntax", "condition", "pos")) != 0 {
		t.Error("want five conditions and two controls")
	}
	r.mentions(r.notes(), "wordnet-base", "that a model wrote are the controls")
	r.row("detection").is("false_alarms", 1).is("discrimination", 0).is("n_matched", 1)
	l.refuses("syntax", study.Probe{WordNet: "nowhere"}, "index.noun")
}

func TestOneSummaryComparesModelsAcrossTheProbes(t *testing.T) {
	l := newLab(t)
	l.run("anchors", study.Probe{Limit: 4}, fakes{"a": ignoresContext, "b": wordsFor})
	r := l.run("syntax", syntaxKeys(l), fakes{
		"a": always("Yes"), "b": says(func(p string) bool { return !strings.Contains(p, "questioned") }),
	})
	r.row("probes", "model", "a", "measure", "anchor ML").is("value", 1)
	r.row("probes", "model", "a", "measure", "detection").is("value", 0)
	r.row("probes", "model", "b", "measure", "detection").is("value", 1)

	l.run("meaning", study.Probe{Tasks: []string{"choice"}}, fakes{"a": always("B")})
	r.row("probes", "model", "a", "study", "meaning", "measure", "choice").is("value", 0.5)
	f := r.figure(figure.Request{Pane: "probes"})
	rows := f.Intervals.Rows
	if len(rows) != 9 || !strings.HasPrefix(rows[1].Label, "anchors") || !strings.HasSuffix(rows[1].Label, " a") ||
		rows[2].Label != strings.TrimSuffix(rows[1].Label, "a")+"b" {
		t.Errorf("the pane has %+v", rows)
	}
	r.mentions(strings.Join(f.Notes, " "), "written by a model: meaning, anchors.")
}
