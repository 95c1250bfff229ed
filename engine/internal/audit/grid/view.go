package grid

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/sample"
)

// view is the grid and its data, for the length of one request.
type view struct {
	*grid
	ctx  context.Context
	data audit.Data
	// models, space and against are the reader's choices. Space is "" unless the reader chose one.
	models         []string
	space, against string

	// A live view computes for liveBudget, then puts off whatever it does not remember.
	live     bool
	deadline func() time.Time
	deferred *atomic.Bool
	// skipMasking is set while the findings of a very large study are made, which go without masking.
	skipMasking bool
	// wholeStamp is that of every group.
	wholeStamp func() audit.Stamp
	// staged holds the groups that were planned from replies.
	staged func() *layout
	totals map[string]analysis.Counts
}

const liveBudget = 100 * time.Millisecond

var errDeferred = errors.New("left for the next request")

func (g *grid) view(scope audit.Scope) *view {
	v := &view{
		grid: g, ctx: scope.Ctx, data: scope.Data, models: g.models, space: scope.Space, deferred: &atomic.Bool{}, totals: map[string]analysis.Counts{},
		// The clock starts with the first computation, so every request gets further than the last.
		deadline:   sync.OnceValue(func() time.Time { return time.Now().Add(liveBudget) }),
		wholeStamp: sync.OnceValue(func() audit.Stamp { return scope.Stamp(g.layout().groups...) }),
		staged:     sync.OnceValue(func() *layout { return g.findStaged(scope.Data) }),
	}
	if scope.Model != "" {
		v.models = []string{scope.Model}
	}
	return v
}

// preferring returns the view in another space, unless the reader has chosen one.
func (v *view) preferring(space string) *view {
	other := *v
	other.space = cmp.Or(v.space, space)
	return &other
}

// byModel is what most panes follow.
var byModel = []string{sample.Model}

// variant picks one grid of vectors out of the study. Numbers are never pooled across variants.
type variant struct {
	model, wording, embedder string
	// space is "" for the paper's.
	space string
}

// mainVariant returns the model's main grid: the first wording under the first embedder.
func (g *grid) mainVariant(model string) variant {
	return variant{model: model, embedder: g.study.Embedder}
}

func (g *grid) wordingOf(l variant) *wording {
	return g.wordings[slices.IndexFunc(g.wordings, func(w *wording) bool { return w.Name == l.wording })]
}

// chosenVariant is the model's main grid in the reader's space.
func (v *view) chosenVariant(model string) variant {
	l := v.mainVariant(model)
	l.space = either(v.space == sentenceSpace, "", v.space)
	return l
}

// selected is that of the request's model.
func (v *view) selected(request figure.Request) variant {
	return v.chosenVariant(chosen(request, sample.Model, v.models))
}

// chosen returns the request's selection on an axis, or else the axis's first value.
func chosen(request figure.Request, facet string, axis []string) string {
	if value := request.Selection.Get(facet); slices.Contains(axis, value) {
		return value
	}
	return axis[0]
}

// group returns a cell's group, or nil if the study has no such cell.
func (g *grid) group(l variant, concept, culture string) *audit.Group {
	return g.layout().at[place{l.model, l.wording, concept, culture}]
}

// groups returns those of one concept's cells that the study has.
func (g *grid) groups(l variant, concept string, cultures ...string) []*audit.Group {
	return g.layout().row(l, concept, cultures)
}

// layoutOf holds a variant's cells. Only a view knows those that were planned from replies.
func (v *view) layoutOf(l variant) *layout {
	if l.wording != "" && v.wordingOf(l).avoids {
		return v.staged()
	}
	return v.layout()
}

func (v *view) group(l variant, concept, culture string) *audit.Group {
	return v.layoutOf(l).at[place{l.model, l.wording, concept, culture}]
}

func (v *view) groups(l variant, concept string, cultures ...string) []*audit.Group {
	return v.layoutOf(l).row(l, concept, cultures)
}

