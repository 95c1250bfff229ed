package rate

import (
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
)

// Estimate is the rate with its interval, for a table or a figure. It is no test.
func (r Rate) Estimate() analysis.Estimate {
	e := analysis.Unmeasured("no sample has a label")
	if r.N == 0 {
		return e
	}
	e.Value, e.N, e.Why = r.Value, r.N, ""
	if e.Low, e.High = r.Interval(); r.Size == 0 {
		e.Why = "the labelled samples were not drawn at random"
		return e
	}
	centre := (r.Value*r.Size + 1) / (r.Size + 2)
	e.SE, e.DF = math.Sqrt(centre*(1-centre)/(r.Size+2)), r.Size+1
	if r.Source == Judge {
		e.Flaw = "a model's labels, which are biased"
	}
	return e
}

// Difference tests a label's rate in one pool against that in another, and gives the two rates.
// They are people's where both pools have such, and otherwise the judge's, which is a Flaw.
func Difference(a, b *Pool, label string) (e analysis.Estimate, ours, theirs Rate) {
	if ours, theirs = a.Best(label), b.Best(label); !ours.Source.Stands() || !theirs.Source.Stands() {
		ours, theirs = a.Rate(Judge, label), b.Rate(Judge, label)
	}
	if e = analysis.Unmeasured("needs blind labels, drawn at random, on both sides"); ours.N == 0 || theirs.N == 0 {
		return e, ours, theirs
	}
	first, second := ours.Estimate(), theirs.Estimate()
	e.Estimate, e.N, e.Exact, e.Flaw = first.Minus(second.Estimate), ours.N+theirs.N, true, first.Flaw
	e.Value, e.Low, e.High, e.RawP = ours.Minus(theirs.Share)
	e.Why = "no interval agrees with the exact test"
	others := b.Reviewers()
	if ours.Source.Stands() && !slices.ContainsFunc(a.Reviewers(), func(name string) bool { return slices.Contains(others, name) }) {
		e.Flaw = "different people labelled the two, and may judge differently"
	}
	return e, ours, theirs
}
