package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// asker asks one model, in passes over what it lacks.
type asker struct {
	connection
	// busy is set during a pass. Only askAll uses it.
	busy bool

	// During a pass, the rest are guarded by the run's lock.

	// stored counts each series' replies that are known to be in the store.
	stored map[store.Key]int
	// mayRetry holds the replies that a pass gave up, each with whether it gets one more pass.
	mayRetry map[slot]bool
	// refusedTemperatures holds the server's words for each wording's temperature that it has refused.
	refusedTemperatures map[float64]string
	// answered is set by a reply in this pass, and usable by a usable one at any time.
	answered, usable bool
}

// slot is the place of one reply.
type slot struct {
	series store.Key
	index  int
}

// cursor is the next index that a pass asks a group for.
type cursor struct {
	*corpus.Need
	index int
}

func newAsker(r *Run, m *Model) *asker {
	return &asker{
		connection:          connection{run: r, model: m, open: r.asking},
		stored:              map[store.Key]int{},
		mayRetry:            map[slot]bool{},
		refusedTemperatures: map[float64]string{},
		usable:              m.past.usable,
	}
}

// seek moves a cursor to the first index from there on that the run asks for, if there is one.
func (a *asker) seek(c *cursor, from int) bool {
	for {
		index, ok := a.nextWanted(c.Need, from)
		if !ok {
			return false
		}
		if retry, failed := a.mayRetry[slot{c.Group.Key(), index}]; retry || !failed {
			c.index = index
			return true
		}
		from = index + 1
	}
}

func (a *asker) nextWanted(need *corpus.Need, from int) (int, bool) {
	if !a.run.plan.options.OnlyFailed {
		return need.Next(from)
	}
	i, _ := slices.BinarySearch(need.Failed, from)
	if i == len(need.Failed) {
		return 0, false
	}
	return need.Failed[i], true
}

// take counts the model's needs, and returns those to ask for if it can start a pass.
func (a *asker) take(needs []*corpus.Need) (queue []cursor, _ error) {
	var done, total, failed, wanted int
	for _, need := range needs {
		done += need.Replied
		total += need.Group.Count
		failed += len(need.Failed)
		if a.busy {
			continue
		}
		key := need.Group.Key()
		if need.Limit == 0 && need.Replied < min(a.stored[key], need.Group.Count) {
			return nil, a.run.lost("replies")
		}
		if need.Replied > 0 {
			a.stored[key] = need.Replied
		}
		toAsk := a.run.plan.toAsk(need)
		wanted += toAsk
		c := cursor{Need: need}
		if toAsk > 0 && !a.closed() && a.seek(&c, 0) {
			queue = append(queue, c)
		}
	}
	a.run.update(func(*state) {
		tally := &a.model.tally
		tally.Total = total
		if !a.busy {
			tally.Done, tally.Failed, tally.wanted = done, failed, wanted
		}
	})
	return queue, nil
}

// pass asks once, with retries, for each reply in the queue. It goes round the groups, and one that is
// ahead waits for the others, so that a run that is stopped is a smaller whole study.
func (a *asker) pass(queue []cursor) {
	if !a.ready() {
		return
	}
	prompts := make([]string, len(queue))
	for i, need := range queue {
		prompts[i] = need.Group.Settings.System + need.Group.Prompt
	}
	stride := a.pool.Stride(prompts)
	// The first replies decide whether the run goes on, so they must not all be on one subject.
	spread(queue, dispatch.MostWastedOnTrial)
	a.answered = false
	for len(queue) > 0 && !a.closed() {
		lowest := slices.MinFunc(queue, func(x, y cursor) int { return x.index - y.index }).index
		queue = a.askBelow(queue, lowest-lowest%stride+stride)
	}
	a.lane.Wait()
	// Replies that ran out of attempts may only have had bad luck, unless no others came either.
	for at := range a.mayRetry {
		a.mayRetry[at] = a.mayRetry[at] && a.answered
	}
}

// askBelow asks each group for its replies below an index, and returns the groups that want more.
func (a *asker) askBelow(queue []cursor, end int) []cursor {
	unfinished := queue[:0]
	for _, c := range queue {
		more := true
		for more && c.index < end {
			more = a.askNext(&c)
		}
		if more {
			unfinished = append(unfinished, c)
		}
	}
	return unfinished
}

var errPlanGrew = errors.New("the study now wants more replies than this run set out to buy; see them with --dry-run, and run it again")

// askNext starts the request at a cursor and moves it on. It reports whether the group has more to ask for.
func (a *asker) askNext(c *cursor) bool {
	index := c.index
	if a.skipIfRefused(c.Group, index) {
		return false
	}
	_, failedBefore := slices.BinarySearch(c.Failed, index)
	a.run.mu.Lock()
	if _, secondPass := a.mayRetry[slot{c.Group.Key(), index}]; !secondPass {
		a.run.state.allowed--
		if a.run.state.allowed < 0 {
			a.lane.Close(errPlanGrew)
		}
	}
	more := a.seek(c, index+1)
	a.run.mu.Unlock()
	return a.submit(a.job(c.Need, index, failedBefore)) && more
}

