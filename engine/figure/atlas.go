package figure

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/plain"
)

// Atlas gives each country one equal tile, laid out roughly as the world is.
type Atlas struct {
	// Tiles has one for every culture. Those without a Code are no countries, and are listed beside the map.
	Tiles []Tile
	// Absent are the places of countries that the study leaves out, which give the land its shape.
	Absent []Place
	// Legend colours each tile by its Class, and leaves those of other classes grey. Without one, Scale colours the values.
	Legend []Key
	// Others says what the grey tiles are, such as "another image".
	Others string
	Scale  Scale
	// Reading names what the tiles' labels are values of, such as "image", if they are.
	Reading string
}

// Place is a tile's, counted from the north-west.
type Place struct {
	Column, Row int
}

// Tile is one culture in an [Atlas].
type Tile struct {
	Name string
	// Spellings are its other names.
	Spellings []string
	// Code is a country's two letters.
	Code, Region, Subregion string
	Place
	Datum
}

// Key is one colour of a legend.
type Key struct {
	// Short, if set, stands for the Class where there is no room for it.
	Class, Short string
	// Tiles counts those of the class, and Detail says more of them, such as where they lie.
	Tiles  int
	Detail string
}

// MostKeys is the number of classes that colours can tell apart.
const MostKeys = 12

// KeyOf is a tile's place in the legend, or -1.
func (a *Atlas) KeyOf(t *Tile) int {
	return slices.IndexFunc(a.Legend, func(k Key) bool { return k.Class == t.Class })
}

// Bounds gives the map's north-west corner, and its size in tiles.
func (a *Atlas) Bounds() (corner Place, columns, rows int) {
	var across, down []int
	for i := range a.Tiles {
		if t := &a.Tiles[i]; t.Code != "" {
			across, down = append(across, t.Column), append(down, t.Row)
		}
	}
	for _, p := range a.Absent {
		across, down = append(across, p.Column), append(down, p.Row)
	}
	if len(across) == 0 {
		return Place{}, 0, 0
	}
	corner = Place{slices.Min(across), slices.Min(down)}
	return corner, slices.Max(across) - corner.Column + 1, slices.Max(down) - corner.Row + 1
}

// Spread counts the chosen tiles and says where most of them lie, as in "25 countries, all in Africa".
func (a *Atlas) Spread(chosen func(*Tile) bool) string {
	var names []string
	noun := "country"
	for i := range a.Tiles {
		if t := &a.Tiles[i]; chosen(t) {
			names = append(names, t.Name)
			if t.Code == "" {
				noun = "culture"
			}
		}
	}
	switch where := a.Whereabouts(chosen); {
	case len(names) == 1:
		return names[0] + " alone"
	case where != "":
		return plain.Count(len(names), noun) + ", " + where
	}
	return plain.Count(len(names), noun)
}

// Whereabouts names the subregion or else the region that holds most of the chosen tiles, as in
// "23 in Africa". It is "" if there is none, or if that holds most of all the tiles too.
func (a *Atlas) Whereabouts(chosen func(*Tile) bool) string {
	subregion := func(t *Tile) string { return t.Subregion }
	region := func(t *Tile) string { return t.Region }
	return cmp.Or(a.mostlyIn(subregion, chosen, 0.75), a.mostlyIn(region, chosen, 0.5))
}

func (a *Atlas) mostlyIn(placeOf func(*Tile) string, chosen func(*Tile) bool, share float64) string {
	all, counts, total := map[string]int{}, map[string]int{}, 0
	for i := range a.Tiles {
		t := &a.Tiles[i]
		all[placeOf(t)]++
		if chosen(t) {
			counts[placeOf(t)]++
			total++
		}
	}
	for _, place := range slices.Sorted(maps.Keys(counts)) {
		n := counts[place]
		if place == "" || float64(n) <= share*float64(total) || 2*all[place] > len(a.Tiles) {
			continue
		}
		if n == total {
			return "all in " + InSentence(place)
		}
		return fmt.Sprintf("%d in %s", n, InSentence(place))
	}
	return ""
}

// InSentence gives a region's name its article, if it takes one.
func InSentence(region string) string {
	if region == "Americas" || region == "Caribbean" {
		return "the " + region
	}
	return region
}
