package chart

import (
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/culture"
)

func TestEachTileHasItsLettersOnceAtAnyWidth(t *testing.T) {
	atlas := &figure.Atlas{}
	for _, c := range culture.Countries() {
		place := figure.Place{Column: c.Column, Row: c.Row}
		atlas.Tiles = append(atlas.Tiles, figure.Tile{Name: c.Name, Code: c.Code, Region: c.Region, Place: place})
	}
	for _, narrow := range []bool{false, true} {
		svg := string(Draw(&figure.Figure{Atlas: atlas}, Options{Narrow: narrow, Bare: true}).SVG(false, ""))
		for _, tile := range atlas.Tiles {
			if n := strings.Count(svg, ">"+tile.Code+"<"); n != 1 {
				t.Errorf("narrow %v: %s is written %d times", narrow, tile.Code, n)
			}
		}
	}
}
