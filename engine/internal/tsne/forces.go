package tsne

// A source is one or more points that repel from one place.
type source struct {
	Point
	mass float32
}

// A repulsion sums, over all points at an offset d with q = 1/(1 + |d|²), the push q²d and the
// closeness q. The point itself adds 1 to the closeness.
type repulsion struct {
	Point
	closeness float32
}

const lanes = 16

// A batch is points whose repulsions are summed side by side. The assembly knows its layout.
type batch struct {
	x, y, pushX, pushY, closeness [lanes]float32
	// used counts the first lanes, which hold points.
	used int
}

func (b *batch) repelInGo(sources []source) {
	for lane := range b.used {
		x, y := b.x[lane], b.y[lane]
		var pushX, pushY, closeness float32
		for _, s := range sources {
			dx, dy := x-s.X, y-s.Y
			q := 1 / (1 + dx*dx + dy*dy)
			weighted := q * s.mass
			closeness += weighted
			pushX += weighted * q * dx
			pushY += weighted * q * dy
		}
		b.pushX[lane], b.pushY[lane], b.closeness[lane] = pushX, pushY, closeness
	}
}

// attractInGo sums weight × q × d over a point's edges.
func attractInGo(p Point, edges []edge, points []Point) (pull Point) {
	for _, e := range edges {
		dx, dy := p.X-points[e.to].X, p.Y-points[e.to].Y
		strength := e.weight / (1 + dx*dx + dy*dy)
		pull.X += strength * dx
		pull.Y += strength * dy
	}
	return pull
}
