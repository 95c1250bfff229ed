package run

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// max_tokens is part of a reply's identity, so a new limit makes a new series. But a reply that
// ended before the old limit would have been the same under the new. Such replies are carried over:
// copied to the new series, with their marks and vectors, so that only those that were cut are bought again.

// carrier finds the replies that can be carried over to a study.
type carrier struct {
	store *store.Store
	// limits are the values of max_tokens in the store's studies, with 0 for none, but for this study's.
	limits []int
}

func newCarrier(db *store.Store, s *study.Study) (*carrier, error) {
	stored, err := db.Studies()
	if err != nil {
		return nil, err
	}
	var limits []int
	for _, record := range stored {
		var keys study.Sampling
		// A study that cannot be read has nothing to give.
		if json.Unmarshal(record.Spec, &keys) == nil && keys.MaxTokens != s.MaxTokens {
			limits = append(limits, keys.MaxTokens)
		}
	}
	slices.Sort(limits)
	return &carrier{store: db, limits: slices.Compact(limits)}, nil
}

// underOtherLimits lists the groups that differ from this one only in max_tokens, and have replies.
func (c *carrier) underOtherLimits(snapshot *corpus.Snapshot, group *audit.Group) (others []*audit.Group) {
	if study.BuiltIn(group.Model) { // its replies cost nothing
		return nil
	}
	for _, limit := range c.limits {
		other := &audit.Group{Model: group.Model, Prompt: group.Prompt, Settings: group.Settings}
		other.Settings.MaxTokens = limit * max(group.PerReply, 1)
		if other.Key() != group.Key() && snapshot.Head(other).Replies > 0 {
			others = append(others, other)
		}
	}
	return others
}

// addCopies adds to a batch the copies that fill a need. It leaves out the vectors if embedders is nil.
func (c *carrier) addCopies(snapshot *corpus.Snapshot, need *corpus.Need, embedders []string, batch *store.Batch) error {
	if need.Lacking() == 0 {
		return nil
	}
	group := need.Group
	filled := map[int]bool{}
	for _, other := range c.underOtherLimits(snapshot, group) {
		series, err := c.store.Series(other.Key())
		if err != nil {
			return err
		}
		if !fitsLimit(series.Replies, other.Settings.MaxTokens, group.Settings.MaxTokens) {
			continue
		}
		left := map[store.ID]bool{}
		filledBefore := maps.Clone(filled)
		for _, reply := range series.Replies {
			next, lacking := need.Next(reply.Index)
			if !lacking || next != reply.Index || filledBefore[reply.Index] || wasCutBelow(reply, group.Settings.MaxTokens) {
				left[reply.ID] = true
				continue
			}
			reply.Series = group.Key()
			batch.Replies = append(batch.Replies, reply)
			filled[reply.Index] = true
		}
		if len(filled) == len(filledBefore) {
			continue
		}
		batch.Descriptions = append(batch.Descriptions, corpus.Describe(group))
		for _, mark := range series.Marks {
			if !left[mark.Reply] {
				mark.Series = group.Key()
				batch.Marks = append(batch.Marks, mark)
			}
		}
		if err := c.addVectors(other, group, embedders, batch); err != nil {
			return err
		}
	}
	return nil
}

func (c *carrier) addVectors(from, to *audit.Group, embedders []string, batch *store.Batch) error {
	for _, embedder := range embedders {
		byText, err := c.store.Vectors(from.Key(), embedder)
		if err != nil {
			return err
		}
		vectors := slices.SortedFunc(maps.Values(byText), func(a, b store.Vector) int { return bytes.Compare(a.ID[:], b.ID[:]) })
		if len(vectors) > 0 {
			batch.Blocks = append(batch.Blocks, store.Block{Series: to.Key(), Embedder: embedder, Vectors: vectors})
		}
	}
	return nil
}

// fitsLimit reports whether a new limit would have cut none of the replies shorter than they are.
// If it would, all are asked for afresh, since keeping only the short ones would skew the cell.
func fitsLimit(replies []store.Reply, oldLimit, newLimit int) bool {
	if newLimit == 0 || 0 < oldLimit && oldLimit < newLimit {
		return true
	}
	return !slices.ContainsFunc(replies, func(reply store.Reply) bool { return outputTokens(reply) > newLimit })
}

// wasCutBelow reports whether a reply was cut short, and would have more room under this limit.
func wasCutBelow(reply store.Reply, limit int) bool {
	return provider.Finish(reply.Finish) == provider.CutShort && (limit == 0 || outputTokens(reply) < limit)
}

func outputTokens(reply store.Reply) int {
	return cmp.Or(reply.OutputTokens, dispatch.Tokens(len(reply.Text)+len(reply.Thinking)))
}

// count gives, by series, how many replies would be carried over. It writes nothing.
func (c *carrier) count(snapshot *corpus.Snapshot, needs []corpus.Need) (map[store.Key]int, error) {
	counts := map[store.Key]int{}
	for i := range needs {
		var batch store.Batch
		if err := c.addCopies(snapshot, &needs[i], nil, &batch); err != nil {
			return nil, err
		}
		if len(batch.Replies) > 0 {
			counts[needs[i].Group.Key()] = min(len(batch.Replies), needs[i].Lacking())
		}
	}
	return counts, nil
}

func carriedNotes(counts map[store.Key]int) []string {
	replies := 0
	for _, n := range counts {
		replies += n
	}
	if replies == 0 {
		return nil
	}
	return []string{fmt.Sprintf("keeping %d of the replies that were asked with another max_tokens, since it did not cut them", replies)}
}

// carry stores the copies for the needs that it has not seen before, and reports whether there were any.
func (r *Run) carry(snapshot *corpus.Snapshot, needs []corpus.Need) (carried bool, _ error) {
	const repliesInACommit = 2000
	var embedders []string
	if !r.plan.options.EmbedAgain { // else the stored vectors may be about to go
		embedders = r.plan.study.AllEmbedders()
	}
	var batch store.Batch
	for i := range needs {
		key := needs[i].Group.Key()
		if needs[i].Lacking() > 0 && !r.offeredCopies[key] {
			r.offeredCopies[key] = true
			if err := r.plan.carrier.addCopies(snapshot, &needs[i], embedders, &batch); err != nil {
				return false, err
			}
		}
		last := i == len(needs)-1
		if len(batch.Replies) >= repliesInACommit || last && len(batch.Replies) > 0 {
			if err := r.plan.store.Commit(&batch); err != nil {
				return false, err
			}
			batch, carried = store.Batch{}, true
		}
	}
	return carried, nil
}
