package probe

import (
	"testing"

	"github.com/troposcope/troposcope/engine/table"
)

func TestPercentsKeepNoneAndAllForThemselves(t *testing.T) {
	for share, want := range map[float64]string{0: "0%", 0.003: "under 1%", 0.667: "67%", 0.997: "over 99%", 1: "100%"} {
		if got := Percent(table.Num(share)); got != want {
			t.Errorf("%v is written %q, want %q", share, got, want)
		}
	}
}
