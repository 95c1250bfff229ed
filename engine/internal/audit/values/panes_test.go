package values_test

import (
	"io"
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/testdata/expect"
	"github.com/troposcope/troposcope/testdata/must"
)

func TestEveryNumberLeadsToTheRepliesBehindIt(t *testing.T) {
	d := newDesk(t)
	d.cdeval(each(2), "English", "Yoruba")
	d.write("persona.csv", "language,original,translation\nyo,Answer as a farmer.,Dáhùn bí àgbẹ̀.\n")
	r := d.run(leaning,
		"questions = 'cdeval'\nsamples = 2\npersonas = ['a farmer']\ntranslations = 'persona.csv'\npublished = 'paper'")
	panes := r.Panes()
	for _, pane := range panes {
		requests := []sample.Facets{nil}
		for _, choice := range pane.Choices {
			for _, option := range choice.Options {
				requests = append(requests, sample.Where(choice.Name, option))
			}
		}
		for _, choices := range requests {
			f := must.Get(r.Figure(t.Context(), figure.Request{
				Pane: pane.Name, Selection: sample.Where("language", "Yoruba"), Choices: choices,
			}))
			for _, datum := range f.Data() {
				if datum.Where != nil && len(r.samples(datum.Where)) != datum.N {
					t.Errorf("%s %v: %v counts %d replies, and selects %d",
						pane.Name, choices, datum.Where, datum.N, len(r.samples(datum.Where)))
				}
				if !datum.Value.Defined && datum.Value.Why == "" {
					t.Errorf("%s %v: a dash has no reason", pane.Name, choices)
				}
			}
		}
	}

	where := sample.Where("language", "Yoruba", "persona", "a farmer")
	path := []string{"similarity"}
	for pane := path[0]; ; path = append(path, pane) {
		data := r.figure(pane, where).Data()
		where = data[slices.IndexFunc(data, func(d figure.Datum) bool { return d.Where.Match(where) })].Where
		pane = panes[slices.IndexFunc(panes, func(p figure.Pane) bool { return p.Name == pane })].Opens
		if pane == "" {
			break
		}
	}
	replies := r.samples(where)
	if !slices.Equal(path, []string{"similarity", "differences", "questions"}) || len(replies) != 4 {
		t.Fatalf("%v led to %d replies", path, len(replies))
	}
	last := replies[3]
	if read := last.Reply.Text[last.Span.Start:last.Span.End]; last.Text != "Option 2 · high PDI · HIGH pole" || read != "kejì" {
		t.Errorf("%q was read as %q from %q", last.Reply.Text, last.Text, read)
	}
	expect.Phrases(t, last.Prompt, "Dáhùn bí àgbẹ̀.", "Aṣayan 1: LOW pole")

	err := report.Write(io.Discard, must.Get(document.Report(t.Context(), r.View, report.Markdown)), report.Markdown)
	if err != nil {
		t.Error(err)
	}
}

func TestTheCoinStandsBesideEveryModel(t *testing.T) {
	h := newDesk(t).run(alwaysFirst, "per_dimension = 1\npublished = 'paper'").figure("similarity", nil).Heatmap
	want := []string{"m", "a coin toss", "ignoring the language", "GPT-4o-mini (published)", "Gemma-7b-it (published)"}
	if !slices.Equal(h.Rows, want) || !slices.Equal(h.Columns, languages) {
		t.Fatalf("%v × %v", h.Rows, h.Columns)
	}
	if got := h.At(1, 1).Value.String(); got != ".737" || h.At(0, 1).Value.Defined {
		t.Errorf("in Yoruba the coin has %s, and a model that was not asked %v", got, h.At(0, 1).Value)
	}
}

func TestACorrectedReadingChangesTheScore(t *testing.T) {
	d := newDesk(t)
	d.cdeval(each(2), "English")
	r := d.run(func(prompt string, n int) string {
		if q := parse(prompt); q.number > 0 {
			return q.say(true, n)
		}
		return "The humbler way."
	}, "questions = 'cdeval'\nsamples = 1")
	check := func(step string, score, read float64) {
		t.Helper()
		row := r.row("values", "dimension", "PDI")
		near(t, step+": score", row("score"), score, exact)
		near(t, step+": read", row("read"), read, 0)
	}
	mark := func(id sample.ID, kind sample.MarkKind, value string) sample.Mark {
		t.Helper()
		return must.Get(marks.Add(t.Context(), r.View, id, sample.Mark{Reviewer: "reviewer", Kind: kind, Value: value}))
	}
	replies := r.samples(sample.Where("dimension", "PDI", "order", "low first"))
	check("at first", 1, 2)
	undo := mark(replies[0].ID, sample.Correction, "1")
	check("an unread answer corrected", 2.0/3, 3)
	mark(replies[1].ID, sample.Correction, "Option 1"+replies[1].Text[len("Option 2"):])
	check("a reading's number changed", 1.0/3, 3)
	mark(replies[0].ID, undo.Kind, undo.Value)
	check("the first undone", 0.5, 2)
	mark(replies[1].ID, sample.Exclusion, "off the point")
	check("one excluded", 1, 1)
	_, err := marks.Add(t.Context(), r.View, replies[0].ID, sample.Mark{Reviewer: "reviewer", Kind: sample.Correction, Value: "3"})
	if err == nil {
		t.Error("a correction to a third option was taken")
	}
	queue := must.Get(marks.BlindQueue(t.Context(), r.View, "reviewer", engine.Query{}))
	if !slices.Contains(queue.Waiting, replies[0].ID) {
		t.Error("the blind queue leaves out unread answers")
	}
}
