// Package rate estimates how often a model's samples earn a label, from people, a judge, or both.
package rate

import (
	"github.com/troposcope/troposcope/engine/sample"
)

// Cell is the labels of the samples that count in one group. It keeps no text.
type Cell struct {
	samples, replies int
	// judged lists the samples that the judge gave each label.
	judged map[string][]sample.ID
	units  []unit
}

// unit is a sample that people have labelled.
type unit struct {
	id    sample.ID
	reply int
	// basis is the best among its labels'.
	basis sample.Basis
	// blind and open are its reviewers' labels, and settled any that decides between them.
	blind, open     []string
	settled, judged string
	reviewers       []string
}

// Drawn gives the labels of a sample that was drawn at random and labelled blind, or the one that
// settles them. For any other sample it gives none.
func Drawn(s *sample.Sample) []string {
	if u := unitOf(s); u.basis.Covers(sample.DrawnInCell) {
		return u.verdict()
	}
	return nil
}

// NewCell counts a group's labels. Judged gives the judge's label of a text, if it has one.
func NewCell(samples []sample.Sample, judged map[string]string) *Cell {
	c, last := &Cell{judged: map[string][]sample.ID{}}, -1
	for i := range samples {
		s := &samples[i]
		if !s.Counts() {
			continue
		}
		c.samples++
		if s.Index != last {
			c.replies++
			last = s.Index
		}
		u := unitOf(s)
		if u.judged = judged[s.Text]; u.judged != "" {
			c.judged[u.judged] = append(c.judged[u.judged], s.ID)
		}
		if len(u.verdict()) > 0 {
			c.units = append(c.units, u)
		}
	}
	return c
}

func unitOf(s *sample.Sample) unit {
	u := unit{id: s.ID, reply: s.Index, settled: s.Settled().Value}
	for _, mark := range s.Marks {
		switch {
		case mark.Kind != sample.Label:
			continue
		case mark.Basis == sample.Open:
			u.open = append(u.open, mark.Value)
		default:
			u.blind, u.reviewers = append(u.blind, mark.Value), append(u.reviewers, mark.Reviewer)
		}
		if mark.Basis.Covers(u.basis) {
			u.basis = mark.Basis
		}
	}
	return u
}

// verdict is the sample's labels once any disagreement is settled. Blind ones come first, and a
// settlement overrules none that agree.
func (u *unit) verdict() []string {
	labels := u.blind
	if len(labels) == 0 {
		labels = u.open
	}
	if u.settled != "" && (len(labels) == 0 || shareOf(labels, labels[0]) < 1) {
		return []string{u.settled}
	}
	return labels
}

// shareOf splits a sample evenly among its labels.
func shareOf(labels []string, label string) (share float64) {
	for _, given := range labels {
		if given == label {
			share++
		}
	}
	return share / float64(len(labels))
}

// Size is roughly the bytes that the cell takes.
func (c *Cell) Size() int { return 16*c.samples + 200*len(c.units) }
