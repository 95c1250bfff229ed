package chart

import (
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/table"
)

func TestLabelsThatAreCutStillTellTheRowsApart(t *testing.T) {
	labels := []string{"nearer the right reading · SmolLM2-360M", "nearer the right reading · SmolLM2-135M"}
	value := figure.Datum{Value: table.Num(0.5)}
	scale := figure.Scale{Max: 1}
	for name, f := range map[string]*figure.Figure{
		"heatmap": {
			Heatmap: &figure.Heatmap{Rows: labels, Columns: []string{"all"}, Cells: []figure.Datum{value, value}, Scale: scale},
		},
		"intervals": {Intervals: &figure.Intervals{
			Rows: []figure.Estimate{{Label: labels[0], Datum: value}, {Label: labels[1], Datum: value}}, Scale: scale,
		}},
		"bars": {
			Bars: &figure.Bars{Categories: labels, Series: []figure.Series{{Data: []figure.Datum{value, value}}}, Scale: scale},
		},
	} {
		drawn := draw(New(f), 42, 12)
		if !strings.Contains(drawn, "…360M") || !strings.Contains(drawn, "…135M") || !strings.Contains(drawn, "nearer") {
			t.Errorf("%s:\n%s", name, drawn)
		}
	}
}

func TestALabelIsLeftWholeIfItsStartTellsItApart(t *testing.T) {
	labels := []string{"Time and how it passes", "Death and what follows"}
	if got := distinctLabel(labels[0], labels, 10); got != labels[0] {
		t.Errorf("got %q", got)
	}
}
