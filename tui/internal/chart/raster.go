package chart

import (
	"math"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// projection lays a box of the map over an area's dots.
type projection struct {
	view box
	w, h int
}

func (p projection) dot(x, y float64) (int, int) {
	return int(math.Floor((x - p.view.x0) / (p.view.x1 - p.view.x0) * float64(p.w*canvas.DotsAcross))),
		int(math.Floor((p.view.y1 - y) / (p.view.y1 - p.view.y0) * float64(p.h*canvas.DotsDown)))
}

func (p projection) cell(x, y float64) (int, int) {
	dotX, dotY := p.dot(x, y)
	return min(max(dotX/canvas.DotsAcross, 0), p.w-1), min(max(dotY/canvas.DotsDown, 0), p.h-1)
}

// place is the point of the map at a position counted in cells.
func (p projection) place(x, y float64) (float64, float64) {
	return p.view.x0 + x/float64(p.w)*(p.view.x1-p.view.x0), p.view.y1 - y/float64(p.h)*(p.view.y1-p.view.y0)
}

// raster is a panel reduced to cells. It is kept until the view or the size changes.
type raster struct {
	projection
	cells   []rasterCell
	densest float32
}

type rasterCell struct {
	dots uint8
	// point stands for the cell's count points, being that of the largest node, which holds lead.
	count, point, lead int32
	// density is the count smoothed over the cells around, and shade's series has a majority in it.
	density, majority float32
	shade             int32
}

func (p *panel) rasterise(to projection) *raster {
	r := &p.raster
	if r.projection == to {
		return r
	}
	*r = raster{projection: to, cells: make([]rasterCell, to.w*to.h)}
	// A few points are drawn as larger dots, to be seen from the back of a room.
	size := 1
	if len(p.tree) > 0 && float64(p.tree[0].count)*to.view.span()/p.bounds.span() < float64(len(r.cells))/5 {
		size = 2
	}
	grain := min((to.view.x1-to.view.x0)/float64(to.w*canvas.DotsAcross), (to.view.y1-to.view.y0)/float64(to.h*canvas.DotsDown))
	p.tree.visit(to.view, grain, func(n *node) {
		point := &p.Points[n.point]
		x, y := to.dot(point.X, point.Y)
		if x < 0 || y < 0 || x >= to.w*canvas.DotsAcross || y >= to.h*canvas.DotsDown {
			return
		}
		cell := &r.cells[y/canvas.DotsDown*to.w+x/canvas.DotsAcross]
		cell.count += n.count
		if n.count > cell.lead {
			cell.point, cell.lead = n.point, n.count
		}
		cell.dots |= canvas.DotBit(x, y)
		if size == 2 {
			other := y + 1
			if other%canvas.DotsDown == 0 {
				other = y - 1
			}
			cell.dots |= canvas.DotBit(x+1, y) | canvas.DotBit(x, other) | canvas.DotBit(x+1, other)
		}
	})
	r.smooth(p.Points)
	return r
}

// smooth spreads each cell's count over about the distance between points, so that a pile shows
// however few the points or large the screen.
func (r *raster) smooth(points []figure.Point) {
	occupied := 1
	for i := range r.cells {
		occupied += int(min(r.cells[i].count, 1))
	}
	reach := min(max(1.2*math.Sqrt(float64(len(r.cells))/float64(occupied)), 3.4), 12)
	across, down := int(reach), int(reach/2) // a cell is twice as tall as it is wide
	for i := range r.cells {
		source := &r.cells[i]
		if source.count == 0 {
			continue
		}
		series, x, y := int32(points[source.point].Series), i%r.w, i/r.w
		for row := max(y-down, 0); row <= min(y+down, r.h-1); row++ {
			for column := max(x-across, 0); column <= min(x+across, r.w-1); column++ {
				if near := 1 - float32((column-x)*(column-x)+4*(row-y)*(row-y))/float32(reach*reach); near > 0 {
					cell := &r.cells[row*r.w+column]
					cell.weigh(series, near*near*float32(source.count))
					r.densest = max(r.densest, cell.density)
				}
			}
		}
	}
}

// weigh is one step of a weighted majority vote.
func (c *rasterCell) weigh(series int32, weight float32) {
	c.density += weight
	if c.shade == series {
		c.majority += weight
		return
	}
	c.majority -= weight
	if c.majority < 0 {
		c.shade, c.majority = series, -c.majority
	}
}

// nearest returns the occupied cell closest to a cell, or -1.
func (r *raster) nearest(x, y int) int {
	best, least := -1, math.MaxInt
	for i := range r.cells {
		if r.cells[i].count > 0 {
			if dx, dy := i%r.w-x, 2*(i/r.w-y); dx*dx+dy*dy < least {
				best, least = i, dx*dx+dy*dy
			}
		}
	}
	return best
}
