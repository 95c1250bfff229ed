// Package corpus is one study's part of the store: it joins the audit's plan to the stored
// replies, vectors and marks, and says what is still lacking.
package corpus

import (
	"context"
	"maps"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/store"
)

// Corpus follows a study as the store changes.
type Corpus struct {
	store   *store.Store
	audit   *audit.Audit
	study   store.Study
	version store.ID
	// Earlier opens the study's other versions, the latest first.
	Earlier []func(context.Context) (*Snapshot, error)
	// records holds samples and vectors, which are bulky and quick to read again. They are kept
	// apart from the audit's results, so that a sweep over a large study does not evict those.
	records, results *audit.Memory
	// readings is nil unless the study is too large for its samples to be held.
	readings *audit.Memory
	widths   widths

	mu     sync.Mutex
	latest *Snapshot
	plan   *stagedPlan
	// plans is what the store has recorded, up to the layout in recorded.
	plans     []store.Plan
	recorded  *layout
	inherited inheritance
	// recordsAlone is set for a run, during which nobody else records a stage.
	recordsAlone bool
	// pseudonyms is nil unless reviewers go without their names and notes.
	pseudonyms map[string]string
	sketch     *sketch
	// taught holds what each group teaches, and glosses what they agree on.
	taught       map[store.Key]taught
	glosses      *codebook.Book
	glossesStamp uint64
}

const (
	// recordsBytes has room for [audit.MostHeldReplies].
	recordsBytes = 64 << 20
	resultsBytes = 128 << 20
)

// New reads nothing until [Corpus.Refresh].
func New(s *store.Store, a *audit.Audit, study store.Study) *Corpus {
	return &Corpus{
		store: s, audit: a, study: study, version: study.Version(),
		records: audit.NewMemory(recordsBytes), results: audit.NewMemory(resultsBytes),
	}
}

// ForRun fits a new corpus to a run. It gets little memory, as a run seldom reads the same state of a group twice.
func (c *Corpus) ForRun() {
	c.recordsAlone = true
	c.records, c.results = audit.NewMemory(recordsBytes/16), audit.NewMemory(resultsBytes/5)
}

// Refresh returns the study as it stands now: the same snapshot as before, if the store has not changed.
func (c *Corpus) Refresh(ctx context.Context) (*Snapshot, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	next := Snapshot{corpus: c, memory: c.results}
	if c.latest != nil {
		next = *c.latest
	} else if err := c.load(ctx); err != nil {
		return nil, err
	}
	revision, changed, err := c.store.Changes(next.revision)
	switch {
	case err != nil:
		return nil, err
	case c.latest != nil && len(changed) == 0:
		return c.latest, nil
	case len(next.heads) > 0:
		next.heads = maps.Clone(next.heads)
		maps.Copy(next.heads, changed)
	default:
		next.heads = changed
	}
	next.revision, next.stamps = revision, nil
	if err := c.replan(ctx, &next); err != nil {
		return nil, err
	}
	next.replies = 0
	for _, group := range next.Groups() {
		next.replies += next.Head(group).Replies
	}
	if c.latest == nil && !c.recordsAlone && next.replies > audit.MostHeldReplies {
		// Each sweep would evict its own start, so most of the room goes to what is slow to find again.
		c.records, c.readings = audit.NewMemory(recordsBytes/4), audit.NewMemory(recordsBytes/2)
	}
	next.stamps = newStamps(&next)
	c.latest = &next
	return c.latest, nil
}
