package run

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/store"
)

// askAll gives each idle model a pass over what it lacks, and plans again whenever one ends.
func (r *Run) askAll() error {
	askers := map[*Model]*asker{}
	idle := make(chan *asker)
	busy := 0
	defer func() {
		for range busy {
			<-idle
		}
		for _, a := range askers {
			a.close()
		}
	}()
	for {
		byModel, err := r.replan()
		if err != nil {
			r.stopAsking()
			return err
		}
		for m, needs := range byModel {
			if askers[m] == nil {
				askers[m] = newAsker(r, m)
			}
			a := askers[m]
			queue, err := a.take(needs)
			if err != nil {
				r.stopAsking()
				return err
			}
			if len(queue) == 0 {
				continue
			}
			a.busy = true
			busy++
			go func() {
				r.guard(func() { a.pass(queue) })
				idle <- a
			}()
		}
		if busy == 0 {
			return nil
		}
		finished := <-idle
		finished.busy = false
		busy--
	}
}

// replan gives each model's needs as they are now, after any replies have been carried over.
func (r *Run) replan() (map[*Model][]*corpus.Need, error) {
	// A last count is wanted even after Cancel, to say how far the run got.
	snapshot, needs, err := r.plan.needs(context.WithoutCancel(r.alive))
	if err != nil {
		return nil, err
	}
	if err := r.recordPlan(snapshot); err != nil {
		return nil, err
	}
	carried, err := r.carry(snapshot, needs)
	if err != nil {
		return nil, err
	}
	if carried {
		return r.replan()
	}
	byModel := map[*Model][]*corpus.Need{}
	r.update(func(s *state) {
		s.later = snapshot.Later()
		for i, need := range needs {
			m := r.plan.generator(need.Group.Model)
			byModel[m] = append(byModel[m], &needs[i])
			s.severalPerReply = s.severalPerReply || need.Group.PerReply > 1
		}
	})
	return byModel, nil
}

// recordPlan stores the groups that a stage has added, before any of them is asked.
func (r *Run) recordPlan(snapshot *corpus.Snapshot) error {
	added, err := snapshot.Record()
	if err != nil {
		return err
	}
	if len(added) > 0 {
		r.commit(&store.Batch{Plans: added})
	}
	return nil
}
