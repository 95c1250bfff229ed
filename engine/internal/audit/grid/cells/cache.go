package cells

import (
	"errors"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/parallel"
)

// ErrDeferred is a live view's answer once its time is up. A sweep turns it into a zero result.
var ErrDeferred = errors.New("left for the next request")

// Sized is a result that is larger than a few numbers. It tells the cache about how many bytes it holds.
type Sized interface {
	Size() int
}

// SmallBytes is about what a result of a few numbers takes.
const SmallBytes = 320

// Cached computes something of some groups, or recalls it if they have not changed.
// The key must tell it from all else that is computed of the study.
func Cached[T any](v *View, groups []*audit.Group, key []string, compute func() (T, error)) (T, error) {
	return cachedAt(v, v.Data.Stamp(groups...), key, compute)
}

// CachedWhole is [Cached] for something of all the study's cells.
func CachedWhole[T any](v *View, key []string, compute func() (T, error)) (T, error) {
	return cachedAt(v, v.wholeStamp(), key, compute)
}

// CachedCells is [Cached] for something of one concept's cells under some cultures.
func CachedCells[T any](v *View, what string, of Variant, concept string, cultures []string, compute func() (T, error)) (T, error) {
	key := append(append(make([]string, 0, 3+len(cultures)), what, of.Key(), concept), cultures...)
	return Cached(v, v.Groups(of.Slice, []string{concept}, cultures...), key, compute)
}

func cachedAt[T any](v *View, stamp audit.Stamp, key []string, compute func() (T, error)) (T, error) {
	return audit.Memo(v.Ctx, v.Data.Memory(), strings.Join(key, "\x00"), stamp, func() (result T, size int, err error) {
		if v.IsOutOfTime() {
			v.Defer()
			return result, 0, ErrDeferred
		}
		if result, err = compute(); err != nil {
			return result, 0, err
		}
		if sized, ok := any(result).(Sized); ok {
			size = sized.Size()
		}
		return result, SmallBytes + size, nil
	})
}

// SweepByRow computes a result for every concept × some cultures, row after row. Row is called once for
// each concept, so that its cells can share what they load, and its result on several goroutines.
func SweepByRow[T any](v *View, concepts, cultures []string, row func(concept string) func(culture string) (T, error)) ([]T, error) {
	results := make([]T, len(concepts)*len(cultures))
	// Narrow grids take several rows at a time, to keep the cores busy.
	const cellsAtOnce = 64
	rowsAtOnce := max(1, cellsAtOnce/max(1, len(cultures)))
	for top := 0; top < len(concepts); top += rowsAtOnce {
		var rows []func(string) (T, error)
		for _, concept := range concepts[top:min(top+rowsAtOnce, len(concepts))] {
			rows = append(rows, row(concept))
		}
		err := parallel.For(v.Ctx, len(rows)*len(cultures), func(i int) error {
			result, err := rows[i/len(cultures)](cultures[i%len(cultures)])
			if errors.Is(err, ErrDeferred) {
				return nil
			}
			results[top*len(cultures)+i] = result
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Sweep is [SweepByRow] for cells that share nothing.
func Sweep[T any](v *View, concepts, cultures []string, each func(concept, culture string) (T, error)) ([]T, error) {
	return SweepByRow(v, concepts, cultures, func(concept string) func(string) (T, error) {
		return func(culture string) (T, error) { return each(concept, culture) }
	})
}

// SweepConcepts is [Sweep] for results that belong to a whole concept.
func SweepConcepts[T any](v *View, concepts []string, each func(concept string) (T, error)) ([]T, error) {
	return Sweep(v, concepts, []string{""}, func(concept, _ string) (T, error) { return each(concept) })
}

// ColumnOf picks one culture's results out of a sweep of some width.
func ColumnOf[T any](swept []T, column, width int) []T {
	picked := make([]T, 0, len(swept)/width)
	for i := column; i < len(swept); i += width {
		picked = append(picked, swept[i])
	}
	return picked
}
