package tsne

import "golang.org/x/sys/cpu"

var (
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ
)

// repel gives the same bits with either kind of vector.
func (b *batch) repel(sources []source) {
	switch {
	case hasAVX512:
		repelAVX512(&b.x[0], sources)
	case hasAVX2:
		for lane := 0; lane < b.used; lane += lanes / 2 {
			repelAVX2(&b.x[lane], sources)
		}
	default:
		b.repelInGo(sources)
	}
}

func attract(p Point, edges []edge, points []Point) Point {
	if !hasAVX2 {
		return attractInGo(p, edges, points)
	}
	whole := len(edges) &^ 3
	x, y := attractAVX2(&p, edges[:whole], points)
	pull := attractInGo(p, edges[whole:], points)
	return Point{pull.X + x, pull.Y + y}
}

// repelAVX512 and repelAVX2 take the place in a batch of the first lane's x.
//
//go:noescape
func repelAVX512(x *float32, sources []source)

//go:noescape
func repelAVX2(x *float32, sources []source)

// attractAVX2 takes edges in fours.
//
//go:noescape
func attractAVX2(p *Point, edges []edge, points []Point) (x, y float32)
