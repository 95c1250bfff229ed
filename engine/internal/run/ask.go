package run

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/run/dispatch"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/store"
)

// asker asks one model, in passes over what it lacks.
type asker struct {
	connection
	// busy belongs to askAll, which leaves the worker alone during a pass.
	busy bool
	// refused holds the samples that this run will not ask for again. It and the fields below are
	// guarded by the run's lock during a pass.
	refused map[slot]bool
	// unlucky holds the samples whose attempts ran out in this pass.
	unlucky  []slot
	answered bool
}

type slot struct {
	series store.Key
	index  int
}

// record stores the groups that a stage has added, before any of them is asked.
func (r *Run) record(snapshot *corpus.Snapshot) error {
	added, err := snapshot.Record()
	if len(added) > 0 && err == nil {
		r.commit(&store.Batch{Plans: added})
	}
	return err
}

// askAll gives each idle model a pass over what it lacks, and plans again whenever one ends.
func (r *Run) askAll() error {
	workers := map[*Model]*asker{}
	idle, busy := make(chan *asker), 0
	defer func() {
		for ; busy > 0; busy-- {
			<-idle
		}
		for _, w := range workers {
			w.close()
		}
	}()
	for {
		// A last count is wanted even after Cancel, to say how far the run got.
		snapshot, needs, err := r.plan.needs(context.WithoutCancel(r.alive))
		if err == nil {
			err = r.record(snapshot)
		}
		if err != nil {
			r.stopAsking()
			return err
		}
		byModel := map[*Model][]corpus.Need{}
		r.update(func(s *state) {
			s.later = snapshot.Later()
			for _, need := range needs {
				m := r.plan.generator(need.Group.Model)
				byModel[m] = append(byModel[m], need)
			}
		})
		for m, needs := range byModel {
			if workers[m] == nil {
				workers[m] = &asker{connection: connection{run: r, model: m, open: r.asking}, refused: map[slot]bool{}}
			}
			w := workers[m]
			if queue := w.take(needs); len(queue) > 0 {
				w.busy, busy = true, busy+1
				go func() {
					r.guard(func() { w.pass(queue) })
					idle <- w
				}()
			}
		}
		if busy == 0 {
			return nil
		}
		(<-idle).busy = false
		busy--
	}
}

// take counts the model's needs. If it can start a pass, it returns them with just the indexes to
// ask for in Missing.
func (w *asker) take(needs []corpus.Need) (queue []corpus.Need) {
	var done, total, failed, wanted int
	for _, need := range needs {
		done, total, failed = done+need.Replied, total+need.Group.Count, failed+len(need.Failed)
		if w.busy {
			continue
		}
		wanted += len(w.run.plan.toAsk(need))
		need.Missing = slices.DeleteFunc(slices.Clone(w.run.plan.toAsk(need)), func(index int) bool {
			return w.refused[slot{need.Group.Key(), index}]
		})
		if len(need.Missing) > 0 && !w.closed() {
			queue = append(queue, need)
		}
	}
	w.run.update(func(*state) {
		tally := &w.model.tally
		if tally.Total = total; !w.busy {
			tally.Done, tally.Failed, tally.wanted = done, failed, wanted
		}
	})
	return queue
}

// pass asks once, with retries, for each sample in the queue.
func (w *asker) pass(queue []corpus.Need) {
	if w.lane == nil {
		w.recallServed(queue)
	}
	if !w.ready(w.model.tally.Done > 0) {
		return
	}
	prompts := make([]string, len(queue))
	for i, need := range queue {
		prompts[i] = need.Group.Settings.System + need.Group.Prompt
	}
	w.unlucky, w.answered = nil, false
	for need, index := range evenly(queue, w.pool.Stride(prompts)) {
		_, failedBefore := slices.BinarySearch(need.Failed, index)
		if !w.submit(w.job(need.Group, index, failedBefore)) {
			break
		}
	}
	w.lane.Wait()
	// While other samples are answered, those that ran out of attempts may only have had bad luck.
	if !w.answered {
		for _, slot := range w.unlucky {
			w.refused[slot] = true
		}
	}
}

