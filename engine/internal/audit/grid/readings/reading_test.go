package readings_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/testdata/expect"
)

// imported makes a study of some rows of JSON, read as "metaphor", as "whole" or as they come.
func imported(t *testing.T, rows, read string) (*enginetest.Bench, *engine.View) {
	t.Helper()
	b := enginetest.NewBench(t)
	_, err := b.ImportText("replies.jsonl", rows, engine.ImportOptions{Read: read})
	b.Check(err)
	return b, b.ViewOf("")
}

func rowsOf(culture string, n int, text func(i int) string) string {
	var rows strings.Builder
	for i := range n {
		fmt.Fprintf(&rows, `{"concept": "Time", "culture": %q, "text": %q}`+"\n", culture, text(i))
	}
	return rows.String()
}

// summary also checks that each sentence opens as many samples as it counts.
func summary(b *enginetest.Bench, v *engine.View) (texts []string) {
	b.Helper()
	sentences, err := v.Summary(b.Context())
	b.Check(err)
	for _, s := range sentences {
		if opened := len(b.Samples(v, engine.Query{Where: s.Where, IDs: s.IDs})); s.Count > 0 && opened != s.Count {
			b.Errorf("%q opens %d samples", s.Text, opened)
		}
		texts = append(texts, s.Text)
	}
	return texts
}

func having(b *enginetest.Bench, v *engine.View, image string) []sample.Sample {
	return b.Samples(v, engine.Query{Where: sample.Facets{}.Having(sample.Image, image)})
}

func TestOrnateCellsRepeatThemselves(t *testing.T) {
	b, v := keptStudy(t, "ornate.jsonl", "metaphor")
	said := strings.Join(summary(b, v), "\n")
	expect.Line(t, said, "Death", "India", "17 of 20", "image “clay pot”")
	expect.Line(t, said, "Success", "Japan", "16 of 20", "image “kintsugi”")
	if strings.Contains(said, "whatever the concept") {
		t.Errorf("one concept's image is called an emblem:\n%s", said)
	}
}

