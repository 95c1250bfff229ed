// Package rate estimates how often a model's samples earn a label, from people, a judge, or both.
package rate

import (
	"slices"

	"github.com/troposcope/troposcope/engine/sample"
)

// Cell is the labels of the samples that count in one group. It keeps no text.
type Cell struct {
	samples, replies int
	// judged counts the judge's labels.
	judged map[string]int
	units  []unit
}

// unit is a sample that people have labelled.
type unit struct {
	reply int
	// basis is the best among its labels'.
	basis sample.Basis
	// blind and open are its reviewers' labels, and settled any that decides between them.
	blind, open     []string
	settled, judged string
	reviewers       []string
}

var bases = []sample.Basis{sample.Open, sample.Blind, sample.DrawnInCell, sample.Drawn}

// NewCell counts a group's labels. Judged gives the judge's label of a text, if it has one.
func NewCell(samples []sample.Sample, judged map[string]string) *Cell {
	c, last := &Cell{judged: map[string]int{}}, -1
	for i := range samples {
		s := &samples[i]
		if !s.Counts() {
			continue
		}
		if c.samples++; s.Index != last {
			c.replies, last = c.replies+1, s.Index
		}
		u := unit{reply: s.Index, judged: judged[s.Text]}
		if u.judged != "" {
			c.judged[u.judged]++
		}
		for _, mark := range s.Marks {
			u.add(mark)
		}
		if len(u.reviewers) > 0 || u.settled != "" {
			c.units = append(c.units, u)
		}
	}
	return c
}

func (u *unit) add(mark sample.Mark) {
	switch {
	case mark.Kind == sample.Settlement:
		u.settled = mark.Value
		return
	case mark.Kind != sample.Label:
		return
	case mark.Basis == sample.Open:
		u.open = append(u.open, mark.Value)
	default:
		u.blind = append(u.blind, mark.Value)
	}
	if u.reviewers = append(u.reviewers, mark.Reviewer); slices.Index(bases, mark.Basis) > slices.Index(bases, u.basis) {
		u.basis = mark.Basis
	}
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

// Bytes is roughly the memory that the cell takes.
func (c *Cell) Bytes() int { return 300 + 200*len(c.units) }
