package chart

import (
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/table"
)

func TestNamesOnAPlaneLeaveTheQuartersReadable(t *testing.T) {
	f := &figure.Plane{Quarters: [4]string{"unchanged", "other lessons", "translation", "different lessons"}}
	for _, name := range []string{"India", "Brazil"} {
		spot := figure.Spot{Name: name}
		spot.Across.Value, spot.Up.Value = table.Num(1), table.Num(0)
		f.Spots = append(f.Spots, spot)
	}
	drawn := draw(newPlane(f), 76, 14)
	for _, want := range []string{"India", "Brazil", "translation"} {
		if !strings.Contains(drawn, want) {
			t.Errorf("%s is hidden:\n%s", want, drawn)
		}
	}
}
