package views

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/version"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// largeStudy is the number of replies from which results are worth keeping in the store, so that
// the study opens at once. A smaller store is never written to by reading it.
const largeStudy = 5_000

// slowResult is the least that a result must have cost to be kept.
const slowResult = 100 * time.Millisecond

// buildIdentity makes a result that another build computed a miss, as its methods may differ.
var buildIdentity = sync.OnceValue(func() string {
	path, _ := os.Executable()
	if info, err := os.Stat(path); err == nil {
		return fmt.Sprint(version.String(), info.Size())
	}
	return version.String()
})

// CacheName spells out the facets' names and empty values, which their String leaves out.
func CacheName(what string, facets sample.Facets) string {
	return fmt.Sprintf("%s %q", what, []sample.Facet(facets))
}

// stepping holds the names of the results that are being computed in steps.
var stepping sync.Map

// remembered serves a result of the selected samples from the store's cache, or computes it.
// Compute says whether the result may be kept.
func remembered[T any](state *State, name string, selection sample.Facets, compute func() (T, bool, error)) (T, error) {
	if state.Replaying || state.Data.Replies() < largeStudy {
		result, _, err := compute()
		return result, err
	}
	name = fmt.Sprintf("%s\x00%s%q", state.Record.Name, name, state.Options)
	stamp := store.IDOf(fmt.Append(nil, buildIdentity(), state.Version, state.Data.WholeStamp()))
	var kept T
	encoded := state.Catalog.Store.Cached(name, stamp)
	if encoded != nil && gob.NewDecoder(bytes.NewReader(encoded)).Decode(&kept) == nil {
		return kept, nil
	}
	start := time.Now()
	result, keep, err := compute()
	// A live pane is computed in quick steps, of which the last says nothing of its cost.
	_, stepped := stepping.LoadAndDelete(name)
	if err == nil && !keep {
		stepping.Store(name, true)
	}
	slow := stepped || time.Since(start) >= slowResult || readsTheStore(state, selection)
	if err == nil && keep && slow && state.Data.IsCurrent() {
		var encoded bytes.Buffer
		if gob.NewEncoder(&encoded).Encode(result) == nil {
			_ = state.Catalog.Store.Cache(name, stamp, encoded.Bytes()) // a read-only store goes without
		}
	}
	return result, err
}

// readsTheStore is true of a result on all the samples of a study that does not fit in memory.
// It may have been quick this time, after others, but would not be on its own.
func readsTheStore(state *State, selection sample.Facets) bool {
	narrows := func(f sample.Facet) bool { return f.Name != sample.Model }
	return state.Data.Replies() > audit.MostHeldReplies && !slices.ContainsFunc(selection, narrows)
}
