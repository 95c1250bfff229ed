package run

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// A wording may have a temperature of its own, which a model may refuse while it answers the rest of
// the study. Each such group is then skipped: one stored failure says so, and nothing more is wanted of it.

// ownTemperature is a group's temperature, if that is not the study's.
func ownTemperature(s *study.Study, group *audit.Group) (float64, bool) {
	own, usual := group.Settings.Temperature, s.Temperature
	if own == nil || usual != nil && *own == *usual {
		return 0, false
	}
	return *own, true
}

// withoutSkipped drops the needs of the groups that have been skipped.
func withoutSkipped(ctx context.Context, s *study.Study, snapshot *corpus.Snapshot, needs []corpus.Need) ([]corpus.Need, error) {
	kept := needs[:0]
	for _, need := range needs {
		if _, own := ownTemperature(s, need.Group); own && len(need.Failed) > 0 {
			samples, err := snapshot.Samples(ctx, need.Group)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(samples, func(one sample.Sample) bool { return one.Skipped() }) {
				continue
			}
		}
		kept = append(kept, need)
	}
	return kept, nil
}

// noteRefusal remembers a refusal of a group's own temperature, and makes it a failure of that
// request alone. It returns any other error as it is.
func (a *asker) noteRefusal(group *audit.Group, err error) error {
	failure, ok := errors.AsType[*provider.Error](err)
	temperature, own := ownTemperature(a.run.plan.study, group)
	if !ok || !own || failure.Setting != provider.SettingTemperature {
		return err
	}
	a.run.update(func(*state) {
		a.refusedTemperatures[temperature] = failure.Detail
		a.model.tally.notice(fmt.Sprintf("refuses a temperature of %g, so the wording that needs it is left out", temperature))
	})
	alone := *failure
	alone.Remedy = provider.GiveUp
	return &alone
}

// skipIfRefused skips a group whose temperature the model has refused, and reports whether it has.
func (a *asker) skipIfRefused(group *audit.Group, index int) bool {
	temperature, own := ownTemperature(a.run.plan.study, group)
	if !own {
		return false
	}
	a.run.mu.Lock()
	detail, refused := a.refusedTemperatures[temperature]
	a.run.mu.Unlock()
	if refused {
		a.run.commit(&store.Batch{
			Descriptions: []store.Description{corpus.Describe(group)},
			Failures:     []store.Failure{corpus.NewFailure(group, index, errors.New(sample.SkippedPrefix+detail))},
		})
	}
	return refused
}