// evenly goes round the groups, taking the next stride of indexes from each, so that a run that is
// stopped is a smaller whole study. A group that is ahead waits for the others.
func evenly(queue []corpus.Need, stride int) iter.Seq2[corpus.Need, int] {
	return func(yield func(corpus.Need, int) bool) {
		for below := stride; len(queue) > 0; below += stride {
			for i := range queue {
				for need := &queue[i]; len(need.Missing) > 0 && need.Missing[0] < below; need.Missing = need.Missing[1:] {
					if !yield(*need, need.Missing[0]) {
						return
					}
				}
			}
			queue = slices.DeleteFunc(queue, func(need corpus.Need) bool { return len(need.Missing) == 0 })
		}
	}
}

func (w *asker) job(group *audit.Group, index int, failedBefore bool) dispatch.Job {
	request := provider.Request{Prompt: group.Prompt, Settings: group.Settings, Index: index}
	size := dispatch.Size{InputBytes: len(group.Prompt) + len(group.Settings.System), MaxOutput: group.Settings.MaxTokens}
	var reply provider.Reply
	return dispatch.Job{
		Size: size,
		Call: func(ctx context.Context, server int) (_ provider.Usage, err error) {
			if reply, err = w.pool.Generators[server].Generate(ctx, request); err != nil {
				return provider.Usage{}, err
			}
			usage, guessed := billed(reply.Usage, size.InputBytes, len(reply.Text)+len(reply.Thinking))
			w.run.update(func(*state) { w.model.tally.bill(usage, guessed) })
			return usage, nil
		},
		Done: func(err error) {
			if err == nil {
				w.keep(group, index, reply, failedBefore)
			} else if failure, ok := errors.AsType[*provider.Error](err); ok {
				w.giveUp(group, index, failure, failedBefore)
			}
		},
	}
}

// keep commits a reply, and only then counts it.
func (w *asker) keep(group *audit.Group, index int, reply provider.Reply, failedBefore bool) {
	batch := store.Batch{Descriptions: []store.Description{corpus.Describe(group)}, Replies: []store.Reply{corpus.NewReply(group, index, reply)}}
	if !w.run.commit(&batch) {
		return
	}
	w.run.update(func(s *state) {
		w.answered = true
		tally := &w.model.tally
		tally.advance(s, 1)
		tally.serve(reply.Served)
		if failedBefore {
			tally.Failed--
		}
	})
	for _, listener := range w.run.listeners {
		nudge(listener)
	}
}

func (w *asker) giveUp(group *audit.Group, index int, failure *provider.Error, failedBefore bool) {
	batch := store.Batch{Descriptions: []store.Description{corpus.Describe(group)}, Failures: []store.Failure{corpus.NewFailure(group, index, failure)}}
	if !w.run.commit(&batch) {
		return
	}
	w.run.update(func(*state) {
		if at := (slot{group.Key(), index}); failure.Remedy == provider.GiveUp {
			w.refused[at] = true
		} else {
			w.unlucky = append(w.unlucky, at)
		}
		if w.model.tally.lastFailure = failure; !failedBefore {
			w.model.tally.Failed++
		}
	})
}

// recallServed learns which versions of the model answered earlier runs. Cells fill evenly, so one
// prompt's replies span them all.
func (w *asker) recallServed(queue []corpus.Need) {
	fullest := slices.MaxFunc(queue, func(a, b corpus.Need) int { return a.Replied - b.Replied })
	series, err := w.run.plan.store.Series(fullest.Group.Key())
	w.run.abandon(err)
	w.run.update(func(*state) {
		for _, reply := range series.Replies {
			if reply.Index < fullest.Group.Count {
				w.model.tally.serve(reply.Served)
			}
		}
	})
}
