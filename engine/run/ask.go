package run

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// asker asks one model, in passes over what it lacks.
type asker struct {
	connection
	// busy belongs to askAll, which leaves the worker alone during a pass.
	busy bool
	// held counts each series' replies that are known to be in the store. It and the fields below are
	// guarded by the run's lock during a pass.
	held map[store.Key]int
	// failed holds the replies that a pass gave up, each with whether it gets one more.
	failed map[slot]bool
	// answered is set by a reply in this pass, and usable by a usable one at any time.
	answered, usable bool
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
		byModel := map[*Model][]*corpus.Need{}
		r.update(func(s *state) {
			s.later = snapshot.Later()
			for i, need := range needs {
				m := r.plan.generator(need.Group.Model)
				byModel[m], s.listing = append(byModel[m], &needs[i]), s.listing || need.Group.PerReply > 1
			}
		})
		for m, needs := range byModel {
			if workers[m] == nil {
				workers[m] = &asker{connection: connection{run: r, model: m, open: r.asking}, held: map[store.Key]int{}, failed: map[slot]bool{}, usable: m.past.usable}
			}
			w := workers[m]
			queue, err := w.take(needs)
			if err != nil {
				r.stopAsking()
				return err
			}
			if len(queue) > 0 {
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

// cursor is the next index that a pass asks a group for.
type cursor struct {
	*corpus.Need
	index int
}

// seek moves a cursor to the first index from there on that the run asks for, if there is one.
func (w *asker) seek(c *cursor, from int) bool {
	for ok := true; ; from = c.index + 1 {
		if !w.run.plan.options.OnlyFailed {
			c.index, ok = c.Next(from)
		} else if i, _ := slices.BinarySearch(c.Failed, from); i < len(c.Failed) {
			c.index = c.Failed[i]
		} else {
			ok = false
		}
		if again, failed := w.failed[slot{c.Group.Key(), c.index}]; !ok || again || !failed {
			return ok
		}
	}
}

// take counts the model's needs, and returns those to ask for if it can start a pass.
func (w *asker) take(needs []*corpus.Need) (queue []cursor, _ error) {
	var done, total, failed, wanted int
	for _, need := range needs {
		done, total, failed = done+need.Replied, total+need.Group.Count, failed+len(need.Failed)
		if w.busy {
			continue
		}
		if key := need.Group.Key(); need.Replied < min(w.held[key], need.Group.Count) {
			return nil, w.run.lost("replies")
		} else if need.Replied > 0 {
			w.held[key] = need.Replied
		}
		toAsk := w.run.plan.toAsk(need)
		wanted += toAsk
		if c := (cursor{Need: need}); toAsk > 0 && !w.closed() && w.seek(&c, 0) {
			queue = append(queue, c)
		}
	}
	w.run.update(func(*state) {
		tally := &w.model.tally
		if tally.Total = total; !w.busy {
			tally.Done, tally.Failed, tally.wanted = done, failed, wanted
		}
	})
	return queue, nil
}

// pass asks once, with retries, for each reply in the queue. It goes round the groups, and one that is
// ahead waits for the others, so that a run that is stopped is a smaller whole study.
func (w *asker) pass(queue []cursor) {
	if !w.ready() {
		return
	}
	prompts := make([]string, len(queue))
	for i, need := range queue {
		prompts[i] = need.Group.Settings.System + need.Group.Prompt
	}
	stride := w.pool.Stride(prompts)
	// The first replies decide whether the run goes on, so they must not all be on one subject.
	spread(queue, dispatch.MostWastedOnTrial)
	w.answered = false
	for len(queue) > 0 && !w.closed() {
		lowest := slices.MinFunc(queue, func(a, b cursor) int { return a.index - b.index }).index
		below, going := lowest-lowest%stride+stride, queue[:0]
		for _, c := range queue {
			more := true
			for more && c.index < below {
				more = w.ask(&c)
			}
			if more {
				going = append(going, c)
			}
		}
		queue = going
	}
	w.lane.Wait()
	// Replies that ran out of attempts may only have had bad luck, unless no others came either.
	for at := range w.failed {
		w.failed[at] = w.failed[at] && w.answered
	}
}

var errOutgrown = errors.New("the study now wants more replies than this run set out to buy; see them with --dry-run, and run it again")

// ask starts the request at a cursor and moves it on. It reports whether the group has more to ask for.
func (w *asker) ask(c *cursor) (more bool) {
	at, group := slot{c.Group.Key(), c.index}, c.Group
	_, failedBefore := slices.BinarySearch(c.Failed, at.index)
	w.run.mu.Lock()
	if _, secondPass := w.failed[at]; !secondPass {
		if w.run.state.allowed--; w.run.state.allowed < 0 {
			w.lane.Close(errOutgrown)
		}
	}
	more = w.seek(c, at.index+1)
	w.run.mu.Unlock()

	var reply provider.Reply
	return w.submit(dispatch.Job{
		Size: dispatch.Size{InputBytes: len(group.Prompt) + len(group.Settings.System) + len(group.Settings.Body), MaxOutput: group.Settings.MaxTokens},
		Call: func(ctx context.Context, attempt dispatch.Attempt) (answer dispatch.Answer, err error) {
			if reply, err = w.generate(ctx, group, at.index, attempt); err == nil {
				answer = dispatch.Answer{Usage: reply.Usage, Bytes: len(reply.Text) + len(reply.Thinking), Unusable: w.judge(group, reply)}
			}
			return answer, err
		},
		Done: func(err error) {
			if err == nil {
				w.keep(group, at.index, reply, failedBefore)
			} else if failure, ok := errors.AsType[*provider.Error](err); ok {
				w.giveUp(group, at.index, failure, failedBefore)
			}
		},
	}) && more
}

// generate fails a reply that a budget's limit has cut, for it is not what the study's settings give.
func (w *asker) generate(ctx context.Context, group *audit.Group, index int, attempt dispatch.Attempt) (provider.Reply, error) {
	request := provider.Request{Prompt: group.Prompt, Settings: group.Settings, Index: index}
	request.Settings.MaxTokens = cmp.Or(attempt.MaxOutput, group.Settings.MaxTokens)
	reply, err := w.pool.Generators[attempt.Server].Generate(ctx, request)
	length := cmp.Or(reply.Usage.Output, len(reply.Text)+len(reply.Thinking))
	if err == nil && attempt.MaxOutput > 0 && reply.Finish == provider.CutShort && length >= attempt.MaxOutput*9/10 {
		err = &provider.Error{
			Remedy: provider.GiveUp, Cause: "cut at the budget's limit", Detail: plain.Count(attempt.MaxOutput, "token"),
			Advice: `set max_tokens or thinking = "low", or raise the budget`, Billing: provider.Billed, Usage: reply.Usage,
		}
	}
	return reply, err
}

// judge says why a reply was money wasted, if it was. From a model that gives usable replies too, a
// refusal or an answer that cannot be read is a result.
func (w *asker) judge(group *audit.Group, reply provider.Reply) (why *provider.Error) {
	status := sample.OK
	w.run.guard(func() { status = w.run.plan.corpus.Status(group, reply) }) // a reader's bug must not cost the reply
	why = whyUnusable(status, reply)
	w.run.update(func(*state) {
		w.usable = w.usable || why == nil
		if w.model.tally.unusable = why; w.usable {
			w.model.tally.unusable = nil
		}
		if w.usable && status != sample.Truncated {
			why = nil
		}
	})
	return why
}

// keep commits a reply, and only then counts it.
func (w *asker) keep(group *audit.Group, index int, reply provider.Reply, failedBefore bool) {
	batch := store.Batch{Descriptions: []store.Description{corpus.Describe(group)}, Replies: []store.Reply{corpus.NewReply(group, index, reply)}}
	if !w.run.commit(&batch) {
		return
	}
	w.run.update(func(s *state) {
		w.answered = true
		w.held[group.Key()]++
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
		at := slot{group.Key(), index}
		_, secondPass := w.failed[at]
		w.failed[at] = !secondPass && failure.Remedy != provider.GiveUp
		if w.model.tally.lastFailure = failure; !failedBefore {
			w.model.tally.Failed++
		}
	})
}
