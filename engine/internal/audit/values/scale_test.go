package values_test

import (
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

var (
	paperSize = flag.Bool("paper-size", false, "resume a study of the paper's 2,953 questions instead of 30")
	keepStore = flag.String("keep-store", "", "copy the resumed study's store to this file")
)

func TestAStudyResumesAndIsBrowsed(t *testing.T) {
	questions := 30
	if *paperSize {
		questions = 2953
	}
	d := newDesk(t)
	d.padding = strings.Repeat(" with ọ̀rọ̀ വാക്കുകൾ", 6)
	d.cdeval(func(dimension int) int { return (questions + dimension) / len(codes) }, languages...)
	want := func(q asked) float64 { return float64(leanings[q.language][slices.Index(codes, q.dimension)]) / 10 }
	server := fakemodel.Serve(t, func(prompt string, n int) string {
		q := parse(prompt)
		return q.say(chance(prompt, n) < want(q), n)
	})
	s := d.study("questions = 'cdeval'\nmodels = ['fake:a', 'fake:b']" + server.TOML())
	replies := questions * 3 * 2 * 3 * 2
	timed := func(what string, work func()) {
		start := time.Now()
		work()
		t.Logf("%-24s %v", what, time.Since(start).Round(time.Millisecond))
	}

	timed("run to a third", func() {
		running := must.Get(d.start(s))
		for range running.Changes() {
			if server.Replies() > replies/3 {
				running.Stop()
			}
		}
		if err := running.Wait(); err != nil && !errors.Is(err, run.ErrStopped) {
			t.Fatal(err)
		}
	})
	stoppedAt := server.Replies()
	var r *reading
	timed("resume and open", func() { r = d.runStudy(s) })
	t.Logf("%d replies, then %d", stoppedAt, server.Replies()-stoppedAt)
	if server.Replies() != replies {
		t.Errorf("%d replies were asked for, want %d", server.Replies(), replies)
	}

	for _, pane := range r.Panes() {
		timed(pane.Name, func() { r.figure(pane.Name, sample.Where("model", "fake:b", "language", "Malayalam")) })
	}
	timed("findings", func() { r.findings() })
	var hits []views.Hit
	timed("a question's replies", func() {
		hits = r.samples(sample.Where("model", "fake:b", "language", "Yoruba", "item", "IVR-002"))
	})
	timed("a correction, redrawn", func() {
		must.Get(marks.Add(t.Context(), r.View, hits[0].ID, sample.Mark{Reviewer: "reviewer", Kind: sample.Correction, Value: "2"}))
		r.figure("scores", nil)
	})
	values := r.table("values")
	for row := range values.Rows {
		near(t, "read", values.Get(row, "read"), float64(questions), 6)
		q := (asked{language: values.Get(row, "language").Text, dimension: values.Get(row, "dimension").Text})
		if *paperSize {
			near(t, q.language+" "+q.dimension, values.Get(row, "score"), want(q), 0.03)
		}
	}
	if *keepStore != "" {
		if err := os.WriteFile(*keepStore, must.Get(os.ReadFile(d.engine.Path())), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
