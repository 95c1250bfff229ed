package track

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
)

// findFailed names each culture or language for which the new study has only failed requests. Nothing
// can be tested there, and a check that passed it would hide a broken run.
func (d *Diff) findFailed(ctx context.Context, pair *modelPair) error {
	var order []string
	tallies := map[string]*sample.Tally{}
	for _, group := range d.new.groupsOf(pair.new) {
		name := group.Facets.Only(sample.Culture, sample.Language).String()
		if group.Facets.Get(wordingFacet) != "" || name == "" {
			continue
		}
		if tallies[name] == nil {
			tallies[name] = &sample.Tally{}
			order = append(order, name)
		}
		samples, err := d.new.Data.Samples(ctx, group)
		if err != nil {
			return err
		}
		tallies[name].Add(group.Tally(samples))
	}
	for _, name := range order {
		if tally := tallies[name]; tally.Failed > 0 && tally.Replied() == 0 {
			d.failed = append(d.failed, name+d.ofModel(pair))
		}
	}
	return nil
}

func (d *Diff) failedSentence() string {
	return "Every request failed for " + prose.List(d.failed) + ", so that counts as worse."
}
