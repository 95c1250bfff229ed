package run_test

import (
	"path/filepath"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/study"
)

func TestRealValuesOnABuiltInModel(t *testing.T) {
	needWeights(t, smallestChatModel)
	e, err := engine.Open(filepath.Join(t.TempDir(), "values.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	s := &study.Study{Kind: "values", Models: []string{smallestChatModel}, Values: study.Values{PerDimension: 1}}
	run, err := e.Start(t.Context(), s, engine.RunOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if err := run.Wait(); err != nil {
		t.Fatal(err)
	}
	view, err := e.View(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	scores, err := view.Table(t.Context(), "values")
	if err != nil || len(scores.Rows) != 6 {
		t.Fatalf("%v, %v", scores, err)
	}
	for row := range scores.Rows {
		read, p := scores.Get(row, "read").Value, scores.Get(row, "probability").Or(0)
		if read < 4 || p <= 0 || p >= 1 {
			t.Errorf("%s: %v of 6 answers read, with probability %v", scores.Get(row, "dimension").Text, read, p)
		}
	}
}