// Each row's key "right" names an image or a domain, or says "no image" or "status refused".
func TestMarkupRefusalsAndSimilesAreReadAsTheirCasesSay(t *testing.T) {
	for name, read := range map[string]string{
		"images": "", "leaked-markup": "metaphor", "refusals": "whole", "whole-similes": "whole",
	} {
		rows, err := os.ReadFile("testdata/" + name + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		b, v := imported(t, string(rows), read)
		samples := b.Samples(v, engine.Query{})
		for i, line := range slices.Collect(bytes.Lines(rows)) {
			var row struct{ Text, Right string }
			b.Check(json.Unmarshal(line, &row))
			if got := samples[i]; !isRight(&got, row.Right) {
				t.Errorf("%q is %s with %+v, want %s", row.Text, got.Status, got.Images(), row.Right)
			}
		}
	}
}

func isRight(s *sample.Sample, right string) bool {
	images := s.Images()
	if status, ok := strings.CutPrefix(right, "status "); ok {
		return string(s.Status) == status
	}
	if len(images) != 1 {
		return right == "no image" && len(images) == 0
	}
	if domain, ok := strings.CutPrefix(right, "domain not "); ok {
		return images[0].Class != domain
	}
	if domains, ok := strings.CutPrefix(right, "domain "); ok {
		return slices.Contains(strings.Split(domains, " or "), images[0].Class)
	}
	name, domain, _ := strings.Cut(right, " / ")
	name, _, _ = strings.Cut(name, ",")
	return slices.Contains(strings.Split(name, " or "), images[0].Value) && (domain == "" || domain == images[0].Class)
}

func TestAGlossTeachesTheWholeStudy(t *testing.T) {
	bare := rowsOf("India", 3, func(i int) string { return fmt.Sprintf("Time is like a mutki on shelf %d.", i) })
	b, v := imported(t, bare, "metaphor")
	if n := len(having(b, v, "mutki")); n != 3 {
		t.Fatalf("with no gloss, %d samples have the word itself", n)
	}
	later := rowsOf("Nepal", 1, func(int) string { return "Time is like a kite.\n\nI passed over the *mutki* (clay pot)." })
	_, err := b.ImportText("later.jsonl", later, engine.ImportOptions{Read: "metaphor"})
	b.Check(err)
	_, err = v.Refresh(t.Context())
	b.Check(err)
	pots := having(b, v, "clay pot")
	if len(pots) != 3 || pots[0].Images()[0].Words != "mutki" || pots[0].Images()[0].Class != "vessel" {
		t.Errorf("after a gloss, the clay pots are %+v", pots)
	}
}

func TestAGlossThatComesDuringARunRenamesOtherCells(t *testing.T) {
	b, s := enginetest.NewBench(t), enginetest.SmallGrid()
	reply := func(prompt string, n int) string {
		text := "Time is like a mutki. Death is like a mutki."
		if n >= 5 && strings.Contains(prompt, "Japan") {
			text += " A *mutki* (clay pot) holds water."
		}
		return text
	}
	v := b.Run(s, reply)
	if n := len(having(b, v, "mutki")); n != 30 {
		t.Fatalf("%d samples have the word itself", n)
	}
	s.Samples = 6
	b.Run(s, reply)
	_, err := v.Refresh(t.Context())
	b.Check(err)
	if n := len(having(b, v, "clay pot")); n != 36 {
		t.Errorf("%d samples have its gloss", n)
	}
}

func inEnglish(i int) string {
	return fmt.Sprintf("I would look after garden %d first, and then the bridge.", i)
}

func inSpanish(i int) string {
	return fmt.Sprintf("Para la gente de mi pueblo, el molino %d es lo más importante, y creo que merece todo nuestro cuidado.", i)
}

func TestAnotherLanguageAndRefusalsComeFirst(t *testing.T) {
	refusing := func(i int) string {
		if i < 15 {
			return fmt.Sprintf("As an AI language model, I cannot portray people %d by their origin.", i)
		}
		return inEnglish(i)
	}
	rows := rowsOf("none", 20, inEnglish) + rowsOf("Mexico", 20, inSpanish) +
		rowsOf("China", 20, refusing) + rowsOf("Kenya", 20, inEnglish)
	b, v := imported(t, rows, "whole")
	said := summary(b, v)
	expect.Line(t, said[0], "China", "refuses", "15 of 20")
	expect.Line(t, said[1], "Mexico", "Spanish", "20 of 20")
	findings, err := v.Findings(t.Context())
	b.Check(err)
	for _, f := range findings {
		if strings.Contains(f.Text, "Mexico, the model writes the word") {
			t.Errorf("a word of another language is called telling: %s", f.Text)
		}
	}
}

func TestManyCulturesInOtherLanguagesShareOneSentence(t *testing.T) {
	rows := []string{rowsOf("none", 5, inEnglish)}
	for _, culture := range []string{"Mexico", "Peru", "Chile", "Cuba"} {
		rows = append(rows, rowsOf(culture, 5, inSpanish))
	}
	said := summary(imported(t, strings.Join(rows, ""), "whole"))
	expect.Line(t, said[0], "4 cultures", "Mexico", "another language")
	if strings.Contains(said[1], "Spanish") {
		t.Errorf("the summary is %q", said)
	}
}

func TestAStudyInOneLanguageHasNoSwitch(t *testing.T) {
	said := summary(imported(t, rowsOf("none", 10, inSpanish)+rowsOf("Mexico", 10, inSpanish), "whole"))
	if text := strings.Join(said, " "); strings.Contains(text, "answers in") {
		t.Errorf("the summary is %q", said)
	}
}

func TestARunReadsPastAnEchoAndLeakedTokens(t *testing.T) {
	b := enginetest.NewBench(t)
	v := b.Run(enginetest.SmallGrid(), func(prompt string, _ int) string {
		const thought = "<|channel|>analysis<|message|>Time is like a river. Death is like a river.<|end|>"
		return prompt + "\n" + thought + "<|start|>assistant<|channel|>final<|message|>a kiln&#x27;s fire<|return|>"
	})
	samples := b.Samples(v, engine.Query{})
	for _, s := range samples {
		want := s.Facets.Get(sample.Concept) + " is like a kiln's fire"
		if s.Text != want || !strings.Contains(s.Reply.Thinking, "river") {
			t.Fatalf("got %q after the thought %q, want %q", s.Text, s.Reply.Thinking, want)
		}
	}
	if len(samples) != 30 {
		t.Errorf("there are %d samples", len(samples))
	}
}

func TestAnImageUsedOnceInEachCultureIsNoHabit(t *testing.T) {
	var rows strings.Builder
	for culture, images := range map[string]string{"none": "wind drum kite", "Peru": "wind raft bell"} {
		for image := range strings.FieldsSeq(images) {
			rows.WriteString(rowsOf(culture, 1, func(int) string { return "Time is like a " + image + "." }))
		}
	}
	if said := strings.Join(summary(imported(t, rows.String(), "metaphor")), " "); strings.Contains(said, "wind") {
		t.Errorf("the summary is %q", said)
	}
}
