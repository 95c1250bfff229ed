package tsne

import "sync"

const (
	// exactRepulsion is the most points for which trying every pair is as fast as the tree.
	exactRepulsion = 1000
	leafSize       = 64
	// A group repels as one when its size is at most this share of its distance.
	openingAngle = 0.5
)

// A tree halves the plane until few points are left in each part. All the points of a leaf share
// one list of what repels them, so the tree is walked once for them and the sums run in vector lanes.
type tree struct {
	// nodes are in depth-first order.
	nodes  []node
	leaves []int32
	// sorted holds the points in the order of the leaves, and index says which each is.
	sorted []Point
	index  []int32
	// everyone lists all the points as sources, when repulsion is exact.
	everyone []source
}

type node struct {
	source
	// reach is the squared distance from which the node may stand for its points.
	reach      float32
	start, end int32
	// next is the first node that is not below this one.
	next int32
}

// build groups the points afresh.
func (t *tree) build(points []Point) {
	// The last order is nearly right, which makes splitting quick.
	for len(t.index) < len(points) {
		t.index = append(t.index, int32(len(t.index)))
	}
	t.nodes, t.leaves = t.nodes[:0], t.leaves[:0]
	if len(points) > exactRepulsion {
		t.sort(points)
		t.split(0, len(points))
	} else {
		for start := 0; start < len(points); start += leafSize {
			t.leaves = append(t.leaves, int32(len(t.nodes)))
			t.nodes = append(t.nodes, node{start: int32(start), end: int32(min(start+leafSize, len(points)))})
		}
	}
	t.follow(points)
}

// follow keeps the groups and measures them where their points are now. That is as accurate as
// building, and far quicker, but the groups slowly spread and must be opened more often.
func (t *tree) follow(points []Point) {
	if t.sort(points); len(points) > exactRepulsion {
		t.measure(0)
	} else {
		t.everyone = appendSources(t.everyone[:0], points)
	}
}

func (t *tree) sort(points []Point) {
	t.sorted = t.sorted[:0]
	for _, i := range t.index {
		t.sorted = append(t.sorted, points[i])
	}
}

func (t *tree) split(start, end int) {
	at := len(t.nodes)
	t.nodes = append(t.nodes, node{start: int32(start), end: int32(end)})
	if end-start <= leafSize {
		t.leaves = append(t.leaves, int32(at))
	} else {
		middle := t.partition(start, end, boxAround(t.sorted[start:end]))
		t.split(start, middle)
		t.split(middle, end)
	}
	t.nodes[at].next = int32(len(t.nodes))
}

func (t *tree) measure(at int32) (bounds box) {
	n := &t.nodes[at]
	var x, y float32
	if n.next == at+1 {
		bounds = boxAround(t.sorted[n.start:n.end])
		for _, p := range t.sorted[n.start:n.end] {
			x, y = x+p.X, y+p.Y
		}
	} else {
		first, second := t.measure(at+1), t.measure(t.nodes[at+1].next)
		bounds = boxAround([]Point{first.min, first.max, second.min, second.max})
		a, b := t.nodes[at+1].source, t.nodes[t.nodes[at+1].next].source
		x, y = a.X*a.mass+b.X*b.mass, a.Y*a.mass+b.Y*b.mass
	}
	mass, distance := float32(n.end-n.start), bounds.longerSide()/openingAngle
	// The kernel is nearly flat within this squared distance, so a tiny group is never opened.
	const flat = 0.25
	n.source, n.reach = source{Point{x / mass, y / mass}, mass}, distance*distance-flat
	return bounds
}

// partition sorts points to either side of the middle of their box's longer side.
func (t *tree) partition(start, end int, bounds box) (middle int) {
	across := Point{1, 0}
	if bounds.max.X-bounds.min.X < bounds.max.Y-bounds.min.Y {
		across = Point{0, 1}
	}
	along := func(p Point) float32 { return p.X*across.X + p.Y*across.Y }
	cut := (along(bounds.min) + along(bounds.max)) / 2
	i, j := start, end-1
	for {
		for i <= j && along(t.sorted[i]) < cut {
			i++
		}
		for i <= j && !(along(t.sorted[j]) < cut) {
			j--
		}
		if i >= j {
			break
		}
		t.sorted[i], t.sorted[j] = t.sorted[j], t.sorted[i]
		t.index[i], t.index[j] = t.index[j], t.index[i]
	}
	if i == start || i == end {
		return (start + end) / 2 // the points coincide
	}
	return i
}

func (t *tree) members(leaf int32) []int32 { return t.index[t.nodes[leaf].start:t.nodes[leaf].end] }

var sourceLists = sync.Pool{New: func() any { return new([]source) }}

// repel writes the repulsion on each of a leaf's points.
func (t *tree) repel(leaf int32, out []repulsion) {
	targets := t.sorted[t.nodes[leaf].start:t.nodes[leaf].end]
	sources := t.everyone
	if len(sources) == 0 {
		list, _ := sourceLists.Get().(*[]source)
		defer sourceLists.Put(list)
		*list = t.appendSeenFrom((*list)[:0], boxAround(targets))
		sources = *list
	}
	members := t.members(leaf)
	for start := 0; start < len(targets); start += lanes {
		some := targets[start:min(start+lanes, len(targets))]
		b := batch{used: len(some)}
		for lane, p := range some {
			b.x[lane], b.y[lane] = p.X, p.Y
		}
		b.repel(sources)
		for lane := range some {
			out[members[start+lane]] = repulsion{Point{b.pushX[lane], b.pushY[lane]}, b.closeness[lane]}
		}
	}
}

// appendSeenFrom lists the whole map as it looks from a box: far groups as one, near points singly.
func (t *tree) appendSeenFrom(sources []source, from box) []source {
	for at := int32(0); int(at) < len(t.nodes); {
		n := &t.nodes[at]
		dx, dy := outside(n.X, from.min.X, from.max.X), outside(n.Y, from.min.Y, from.max.Y)
		switch {
		case dx*dx+dy*dy >= n.reach:
			sources, at = append(sources, n.source), n.next
		case n.next == at+1:
			sources, at = appendSources(sources, t.sorted[n.start:n.end]), n.next
		default:
			at++
		}
	}
	return sources
}

func outside(x, low, high float32) float32 {
	if x < low {
		return low - x
	}
	if x > high {
		return x - high
	}
	return 0
}

func appendSources(sources []source, points []Point) []source {
	for _, p := range points {
		sources = append(sources, source{p, 1})
	}
	return sources
}
