package run

import (
	"context"
	"fmt"
	"time"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// past is what a model's stored replies to a study are like. In a large study it is judged from a part of them.
type past struct {
	read           int
	oldest, newest time.Time
	usable         bool
	// output sums the tokens of the replies that have a count of them, and samples counts what those hold.
	output, samples int
}

// readPast reads each model's stored replies, from prompts spread over the study.
func (p *Plan) readPast(ctx context.Context) error {
	const mostPrompts, enough = 50, 2000
	answered := map[string][]*audit.Group{}
	for _, need := range p.firstNeeds {
		if need.Replied > 0 {
			answered[need.Group.Model] = append(answered[need.Group.Model], need.Group)
		}
	}
	for _, m := range p.generators {
		groups := answered[m.Name]
		spread(groups, mostPrompts)
		for i := 0; i < min(len(groups), mostPrompts) && m.past.read < enough; i++ {
			samples, err := p.first.Samples(ctx, groups[i])
			if err != nil {
				return err
			}
			for j := range samples {
				m.notePast(&samples[j])
			}
		}
		if m.past.usable || m.past.read < m.tally.Done {
			m.tally.unusable = nil
		}
	}
	return nil
}

func (m *Model) notePast(s *sample.Sample) {
	past := &m.past
	if s.Reply.Usage.Output > 0 {
		past.samples++
	}
	past.usable = past.usable || s.Status == sample.OK
	if s.Status == sample.Failed || s.Part > 0 {
		return
	}
	past.read++
	if past.read == 1 || s.Time.Before(past.oldest) {
		past.oldest = s.Time
	}
	if s.Time.After(past.newest) {
		past.newest = s.Time
	}
	past.output += s.Reply.Usage.Output
	m.tally.noteServed(s.Reply.Served)
	if !past.usable {
		m.tally.unusable = whyUnusable(s.Status, s.Reply)
	}
}

// spread brings n items from even steps along the list to its front.
func spread[T any](items []T, n int) {
	for i := 1; i < n && n < len(items); i++ {
		j := i * len(items) / n
		items[i], items[j] = items[j], items[i]
	}
}

// reuseNotes say how many stored replies stand in for new ones, and how old they are.
func (p *Plan) reuseNotes(now time.Time) (notes []string) {
	for _, m := range p.generators {
		if m.past.read == 0 {
			continue
		}
		when := age(m.past.oldest, now)
		if latest := age(m.past.newest, now); latest != when {
			when = "between " + when + " and " + latest
		}
		if m.past.read < m.tally.Done {
			when += fmt.Sprintf(", going by %s of them", plain.Integer(m.past.read))
		}
		notes = append(notes, fmt.Sprintf("reusing %s from %s, asked %s", plain.Count(m.tally.Done, "stored reply"), m.Name, when))
	}
	return notes
}

func age(then, now time.Time) string {
	switch hours := int(now.Sub(then).Hours()); {
	case hours < 1:
		return "less than an hour ago"
	case hours < 48:
		return plain.Count(hours, "hour") + " ago"
	default:
		return plain.Count(hours/24, "day") + " ago (" + formatDay(then) + ")"
	}
}
