package maps

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/tsne"
	"github.com/troposcope/troposcope/engine/sample"
)

const (
	glideFrames = 24
	glideFrame  = 40 * time.Millisecond
	// mostFitting bounds the points of the unfinished fits that are kept, besides the latest.
	mostFitting = 30_000
	// mostJoining is how many points may join a smaller map before it is quicker to start again.
	mostJoining = 2000
)

// liveMap is a map that is being watched. It starts on its principal components and is refined in
// sight. From then on, new samples join it and move nobody. Joining is cruder than fitting, so
// once many have joined, the map is fitted again out of sight and its points glide into place.
type liveMap struct {
	// shown has the points of goal, and reaches it in the frames that are left.
	shown, goal *plot
	framesLeft  int
	stamp       audit.Stamp
	// rough is set until the first fit ends. Joined counts the points that have come since the last.
	rough  bool
	joined int
}

func (m *liveMap) wantsFit() bool {
	outgrown := 3 // a third of its points have joined
	if !m.goal.Unfinished() {
		outgrown = 20
	}
	return m.rough || m.joined > 0 && m.joined*outgrown >= len(m.goal.points)
}

// mapFits holds the fits in progress, the latest last. They are too bulky for every map to keep its own.
type mapFits struct {
	mu        sync.Mutex
	active    []*mapFit
	lastFrame time.Time
}

type mapFit struct {
	of     *liveMap
	plot   *plot
	stamp  audit.Stamp
	layout *tsne.Layout
}

// watch is a live map for the length of one request.
type watch struct {
	*liveMap
	view  *cells.View
	fits  *mapFits
	scope scope
	now   audit.Stamp
}

// liveMaps gets a little further with some maps, starting with the one in sight.
func liveMaps(v *cells.View, scopes []scope, first int) ([]*plot, error) {
	fits, err := audit.Memo(v.Ctx, v.Data.Memory(), "map fits", 0, func() (*mapFits, int, error) { return &mapFits{}, 0, nil })
	if err != nil {
		return nil, err
	}
	fits.mu.Lock()
	defer fits.mu.Unlock()
	watches := make([]watch, len(scopes))
	for i, of := range scopes {
		watches[i] = watch{view: v, fits: fits, scope: of, now: v.Data.Stamp(of.groups...)}
	}
	// Each kind of work has its own time, so that none waits for another to end.
	for _, work := range []func(*watch, time.Time) error{(*watch).open, (*watch).glide, (*watch).catchUp, (*watch).refine} {
		deadline := time.Now().Add(cells.LiveBudget)
		for turn := range watches {
			if err := work(&watches[(first+turn)%len(watches)], deadline); err != nil {
				return nil, err
			}
		}
	}
	fits.lastFrame = time.Now()
	plots := make([]*plot, len(watches))
	for i, w := range watches {
		if plots[i] = (&plot{}); w.liveMap != nil {
			plots[i] = w.shown
		}
		if w.liveMap == nil || w.wantsFit() || w.stamp != w.now || w.framesLeft > 0 {
			v.Defer()
		}
	}
	return plots, nil
}

// open recalls the map, or gives it a first layout if there is time.
func (w *watch) open(deadline time.Time) (err error) {
	w.liveMap, err = audit.Memo(w.view.Ctx, w.view.Data.Memory(), w.scope.key("live map"), 0, func() (*liveMap, int, error) {
		if time.Now().After(deadline) {
			return nil, 0, cells.ErrDeferred
		}
		p, vectors, err := gatherPoints(w.view, w.scope)
		if err != nil {
			return nil, 0, err
		}
		w.liveMap = &liveMap{}
		if fit := w.startOver(p, vectors); w.fits.fitting()+len(p.points) <= mostFitting || len(w.fits.active) == 0 {
			w.fits.active = append(w.fits.active, fit)
		}
		const bytesToCome = 256
		return w.liveMap, p.Size() + bytesToCome*min(w.scope.room, p.ToCome()), nil
	})
	if errors.Is(err, cells.ErrDeferred) {
		return nil
	}
	return err
}

func (w *watch) startOver(p *plot, vectors [][]float32) *mapFit {
	layout := tsne.Start(vectors, w.view.Study.Seed)
	p = p.at(layout.Points())
	*w.liveMap = liveMap{shown: p, goal: p, stamp: w.now, rough: true}
	return &mapFit{w.liveMap, p, w.now, layout}
}

