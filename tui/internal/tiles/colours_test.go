package tiles

import (
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
)

func TestAnImageKeepsItsColourWhenAnotherOvertakesIt(t *testing.T) {
	ranked := func(images ...string) *Map {
		atlas := &figure.Atlas{Reading: sample.Image}
		for _, image := range images {
			atlas.Legend = append(atlas.Legend, figure.Key{Class: image})
		}
		return New(atlas, nil)
	}
	later := ranked("drum", "lotus", "river", "reef")
	later.KeepColours(ranked("river", "canoe", "drum"))
	if want := []int{2, 1, 0, 3}; !slices.Equal(later.colours, want) {
		t.Errorf("the colours are %v, want %v", later.colours, want)
	}
}
