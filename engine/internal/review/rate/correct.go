package rate

import (
	"math"

	"github.com/troposcope/troposcope/engine/internal/stats"
)

// correct makes the prediction-powered estimate (Angelopoulos and others, 2023) with PPI++'s tuned weight:
//
//	people's mean + λ × (the judge's mean over all samples − its mean over those that people labelled)
//
// With ρ² the part of the labels' variance that the judge explains, n labels among N samples are
// worth 1 / ((1 − ρ²)/n + ρ²/N). A sample that the judge has not labelled is one that it did not give this label.
func (p *Pool) correct(r *Rate, label string) {
	var total float64
	for _, u := range p.drawn {
		total += u.weight
	}
	var seen moments
	for _, u := range p.drawn {
		judged := 0.0
		if u.judged == label {
			judged = 1
		}
		seen.add(shareOf(u.blind, label), judged, u.weight*p.size/total)
	}
	// A judge can look flawless on a few labels by luck, so one more of each outcome is supposed.
	tempered := seen
	for _, outcome := range [][2]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}} {
		tempered.add(outcome[0], outcome[1], 1)
	}
	everywhere := float64(len(p.judged[label])) / float64(p.Samples)
	weight, explained := tempered.fit()
	if seenWeight, seenExplained := seen.fit(); seenWeight == 0 {
		weight, explained = 0, 0
	} else {
		explained = max(0, min(explained, seenExplained)-1/p.size) // the weight was fitted to these labels
	}
	r.Value = min(1, max(0, (seen.y-weight*seen.f)/seen.n+weight*everywhere))
	r.explained, r.Size = explained, 1/((1-explained)/p.size+explained/float64(p.replies))
}

// moments sums people's labels y and the judge's f, which is 0 or 1.
type moments struct {
	n, y, yy, f, yf float64
}

func (m *moments) add(y, f, weight float64) {
	m.n, m.y, m.yy, m.f, m.yf = m.n+weight, m.y+weight*y, m.yy+weight*y*y, m.f+weight*f, m.yf+weight*y*f
}

// fit gives the slope of y on f, and its ρ². A judge that does no better than chance gets no weight.
func (m *moments) fit() (slope, explained float64) {
	const noise = 1e-9
	covariance, ofY, ofF := m.yf-m.y*m.f/m.n, m.yy-m.y*m.y/m.n, m.f-m.f*m.f/m.n
	if min(covariance, ofY, ofF) < noise {
		return 0, 0
	}
	return covariance / ofF, covariance * covariance / (ofY * ofF)
}

// Need is what it would take to know a rate to within a margin.
type Need struct {
	// Labels is how many more must be drawn at random, and Samples how many more must be asked for first.
	Labels, Samples int
}

// Need says what the pool lacks for a rate's interval to reach no further than margin either way.
func (p *Pool) Need(r Rate, margin float64) (need Need) {
	share, have := 0.5, 0.0 // nothing is known without people's labels
	if r.Source.Stands() {
		// The rate may yet move, so it is taken as near to a half as its error makes likely.
		share, have = (r.Value*r.Size+2)/(r.Size+4), p.size
	}
	wanted, replies := stats.SizeFor(share, margin), float64(p.replies)
	perReply := float64(p.Samples) / max(replies, 1)
	if wanted > replies { // not even a label on each would do
		need.Samples, replies = int(math.Ceil((wanted-replies)*perReply)), wanted
	}
	labels := (1 - r.explained) / (1/wanted - r.explained/replies)
	need.Labels = max(0, int(math.Ceil(labels-have-1e-9)))
	return need
}
