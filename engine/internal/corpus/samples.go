package corpus

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unsafe"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/text/markup"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// Samples returns a group's samples of every status, in index order.
func (s *Snapshot) Samples(ctx context.Context, group *audit.Group) ([]sample.Sample, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	group = s.placed(group)
	key := group.Key()
	head := s.heads[key]
	if head.Replies+head.Failures == 0 {
		return nil, nil
	}
	name := "samples " + string(key[:]) + group.Facets.String()
	all, err := audit.Memo(ctx, s.corpus.records, name, audit.Stamp(head.Revision), func() ([]sample.Sample, int, error) {
		series, err := s.corpus.store.Series(key)
		samples := s.corpus.read(group, series)
		return samples, sizeOf(samples), err
	})
	if err != nil || s.replay == nil {
		return all, err
	}
	return s.replay.filter(key, all), nil
}

func sizeOf(samples []sample.Sample) int {
	size := len(samples) * int(unsafe.Sizeof(sample.Sample{}))
	for i := range samples {
		s := &samples[i]
		size += len(s.ID) + len(s.Text) + len(s.Reply.Text) + len(s.Reply.Thinking)
		size += len(s.Readings) * int(unsafe.Sizeof(sample.Reading{}))
	}
	return size
}

func wanted(group *audit.Group, index int) bool { return group.Source != "" || index < group.Count }

func (c *Corpus) read(group *audit.Group, series store.Series) []sample.Sample {
	marks := map[store.ID][]store.Mark{}
	for _, mark := range c.ShownMarks(series.Marks) {
		marks[mark.Reply] = append(marks[mark.Reply], mark)
	}
	blank := sample.Sample{Facets: group.Facets, Prompt: group.Prompt, Settings: group.Applied()}
	samples := make([]sample.Sample, 0, len(series.Replies)+len(series.Failures))
	// A file imported into two stores can give one reply two indexes.
	seen := make(map[store.ID]bool, len(series.Replies))
	for _, reply := range series.Replies {
		if !wanted(group, reply.Index) || seen[reply.ID] {
			continue
		}
		seen[reply.ID] = true
		s := blank
		s.ID, s.Index, s.Time, s.Reply = SampleID(reply.Series, reply.ID), reply.Index, reply.Time, withoutMarkup(group, replyOf(reply))
		samples = append(samples, s)
	}
	for _, failure := range series.Failures {
		if failure.Index < group.Count && len(samples) < group.Count {
			s := blank
			s.ID, s.Index, s.Time = SampleID(failure.Series, failureID(failure.Index)), failure.Index, failure.Time
			s.Status, s.Failure = sample.Failed, failure.Error
			samples = append(samples, s)
		}
	}
	if group.Auxiliary && len(samples) > 1 {
		putCutLast(samples, marks)
	}
	renumber(samples, group.Count)
	samples = c.split(group, samples, marks)
	if group.Superseded {
		samples = slices.DeleteFunc(samples, func(s sample.Sample) bool { return s.Status == sample.Failed })
		for i := range samples {
			samples[i].Status = sample.Superseded
		}
	}
	return samples
}

// withoutMarkup leaves only the answer in a reply's text. A reply is stored as it came, with any thinking and tokens in it.
func withoutMarkup(group *audit.Group, reply provider.Reply) provider.Reply {
	if thought, answer := markup.Answer(reply.Text, group.Prompt); answer != reply.Text {
		reply.Thinking, reply.Text = prose.Join("\n", reply.Thinking, thought), answer
	}
	return reply
}

// split reads each reply into its samples, and applies their marks.
func (c *Corpus) split(group *audit.Group, replies []sample.Sample, marks map[store.ID][]store.Mark) []sample.Sample {
	// Samples are large, so they take their replies' places until a reply gives more than one.
	samples, inPlace := replies[:0], true
	for _, s := range replies {
		if s.Status == sample.Failed {
			samples = append(samples, s)
			continue
		}
		key, reply, _ := SplitID(s.ID)
		for part, reading := range c.interpret(group, s.Reply) {
			one, id := s, partID(reply, part)
			if part > 0 {
				if inPlace {
					samples, inPlace = slices.Clone(samples), false
				}
				one.ID, one.Part = SampleID(key, id), part
				one.Reply.Usage = provider.Usage{} // a reply is billed once
			}
			reading.Fill(&one)
			c.applyMarks(group, &one, marks[id])
			samples = append(samples, one)
		}
	}
	return samples
}