func (a *asker) job(need *corpus.Need, index int, failedBefore bool) dispatch.Job {
	group, settings := need.Group, need.Group.Settings
	var reply provider.Reply
	return dispatch.Job{
		Size: dispatch.Size{
			InputBytes: len(group.Prompt) + len(settings.System) + len(settings.Body) + len(settings.Form.Schema()),
			MaxOutput:  cmp.Or(need.Limit, settings.MaxTokens),
			Thinks:     settings.Thinking != "" && settings.Thinking != provider.ThinkingOff,
		},
		Call: func(ctx context.Context, attempt dispatch.Attempt) (_ dispatch.Answer, err error) {
			attempt.MaxOutput = cmp.Or(attempt.MaxOutput, need.Limit)
			if reply, err = a.generate(ctx, group, index, attempt); err != nil {
				return dispatch.Answer{}, a.noteRefusal(group, err)
			}
			return dispatch.Answer{
				Usage:     reply.Usage,
				Bytes:     len(reply.Text) + len(reply.Thinking),
				FullPrice: reply.FullPrice,
				Unusable:  a.whyWasted(group, reply),
			}, nil
		},
		Done: func(err error) {
			if err == nil {
				a.keep(group, index, reply, failedBefore)
				return
			}
			if failure, ok := errors.AsType[*provider.Error](err); ok && !a.skipIfRefused(group, index) {
				a.giveUp(group, index, failure, failedBefore)
			}
		},
	}
}

func (a *asker) generate(ctx context.Context, group *audit.Group, index int, attempt dispatch.Attempt) (provider.Reply, error) {
	request := provider.Request{Prompt: group.Prompt, Settings: group.Applied(), Index: index}
	request.Settings.MaxTokens = cmp.Or(attempt.MaxOutput, group.Settings.MaxTokens)
	reply, err := a.pool.Generators[attempt.Server].Generate(ctx, request)
	if err == nil && attempt.MaxOutput > 0 && reply.Finish == provider.CutShort {
		length := cmp.Or(reply.Usage.Output, len(reply.Text)+len(reply.Thinking))
		if length >= attempt.MaxOutput*9/10 { // servers stop a few tokens short
			reply.Notice = budgetNotice(group)
		}
	}
	return reply, err
}

// whyWasted says why a reply was money wasted, if it was. From a model that gives usable replies too, a
// refusal or an answer that cannot be read is a result.
func (a *asker) whyWasted(group *audit.Group, reply provider.Reply) *provider.Error {
	status := sample.OK
	a.run.guard(func() { status = a.run.plan.corpus.Status(group, reply) }) // a reader's bug must not cost the reply
	why := whyUnusable(status, reply)
	a.run.update(func(*state) {
		a.usable = a.usable || why == nil
		if !a.usable {
			a.model.tally.unusable = why
			return
		}
		a.model.tally.unusable = nil
		if status != sample.Truncated {
			why = nil
		}
	})
	return why
}

// keep commits a reply, and only then counts it.
func (a *asker) keep(group *audit.Group, index int, reply provider.Reply, failedBefore bool) {
	batch := store.Batch{
		Descriptions: []store.Description{corpus.Describe(group)},
		Replies:      []store.Reply{corpus.NewReply(group, index, reply)},
	}
	if !a.run.commit(&batch) {
		return
	}
	a.run.update(func(s *state) {
		a.answered = true
		a.stored[group.Key()]++
		tally := &a.model.tally
		tally.advance(s, 1)
		tally.noteServed(reply.Served)
		tally.notice(reply.Notice)
		if reply.Effort != "" {
			tally.notice(fmt.Sprintf("does not take thinking = %q, so it is asked at its %s level",
				group.Settings.Thinking, reply.Effort))
		}
		if reply.FullPrice {
			tally.notice("answered outside the flex tier, at its full price")
		}
		if failedBefore {
			tally.Failed--
		}
	})
	for _, listener := range a.run.listeners {
		notify(listener)
	}
}

func (a *asker) giveUp(group *audit.Group, index int, failure *provider.Error, failedBefore bool) {
	batch := store.Batch{
		Descriptions: []store.Description{corpus.Describe(group)},
		Failures:     []store.Failure{corpus.NewFailure(group, index, failure)},
	}
	if !a.run.commit(&batch) {
		return
	}
	a.run.update(func(*state) {
		at := slot{group.Key(), index}
		_, secondPass := a.mayRetry[at]
		a.mayRetry[at] = !secondPass && failure.Remedy != provider.GiveUp
		a.model.tally.lastFailure = failure
		if !failedBefore {
			a.model.tally.Failed++
		}
	})
}
