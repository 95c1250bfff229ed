package figure

import "github.com/troposcope/troposcope/engine/table"

// Plane places things by two overlaps with one baseline. The baseline is at the bottom left,
// where both are 1, so the further a thing has moved from it, the further off it lies.
type Plane struct {
	Across, Up PlaneAxis
	// Quarters names what a place means: bottom left, bottom right, top left and top right.
	Quarters [4]string
	Spots    []Spot
}

// PlaneAxis names an overlap, and what it means for that to be above a half (Near) or below it (Far).
type PlaneAxis struct {
	Label, Near, Far string
}

// Spot is one thing on a [Plane]. The Label of Across is its verdict, and its Where opens its samples.
type Spot struct {
	Name       string
	Across, Up Datum
	// Settled is set if the spot is shown to lie in its quarter.
	Settled bool
}

// Placed reports whether both of the spot's overlaps are known.
func (s *Spot) Placed() bool { return s.Across.Value.Defined && s.Up.Value.Defined }

// Moved is how far along an axis of a [Plane] an overlap lies, from 0 to 1.
func Moved(overlap table.Number) float64 { return 1 - min(max(overlap.Or(1), 0), 1) }

// Unplaced names the spots that cannot be drawn.
func (p *Plane) Unplaced() (names []string) {
	for i := range p.Spots {
		if !p.Spots[i].Placed() {
			names = append(names, p.Spots[i].Name)
		}
	}
	return names
}
