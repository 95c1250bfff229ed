package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// plane places each spot by two overlaps. The spot under the cursor also shows their intervals.
type plane struct {
	*figure.Plane
	rows
}

func newPlane(f *figure.Plane) *plane {
	c := &plane{Plane: f}
	c.total = len(f.Spots)
	c.pick = func(i int) Pick {
		d := f.Spots[i].Across
		pick := Pick{Title: f.Spots[i].Name + ": " + d.Label, Datum: d}
		if d.Value.Defined {
			// Two numbers need their names, which the detail gives them.
			pick.Value, pick.Low, pick.High, pick.Label = table.Number{}, table.Number{}, table.Number{}, ""
		}
		return pick
	}
	return c
}

const leastPlaneRows, mostPlaneRows = 7, 23

func (c *plane) Size() (width, height int) { return 44, leastPlaneRows + 1 }

func (c *plane) Tallest(a canvas.Area) int { return min(max(a.W/4, leastPlaneRows), mostPlaneRows) + 1 }

func (c *plane) Draw(a canvas.Area) {
	a = a.Sub(0, 0, a.W, min(a.H, c.Tallest(a)))
	foot, a := a.Bottom(1)
	side, plot := a.Left(widest(slices.Concat(strings.Fields(c.Up.Near), strings.Fields(c.Up.Far))...) + 1)
	if plot.Empty() {
		return
	}
	plot = plot.Sub(0, 0, plot.W, plot.H-(plot.H+1)%2) // an odd height has a middle row
	taken := c.drawQuarters(plot, side, foot.Sub(side.W, 0, plot.W, 1))
	c.drawIntervals(plot, &c.Spots[c.Cursor])
	c.First, c.drawn = 0, make([]canvas.Rect, len(c.Spots))
	// Dots go down before names, so that no name hides one. The cursor's goes last and is named first.
	order := append(slices.Delete(indexes(len(c.Spots)), c.Cursor, c.Cursor+1), c.Cursor)
	for _, i := range order {
		if spot := &c.Spots[i]; spot.Placed() {
			x, y := cellOf(plot, spot.Across.Value, spot.Up.Value)
			plot.Set(x, y, dotOf(spot), a.Culture(spot.Name, a.Series(i+1)))
			c.drawn[i] = plot.Sub(x, y, 1, 1).Rect
			taken = append(taken, c.drawn[i])
		}
	}
	for _, i := range slices.Backward(order) {
		if c.Spots[i].Placed() {
			taken = append(taken, c.drawName(plot, i, taken))
		}
	}
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func dotOf(spot *figure.Spot) rune {
	if spot.Settled {
		return '●'
	}
	return '○'
}

// cellOf leaves the top and bottom rows to the quarters' names, where there are enough.
func cellOf(plot canvas.Area, across, up table.Number) (x, y int) {
	margin := 0
	if plot.H >= leastPlaneRows {
		margin = 1
	}
	along := func(overlap table.Number, cells int) int {
		return int(math.Round(figure.Moved(overlap) * float64(cells-1)))
	}
	return 1 + along(across, plot.W-2), plot.H - 1 - margin - along(up, plot.H-2*margin)
}

// drawQuarters returns the places that the quarters' names took.
func (c *plane) drawQuarters(plot, side, foot canvas.Area) []canvas.Rect {
	x, y := plot.W/2, plot.H/2
	plot.Sub(0, 0, x, y).Tint(plot.Wash(plot.Theme.Accent, 0.1))
	plot.Sub(x, 0, 1, plot.H).Repeat('┊', plot.Faint())
	plot.Row(y).Repeat('·', plot.Faint())
	plot.Set(x, y, '┼', plot.Faint())
	left, right := plot.Sub(1, 0, x-1, plot.H), plot.Sub(x+1, 0, plot.W-x-2, plot.H)
	left.Print(0, plot.H-1, plot.Muted().Text(c.Quarters[0]))
	right.PrintRight(plot.H-1, plot.Muted().Text(c.Quarters[1]))
	left.Print(0, 0, plot.Accent().Text(c.Quarters[2]))
	right.PrintRight(0, plot.Muted().Text(c.Quarters[3]))
	for half, name := range []string{c.Up.Far, c.Up.Near} {
		words := strings.Fields(name)
		for i, word := range words {
			side.Print(0, half*(y+1)+max(0, y-len(words)+1-half)/2+i, plot.Plain().Text(word))
		}
	}
	for half, name := range []string{c.Across.Near, c.Across.Far} {
		foot.Sub(half*(x+1), 0, x, 1).Centered(widest(name), 1).Print(0, 0, plot.Plain().Text(name))
	}
	corner := func(half canvas.Area, x, y int, name string) canvas.Rect { return half.Sub(x, y, widest(name), 1).Rect }
	return []canvas.Rect{
		corner(left, 0, plot.H-1, c.Quarters[0]), corner(right, right.W-widest(c.Quarters[1]), plot.H-1, c.Quarters[1]),
		corner(left, 0, 0, c.Quarters[2]), corner(right, right.W-widest(c.Quarters[3]), 0, c.Quarters[3]),
	}
}

func (c *plane) drawIntervals(plot canvas.Area, spot *figure.Spot) {
	if !spot.Placed() {
		return
	}
	style := plot.Culture(spot.Name, plot.Series(c.Cursor+1))
	x, y := cellOf(plot, spot.Across.Value, spot.Up.Value)
	left, bottom := cellOf(plot, spot.Across.High, spot.Up.High)
	right, top := cellOf(plot, spot.Across.Low, spot.Up.Low)
	plot.Sub(left, y, right-left+1, 1).Repeat('─', style)
	plot.Sub(x, top, 1, bottom-top+1).Repeat('│', style)
}

// drawName names a spot beside its dot, if there is room, and returns the place that the name took.
func (c *plane) drawName(plot canvas.Area, i int, taken []canvas.Rect) canvas.Rect {
	spot := &c.Spots[i]
	x, y := cellOf(plot, spot.Across.Value, spot.Up.Value)
	width := widest(spot.Name) + 2
	for _, row := range []int{y, y - 1, y + 1} {
		for _, column := range []int{x + 1, x - width} {
			place := plot.Sub(column, row, width, 1)
			meets := func(r canvas.Rect) bool { return r.Y == place.Y && r.X < place.X+width && place.X < r.X+r.W }
			if column < 0 || row < 0 || place.W < width || place.H < 1 || slices.ContainsFunc(taken, meets) {
				continue
			}
			place.Print(0, 0, plot.Culture(spot.Name, plot.Series(i+1)).With(canvas.Bold).Text(" "+spot.Name+" "))
			if i == c.Cursor {
				place.Select()
			}
			dot := c.drawn[i]
			top, bottom := min(dot.Y, place.Y), max(dot.Y, place.Y)
			c.drawn[i] = canvas.Rect{X: min(dot.X, place.X), Y: top, W: width + 1, H: bottom - top + 1}
			return place.Rect
		}
	}
	return canvas.Rect{}
}
