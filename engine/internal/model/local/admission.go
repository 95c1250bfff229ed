package local

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/model/local/transformer"
)

const (
	// batchWalkers is how many replies are written at once. Arithmetic, not memory, then sets the pace.
	batchWalkers = 72
	// A batch of fewer than fairWalkers is slow enough to give up prompts that will be needed again.
	fairWalkers = 24
	// hurriedWalkers keeps the steps short while someone waits for first replies, up to mostHurried of them.
	hurriedWalkers, mostHurried = 8, 24
	// Samples of a prompt start together if their indexes are nearer than this, so no prompt gets far ahead.
	togetherIndexes = 4
	// usualReply is the tokens that a reply is given room for when it starts, if it may have up to shortReply.
	usualReply, shortReply = 16, 96
	// memoryValues bounds the entries of all keys and values: 460 MB in 16 bits, and twice that in 32.
	memoryValues = 230_000_000
)

// load sums up the running branches.
type load struct {
	walkers int
	// promised is the pages that they can be expected to take yet.
	promised int
	hurried  bool
}

func (l *load) add(b *branch, known int) {
	l.promised += pagesFor(len(b.tokens) - known - 1)
	for _, t := range b.tasks {
		l.walkers++
		// Without room for most of a long reply, too many would start, and be paused and computed again.
		expected := max(min(t.steps, usualReply), (t.steps-shortReply)*3/4)
		l.promised += pagesFor(max(0, expected-b.written()))
		l.hurried = l.hurried || t.urgent
	}
}

func pagesFor(tokens int) int { return (tokens + transformer.PageTokens - 1) / transformer.PageTokens }

// admit starts a paused branch or else the next waiting tasks, if there is room, and reports whether it did.
func (s *scheduler) admit() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.next()
	if b == nil {
		return false
	}
	var l load
	for _, running := range s.running {
		l.add(running, running.sequence.Len())
	}
	hurried := l.hurried && s.firsts <= mostHurried
	if hurried && !b.tasks[0].urgent && l.walkers >= hurriedWalkers {
		return false
	}
	if l.walkers > 0 && l.walkers+len(b.tasks) > batchWalkers {
		return false
	}
	// Holding the known tokens keeps them while room is made.
	b.sequence = s.prefixes.resume(b.tokens)
	others := l.walkers
	l.add(b, b.sequence.Len())
	if !s.free(l.promised, others < fairWalkers) && others > 0 {
		s.decoder.Release(b.sequence)
		return false
	}
	if len(s.paused) > 0 {
		s.paused = s.paused[:len(s.paused)-1]
	}
	s.waiting = slices.DeleteFunc(s.waiting, func(t *task) bool { return slices.Contains(b.tasks, t) })
	s.running = append(s.running, s.skipKnown(b)...)
	return true
}

// next returns the branch that has waited longest, unless there are urgent tasks.
func (s *scheduler) next() *branch {
	if len(s.paused) > 0 {
		return s.paused[len(s.paused)-1]
	}
	if len(s.waiting) == 0 {
		return nil
	}
	first := s.waiting[max(0, slices.IndexFunc(s.waiting, func(t *task) bool { return t.urgent }))]
	b := &branch{tokens: first.prompt, chance: 1}
	for _, t := range s.waiting {
		near := t.index < first.index+togetherIndexes && t.urgent == first.urgent
		if near && len(b.tasks) < batchWalkers/2 && slices.Equal(t.prompt, b.tokens) {
			b.tasks = append(b.tasks, t)
		}
	}
	return b
}

// free forgets prefixes until so many pages are to spare, and reports whether they are. First go those
// of prompts that no task waits for, then openings, and only in need the rest. The caller holds mu.
func (s *scheduler) free(pages int, need bool) bool {
	stale := func(p *prefix) bool {
		return !slices.ContainsFunc(s.waiting, func(t *task) bool { return slices.Equal(t.prompt, p.tokens[:p.promptLength]) })
	}
	opening := func(p *prefix) bool { return len(p.tokens) > p.promptLength }
	for _, kind := range []func(*prefix) bool{stale, opening, func(*prefix) bool { return need }} {
		// Forgetting what a running branch holds too would free nothing.
		worthwhile := func(p *prefix) bool { return (p.sequence.HoldsAlone() || need) && kind(p) }
		for dropped := true; dropped && s.decoder.PagesInUse()+pages > s.mostPages; {
			dropped = s.prefixes.drop(worthwhile)
		}
	}
	return s.decoder.PagesInUse()+pages <= s.mostPages
}

// keepWithinMemory pauses the branches with the least written until the rest fit. Their tokens are
// computed again later, to the same bits.
func (s *scheduler) keepWithinMemory() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for !s.free(0, len(s.running) <= fairWalkers) && len(s.running) > 1 {
		b := slices.MinFunc(s.running, func(a, b *branch) int { return a.written() - b.written() })
		s.decoder.Release(b.sequence)
		s.running = slices.DeleteFunc(s.running, func(other *branch) bool { return other == b })
		s.paused = append(s.paused, b)
	}
}
