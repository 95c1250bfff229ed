package document

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
)

// mostClickable keeps an HTML report to a size that a browser opens.
const mostClickable = 20_000

// clickable gives the samples that a page holds. Of a larger study it takes an even share of each
// group, and then those that the claims count, as far as there is room for them.
func clickable(ctx context.Context, v *views.View, claims []figure.Finding) (some []sample.Sample, _ error) {
	state := v.State()
	groups := someGroups(state)
	for i, group := range groups {
		samples, err := state.Data.Read(ctx, group)
		if err != nil {
			return nil, err
		}
		if state.Data.Replies() > mostClickable {
			room := mostClickable - len(some)
			samples = samples[:min(max(1, room/(len(groups)-i)), len(samples), room)]
		}
		some = append(some, samples...)
	}
	if state.Data.Replies() <= mostClickable {
		return some, nil
	}
	return withCounted(ctx, v, some, claims)
}

// someGroups makes a seeded choice of the groups, if they are too many. A judge's replies are no samples.
func someGroups(state *views.State) (groups []*audit.Group) {
	all := slices.DeleteFunc(slices.Clone(state.Data.Groups()), (*audit.Group).IsJudging)
	if len(all) <= mostClickable {
		return all
	}
	chosen := rand.New(rand.NewPCG(state.Study.Seed, 0)).Perm(len(all))[:mostClickable]
	for _, i := range slices.Sorted(slices.Values(chosen)) {
		groups = append(groups, all[i])
	}
	return groups
}

func withCounted(ctx context.Context, v *views.View, some []sample.Sample, claims []figure.Finding) ([]sample.Sample, error) {
	room := mostClickable / 4
	held := map[sample.ID]bool{}
	for i := range some {
		held[some[i].ID] = true
	}
	for _, claim := range claims {
		if claim.Count == 0 || claim.Count > room {
			continue
		}
		hits, err := v.Search(ctx, views.Query{Where: claim.Where, IDs: claim.IDs, Limit: claim.Count})
		if err != nil {
			return nil, err
		}
		for _, hit := range hits.Page {
			if !held[hit.ID] {
				some, held[hit.ID] = append(some, hit.Sample), true
				room--
			}
		}
	}
	return some, nil
}