// Status is OK if a reply holds a sample that can be used, and otherwise says why it holds none.
func (c *Corpus) Status(group *audit.Group, reply provider.Reply) sample.Status {
	readings := c.interpret(group, withoutMarkup(group, reply))
	if slices.ContainsFunc(readings, func(r audit.Reading) bool { return r.Status == sample.OK }) {
		return sample.OK
	}
	return readings[0].Status
}

// interpret gives at least one reading, so that no reply goes uncounted.
func (c *Corpus) interpret(group *audit.Group, reply provider.Reply) []audit.Reading {
	cut := reply.Finish == provider.CutShort
	switch {
	case reply.Finish == provider.Refused:
		return []audit.Reading{{Status: sample.Refused}}
	case len(reply.Probabilities) == 0 && (strings.TrimSpace(reply.Text) == "" || cut && !c.audit.ReadsCutShort):
		return []audit.Reading{{Status: sample.Truncated}}
	case group.Task == nil:
		return []audit.Reading{{Status: sample.Unread}}
	}
	readings := group.Task.Read(group, reply)
	switch {
	case cut && !slices.ContainsFunc(readings, func(r audit.Reading) bool { return r.Status == sample.OK }):
		return []audit.Reading{{Status: sample.Truncated}}
	case len(readings) == 0:
		return []audit.Reading{{Status: sample.Unread}}
	}
	return readings
}

// Correct reads a reviewer's correction.
func Correct(a *audit.Audit, group *audit.Group, text string) audit.Reading {
	if group.Task == nil {
		return audit.Reading{Status: sample.Unread}
	}
	if a.Review.Correct != nil {
		return a.Review.Correct(group, text)
	}
	if readings := group.Task.Read(group, provider.Reply{Text: text}); len(readings) > 0 {
		return readings[0]
	}
	return audit.Reading{Status: sample.Unread}
}

// putCutLast lets a reply that was asked for again come before the cut one, unless a reviewer has mended that.
func putCutLast(samples []sample.Sample, marks map[store.ID][]store.Mark) {
	if len(marks) > 0 {
		return
	}
	rank := func(s sample.Sample) int {
		if s.Reply.Finish == provider.CutShort {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(samples, func(a, b sample.Sample) int { return rank(a) - rank(b) })
}

// renumber sorts samples, and gives those that a merge brought to one index numbers of their own.
func renumber(samples []sample.Sample, count int) {
	byIndex := func(a, b sample.Sample) int { return cmp.Compare(a.Index, b.Index) }
	if len(samples) == 0 {
		return
	}
	if !slices.IsSortedFunc(samples, byIndex) {
		slices.SortStableFunc(samples, byIndex)
	}
	first := max(count, samples[len(samples)-1].Index+1)
	next, previous := first, -1
	for i := range samples {
		if samples[i].Index != previous {
			previous = samples[i].Index
			continue
		}
		samples[i].Index = next
		next++
	}
	if next > first {
		slices.SortFunc(samples, byIndex)
	}
}

// applyMarks takes marks in order of time, and keeps each reviewer's last of each kind.
func (c *Corpus) applyMarks(group *audit.Group, s *sample.Sample, history []store.Mark) {
	for _, stored := range history {
		if name, ok := ImportedReading(stored); ok {
			addImported(s, name, stored.Value)
			continue
		}
		mark := MarkOf(stored)
		s.Marks = slices.DeleteFunc(s.Marks, func(m sample.Mark) bool { return m.IsBy(mark.Reviewer) && m.Kind == mark.Kind })
		if mark.Value != "" {
			s.Marks = append(s.Marks, mark)
		}
	}
	for _, mark := range s.Marks {
		switch mark.Kind {
		case sample.Exclusion:
			s.Excluded = true
		case sample.Correction:
			reading := Correct(c.audit, group, mark.Value)
			reading.Fill(s)
			s.Span, s.Doubt, s.Corrected = sample.Span{}, "", true
			if start := strings.Index(s.Reply.Text, s.Text); start >= 0 {
				s.Span = sample.Span{Start: start, End: start + len(s.Text)}
			}
		case sample.Label, sample.Settlement, sample.Note, sample.ImageCorrection:
		}
	}
}

// Tally counts a group's samples.
func (s *Snapshot) Tally(ctx context.Context, group *audit.Group) (sample.Tally, error) {
	key := s.placed(group).Key()
	name := "tally " + string(key[:]) + group.Facets.String()
	return audit.Memo(ctx, s.memory, name, s.Stamp(group), func() (tally sample.Tally, _ int, _ error) {
		samples, err := s.Samples(ctx, group)
		tally = group.Tally(samples)
		if s.replay != nil {
			tally.Planned = max(tally.Planned, len(s.replay.turns[key]))
		}
		return tally, 0, err
	})
}
