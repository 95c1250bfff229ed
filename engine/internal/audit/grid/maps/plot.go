package maps

import (
	"fmt"
	"slices"
	"sort"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/tsne"
	"github.com/troposcope/troposcope/engine/sample"
)

const (
	// mostMapped bounds the points of one figure, and mostMappedValues the vectors of one map.
	mostMapped       = 120_000
	mostMappedValues = 384 * mostMapped
)

// scope says which samples share a map: a column of the grid or a row. Each cell is a series.
type scope struct {
	cells.Variant
	facet, name string
	seriesFacet string
	series      []string
	where       sample.Facets
	groups      []*audit.Group
	// room is the most points that the map may have.
	room int
}

func newScope(v *cells.View, variant cells.Variant, facet, name string, room int) scope {
	s := scope{Variant: variant, facet: facet, name: name, room: room}
	if facet == sample.Culture {
		s.seriesFacet, s.series, s.where = sample.Concept, v.Concepts, v.Where(s.Slice, design.AllConcepts, name)
	} else {
		s.seriesFacet, s.series, s.where = sample.Culture, v.Cultures, v.Where(s.Slice, name)
	}
	concepts, cultures := s.axes()
	s.groups = v.Groups(s.Slice, concepts, cultures...)
	// A map that is sure to fit is the same map whether it is shown alone or among others.
	if len(v.Study.Imported) == 0 && len(s.groups)*v.Study.Samples <= room {
		s.room = mostMapped
	}
	return s
}

func (s *scope) axes() (concepts, cultures []string) {
	if s.facet == sample.Culture {
		return s.series, []string{s.name}
	}
	return []string{s.name}, s.series
}

func (s *scope) key(what string) string {
	return fmt.Sprintf("%s %q %s %q %d", what, s.Key(), s.facet, s.name, s.room)
}

// plot is one map's points, cell after cell, and the counts of its cells. It is never changed.
type plot struct {
	analysis.Counts
	points []figure.Point
}

func (p *plot) at(places []tsne.Point) *plot {
	moved := &plot{p.Counts, slices.Clone(p.points)}
	for i, place := range places {
		moved.points[i].X, moved.points[i].Y = float64(place.X), float64(place.Y)
	}
	return moved
}

func (p *plot) places() []tsne.Point {
	places := make([]tsne.Point, len(p.points))
	for i, point := range p.points {
		places[i] = tsne.Point{X: float32(point.X), Y: float32(point.Y)}
	}
	return places
}

// Size implements [cells.Sized].
func (p *plot) Size() (bytes int) {
	const pointBytes = 64
	for i := range p.points {
		bytes += pointBytes + len(p.points[i].ID) + len(p.points[i].Text)
	}
	return bytes
}

// gatherPoints reads a map's samples, as points with no place yet. If they do not all fit, every cell
// is cut to the same size, as it goes, so that the rest are never in memory together.
func gatherPoints(v *cells.View, of scope) (*plot, [][]float32, error) {
	concepts, cultures := of.axes()
	p := &plot{Counts: analysis.Counts{Computed: true}}
	shares := make([]cellShare, len(of.series))
	room, held := of.room, 0
	const cellsAtOnce = 16
	for first := 0; first < len(shares); first += cellsAtOnce {
		some := shares[first:min(first+cellsAtOnce, len(shares))]
		err := parallel.For(v.Ctx, len(some), func(i int) error {
			series := first + i
			c, err := v.LoadWithSamples(of.Variant, concepts[series/len(cultures)], cultures[series%len(cultures)])
			if err == nil {
				some[i] = shareOf(c, series)
			}
			return err
		})
		if err != nil {
			return nil, nil, err
		}
		for _, share := range some {
			p.Counts = p.Plus(share.Counts)
			held += share.N
			if share.N > 0 {
				room = min(room, mostMappedValues/len(share.vectors[0]))
			}
		}
		if held > room {
			cutToFit(shares[:first+len(some)], room)
		}
	}
	var vectors [][]float32
	for _, share := range shares {
		p.points, vectors = append(p.points, share.points...), append(vectors, share.vectors...)
	}
	return p, vectors, nil
}

// cellShare is what a cell gives to a map.
type cellShare struct {
	analysis.Counts
	points  []figure.Point
	vectors [][]float32
}

func shareOf(c *cells.Cell, series int) cellShare {
	points := make([]figure.Point, c.N)
	for i := range points {
		points[i] = figure.Point{Series: series, ID: c.Samples[i].ID, Text: c.Samples[i].Text}
		const shortText = 220
		if len(points[i].Text) > shortText {
			points[i].Text = cells.Excerpt(points[i].Text)
		}
	}
	return cellShare{c.Counts, points, c.Vectors}
}

// cutToFit finds the largest size at which the cells fit the room, but leaves each one point.
func cutToFit(shares []cellShare, room int) {
	most := max(1, sort.Search(room, func(size int) bool {
		total := 0
		for i := range shares {
			total += min(shares[i].N, size+1)
		}
		return total > room
	}))
	for i := range shares {
		share := &shares[i]
		if len(share.points) <= most {
			continue
		}
		// A cell's vectors come in one block, which a part would keep alive.
		whole := len(share.points) == share.N
		share.points, share.vectors = slices.Delete(share.points, most, len(share.points)), slices.Delete(share.vectors, most, len(share.vectors))
		for j := 0; whole && j < most; j++ {
			share.vectors[j] = slices.Clone(share.vectors[j])
		}
	}
}