// glide moves the points a step toward their goal, no sooner than the eye can follow.
func (w *watch) glide(time.Time) error {
	if w.liveMap == nil || w.framesLeft == 0 {
		return nil
	}
	select {
	case <-w.view.Ctx.Done():
		return w.view.Ctx.Err()
	case <-time.After(glideFrame - time.Since(w.fits.lastFrame)):
	}
	w.framesLeft--
	behind := float32(w.framesLeft) / float32(w.framesLeft+1)
	places := w.goal.places()
	for i, from := range w.shown.places() {
		places[i].X += behind * (from.X - places[i].X)
		places[i].Y += behind * (from.Y - places[i].Y)
	}
	w.shown = w.goal.at(places)
	return nil
}

func (w *watch) catchUp(deadline time.Time) error {
	if w.liveMap == nil || w.rough || time.Now().After(deadline) {
		return nil
	}
	return w.admit()
}

// admit lets new samples join, and drops those that no longer count.
func (w *watch) admit() error {
	if w.stamp == w.now {
		return nil
	}
	p, vectors, err := gatherPoints(w.view, w.scope)
	if err != nil {
		return err
	}
	places, taken := p.placesOver(w.goal)
	var old, fresh []int
	for i := range taken {
		if taken[i] {
			old = append(old, i)
		} else {
			fresh = append(fresh, i)
		}
	}
	if len(old) == 0 || len(fresh) > max(len(old), mostJoining) {
		w.fits.keep(w.startOver(p, vectors))
		return nil
	}
	order := slices.Concat(old, fresh)
	joined, err := tsne.Join(w.view.Ctx, itemsAt(vectors, order), itemsAt(places, old), w.view.Study.Seed)
	if err != nil {
		return err
	}
	for i, place := range joined {
		places[order[i]] = place
	}
	w.stamp, w.joined = w.now, w.joined+len(fresh)
	w.aim(p.at(places))
	return nil
}

// aim sets a new goal, and leaves the points that are shown where they are.
func (m *liveMap) aim(goal *plot) {
	places, _ := goal.placesOver(m.shown)
	m.shown, m.goal = goal.at(places), goal
}

func (w *watch) refine(deadline time.Time) error {
	if w.liveMap == nil || !w.wantsFit() || time.Now().After(deadline) {
		return nil
	}
	fit, err := w.fit()
	if err != nil {
		return err
	}
	w.fits.keep(fit)
	if err := fit.layout.Refine(w.view.Ctx, time.Until(deadline)); err != nil {
		return err
	}
	if w.rough {
		w.shown = fit.plot.at(fit.layout.Points())
		w.goal = w.shown
	}
	if !fit.layout.Settled() {
		return nil
	}
	w.fits.drop(w.liveMap)
	// The samples that came during the fit join its result before that is shown.
	before := *w.liveMap
	if !w.rough {
		w.goal, w.framesLeft = fit.plot.at(tsne.Align(fit.layout.Points(), fit.plot.places())), glideFrames
	}
	w.stamp, w.rough, w.joined = fit.stamp, false, 0
	if err := w.admit(); err != nil {
		*w.liveMap = before
		return err
	}
	w.aim(w.goal)
	return nil
}

// fit returns the map's fit in progress, or starts one.
func (w *watch) fit() (*mapFit, error) {
	for _, fit := range w.fits.active {
		if fit.of == w.liveMap {
			return fit, nil
		}
	}
	p, vectors, err := gatherPoints(w.view, w.scope)
	if err != nil {
		return nil, err
	}
	if w.rough {
		return w.startOver(p, vectors), nil
	}
	places, _ := p.placesOver(w.goal)
	return &mapFit{w.liveMap, p.at(places), w.now, tsne.StartFrom(vectors, places, w.view.Study.Seed)}, nil
}

func (d *mapFits) keep(fit *mapFit) {
	d.drop(fit.of)
	for d.fitting() > mostFitting {
		d.active = slices.Delete(d.active, 0, 1)
	}
	d.active = append(d.active, fit)
}

func (d *mapFits) drop(m *liveMap) {
	d.active = slices.DeleteFunc(d.active, func(fit *mapFit) bool { return fit.of == m })
}

func (d *mapFits) fitting() (points int) {
	for _, fit := range d.active {
		points += len(fit.plot.points)
	}
	return points
}

// placesOver returns the places of p's points, taken from another plot where that has them.
// A corrected sample is another point.
func (p *plot) placesOver(other *plot) (places []tsne.Point, taken []bool) {
	known := make(map[sample.ID]*figure.Point, len(other.points))
	for i := range other.points {
		known[other.points[i].ID] = &other.points[i]
	}
	places, taken = p.places(), make([]bool, len(p.points))
	for i, point := range p.points {
		if was := known[point.ID]; was != nil && was.Text == point.Text {
			places[i], taken[i] = tsne.Point{X: float32(was.X), Y: float32(was.Y)}, true
		}
	}
	return places, taken
}

func itemsAt[T any](items []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = items[index]
	}
	return picked
}
