package views

import (
	"cmp"
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

// Recent returns up to n of the newest samples, the newest first, to show a run at work. It reads
// only the n prompts whose samples changed last, so it may pass over some.
func Recent(ctx context.Context, v *View, n int) ([]sample.Sample, error) {
	data := v.State().Data
	type change struct {
		revision uint64
		group    *audit.Group
	}
	var changes []change
	for _, group := range data.Groups() {
		if group.IsJudging() || group.IsPeople() {
			continue
		}
		if head := data.Head(group); head.Replies > 0 && data.GroupsOf(group.Key())[0] == group {
			changes = append(changes, change{head.Revision, group})
		}
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(b.revision, a.revision) })
	var recent []sample.Sample
	for _, c := range changes[:min(len(changes), n)] {
		samples, err := data.Samples(ctx, c.group)
		if err != nil {
			return nil, err
		}
		recent = append(recent, samples[max(len(samples)-n, 0):]...)
	}
	slices.SortStableFunc(recent, func(a, b sample.Sample) int { return b.Time.Compare(a.Time) })
	return recent[:min(len(recent), n)], nil
}