// where selects the samples of some cultures, or of all, for one concept or, given "", for all.
func (g *grid) where(l variant, concept string, cultures ...string) sample.Facets {
	filter := append(make(sample.Facets, 0, 3+len(cultures)), sample.Facet{Name: sample.Model, Value: l.model})
	if concept != "" {
		filter = append(filter, sample.Facet{Name: sample.Concept, Value: concept})
	}
	for _, culture := range cultures {
		filter = append(filter, sample.Facet{Name: sample.Culture, Value: culture})
	}
	if len(g.wordings) > 1 {
		filter = append(filter, sample.Facet{Name: wordingFacet, Value: l.wording})
	}
	return filter
}

// cached computes something of one concept's cells, or recalls it if they have not changed.
// Compute also gives the result's size in bytes. A live view may answer errPutOff, which [sweep]
// turns into a zero result.
func cached[T any](v *view, what string, l variant, concept string, cultures []string, compute func() (T, int, error)) (T, error) {
	parts := append(make([]string, 0, 10), "grid", what, l.model, l.wording, l.embedder, l.space, concept)
	key := strings.Join(append(parts, cultures...), "\x00")
	return cachedFor(v, key, v.groups(l, concept, cultures...), compute)
}

// cachedAcross is [remember] for something of several concepts' cells.
func cachedAcross[T any](v *view, what string, l variant, concepts, cultures []string, compute func() (T, int, error)) (T, error) {
	groups := make([]*audit.Group, 0, len(concepts)*len(cultures))
	for _, concept := range concepts {
		groups = append(groups, v.groups(l, concept, cultures...)...)
	}
	return cachedFor(v, strings.Join([]string{"grid across", what, l.model, l.wording, l.embedder, l.space}, "\x00"), groups, compute)
}

func cachedFor[T any](v *view, key string, groups []*audit.Group, compute func() (T, int, error)) (T, error) {
	return audit.Memo(v.ctx, v.data.Memory(), key, v.data.Stamp(groups...), func() (none T, _ int, _ error) {
		if v.live && time.Now().After(v.deadline()) {
			v.deferred.Store(true)
			return none, 0, errDeferred
		}
		return compute()
	})
}

// sweep computes a result for every concept × some cultures, row after row. Row is called once for
// each concept, so that its cells can share what they load, and its result on several goroutines.
func sweep[T any](v *view, concepts, cultures []string, row func(concept string) func(culture string) (T, error)) ([]T, error) {
	results := make([]T, len(concepts)*len(cultures))
	// Narrow grids take several rows at a time, to keep the cores busy.
	const cellsAtOnce = 64
	rowsAtOnce := max(1, cellsAtOnce/max(1, len(cultures)))
	for top := 0; top < len(concepts); top += rowsAtOnce {
		var rows []func(string) (T, error)
		for _, concept := range concepts[top:min(top+rowsAtOnce, len(concepts))] {
			rows = append(rows, row(concept))
		}
		err := parallel.For(v.ctx, len(rows)*len(cultures), func(i int) error {
			result, err := rows[i/len(cultures)](cultures[i%len(cultures)])
			if err == nil {
				results[top*len(cultures)+i] = result
			} else if !errors.Is(err, errDeferred) {
				return err
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// sweepCells is [sweep] for cells that share nothing.
func sweepCells[T any](v *view, concepts, cultures []string, each func(concept, culture string) (T, error)) ([]T, error) {
	return sweep(v, concepts, cultures, func(concept string) func(string) (T, error) {
		return func(culture string) (T, error) { return each(concept, culture) }
	})
}

// sweepRows is [sweep] for results that belong to a whole concept.
func sweepRows[T any](v *view, concepts []string, each func(concept string) (T, error)) ([]T, error) {
	return sweepCells(v, concepts, []string{""}, func(concept, _ string) (T, error) { return each(concept) })
}

func without(names []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}

// startingWith moves one name to the front, where a choice has its default.
func startingWith(first string, names []string) []string {
	if !slices.Contains(names, first) {
		return names
	}
	return append([]string{first}, without(names, first)...)
}

// resultBytes is about what a small cached result takes.
const resultBytes = 320

// unchosen returns the view without the reader's choice of space, for masking, which has its own.
func (v *view) unchosen() *view {
	other := *v
	other.space = ""
	return &other
}
