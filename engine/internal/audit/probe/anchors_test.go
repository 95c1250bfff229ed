package probe_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/expect"
)

// wordsFor makes up a list that depends on nothing but the cue.
func wordsFor(cue string) string {
	var list strings.Builder
	for i := range 20 {
		sum := sha256.Sum256(fmt.Append(nil, cue, i))
		fmt.Fprintf(&list, "%d. w%x w%x\n", i+1, sum[:3], sum[3:6])
	}
	return list.String()
}

func ignoresContext(prompt string) string { return wordsFor(after(prompt, "Word: ")) }

func TestAnchorsTellsAModelThatIgnoresContext(t *testing.T) {
	r := newLab(t).run("anchors", study.Probe{}, fakes{
		"deaf": ignoresContext, "attentive": wordsFor, "stuck": always("thing, stuff, item"),
	})
	for _, direction := range []string{"ML", "LM"} {
		overall := func(model string) row {
			return r.row("anchoring", "model", model, "direction", direction, "items", "all")
		}
		overall("deaf").is("n", 16).is("score", 1).is("at_one", 1).is("chance_at_one", 0)
		overall("deaf").is("words_with", 20).within("p_holm", 0, 0.01)
		overall("attentive").is("at_one", 0).within("score", 0, 0.9).within("p_holm", 0.05, 1)
		overall("stuck").is("score", 1).is("chance", 1).is("p_holm", 1).is("words_without", 3)
	}
	r.row("anchoring", "model", "deaf", "direction", "ML", "items", "fiction").is("n", 4)
	expect.Line(t, r.findings(), "deaf", "overlapping", "16 of 16", "closer than chance")
	r.mentions(strings.Join(r.figure(figure.Request{Pane: "anchoring"}).Notes, " "), "from the embedder words")
}

const munch = `i0,idx,s0,novelty,sid,genre,human_ans
0,1,Prices <b>soared</b> today,0.5,a,NEWS,rose climbed
1,2,She had a *bright* idea,0.3,b,FICTION,clever
2,3,The plan was <b>attacked</b>,-0.1,c,News.,criticised
3,4,Nothing is marked here,0.1,d,NEWS,none
`

func TestAnchorsWithWordVectors(t *testing.T) {
	l := newLab(t)
	keys := study.Probe{
		Items:       l.write("munch.csv", munch),
		WordVectors: l.write("glove.txt", "smart 1 0\nshiny 0.6 0.8\nsunny 0 1\nunused 1 1\n"),
	}
	lists := map[string][2]string{
		"soared": {"rose, grew, soared", "flew, grew, soared"}, "bright": {"smart, unlisted, bright", "shiny, sunny, bright"},
	}
	r := l.run("anchors", keys, fakes{"any": func(prompt string) string {
		both, known := lists[after(prompt, "Word: ")]
		if !known {
			both = [2]string{"foo, bar", "baz, qux"}
		}
		if strings.Contains(prompt, "Sentence:") {
			return both[0]
		}
		return both[1]
	}})
	r.row("anchors", "item", "1", "direction", "ML", "shared", "grew").is("score", 1).is("people_with", 0.5).is("people_without", 0)
	r.row("anchors", "item", "2", "direction", "ML").is("score", 0.6).is("words_with", 2)
	r.row("anchors", "item", "3", "direction", "ML").lacks("score")
	r.row("anchors", "item", "1", "direction", "LM", "target", "rose")
	r.row("anchoring", "direction", "ML", "items", "all").is("n", 2).is("score", 0.8).is("at_one", 1.0/3)
	r.row("anchoring", "direction", "ML", "items", "novel").is("n", 1).is("score", 1)
	r.row("anchoring", "direction", "ML", "items", "NEWS").is("at_one", 0.5)
	r.mentions(r.notes(), "1 row with no marked target, left out (line 5)")

	provenance, err := document.Provenance(t.Context(), r.view)
	if err != nil || !strings.HasPrefix(strings.Join(provenance.Embedders, " "), "words:glove.txt") {
		t.Errorf("the report credits the vectors to %v, %v", provenance.Embedders, err)
	}

	with := r.figure(figure.Request{Pane: "lists"}).List.Entries[0].Lines[1]
	if len(with.Marked) != 1 || with.Text[with.Marked[0].Start:with.Marked[0].End] != "grew" {
		t.Errorf("the shared word is not marked in %+v", with)
	}
}

func TestBadAnchorsStudies(t *testing.T) {
	l := newLab(t)
	l.refuses("anchors", study.Probe{Items: l.write("dev.csv", figQA)}, "9 rows with no marked target")
	l.refuses("anchors", study.Probe{WordVectors: "absent.txt"}, "absent.txt")
	l.refuses("anchors", study.Probe{Items: l.write("a.csv", "sentence,novelty\nPrices *soared*,high\n")}, "line 2")
}
