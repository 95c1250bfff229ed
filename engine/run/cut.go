package run

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// The study's max_tokens is not a judge's or a translator's, so raising it cannot ask again for their
// cut replies. A run of the failures does, and the cut ones stay in the store beside the new.

// hasNoLimitToRaise reports whether only a budget or the server can have cut a group's replies.
func hasNoLimitToRaise(group *audit.Group) bool {
	return group.Auxiliary && group.Count == 1 && group.Settings.MaxTokens == 0
}

func budgetNotice(group *audit.Group) string {
	if hasNoLimitToRaise(group) {
		return "had replies cut at a limit on tokens: they are kept unread, and --retry-failed asks again for them with more room"
	}
	return "had replies cut at the limit that a budget sets: " +
		"they are kept as truncated, and a higher max_tokens asks again for those alone"
}

// reopenCut has a run of the failures ask once more for each such group whose replies were all cut before it began.
func (p *Plan) reopenCut(ctx context.Context, snapshot *corpus.Snapshot, needs []corpus.Need) error {
	first := p.cut == nil
	if first {
		p.cut = map[store.Key]int{}
	}
	for i := range needs {
		need := &needs[i]
		if need.Replied == 0 || !hasNoLimitToRaise(need.Group) {
			continue
		}
		key, stored := need.Group.Key(), snapshot.Head(need.Group).Replies
		if !first && p.cut[key] != stored {
			continue
		}
		replies, err := snapshot.Samples(ctx, need.Group)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(replies, func(s sample.Sample) bool { return s.Counts() || s.Reply.Finish != provider.CutShort }) {
			continue
		}
		limit := dispatch.BudgetLimit
		for _, cut := range replies {
			limit = max(limit, 2*cut.Reply.Usage.Output)
		}
		p.cut[key] = stored
		*need = corpus.Need{Group: need.Group, Failed: []int{0}, Limit: limit}
	}
	return nil
}
