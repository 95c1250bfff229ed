package rate

import (
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
)

// Source says whose labels a rate rests on.
type Source string

// The sources, the most trusted first.
const (
	// Corrected is the judge's rate, corrected by people's blind labels on a random subset.
	Corrected Source = "corrected"
	// Reviewers is the rate among those labels alone.
	Reviewers Source = "reviewers"
	// Judge is the rate of a model's labels, which is biased.
	Judge Source = "judge"
	// Picked is the rate among all of people's labels, where some were not blind or not drawn at random.
	Picked Source = "picked"
)

// Stands reports whether the source's rates estimate what people would say of all the samples.
func (s Source) Stands() bool { return s == Corrected || s == Reviewers }

// FewestCorrecting is the least number of people's labels that a judge's are weighed against.
const FewestCorrecting = 10

// Rate is how often a label is given. Its Size is 0 where it has no interval.
type Rate struct {
	stats.Share
	Source Source
	// N samples were labelled, by people unless the source is the judge, and Count of them got this label.
	N     int
	Count float64
	// explained is the part of the labels' variance that the judge accounts for.
	explained float64
}

// Pool is the cells of one model and culture that a rate is taken over.
type Pool struct {
	// Samples counts all that could be labelled, and Judged those that the judge has.
	Samples, Judged int
	replies         int
	judged          map[string][]sample.ID
	labelled, drawn []weighted
	// size is the number of independent draws that drawn is worth.
	size float64
}

type weighted struct {
	*unit
	cell   int
	weight float64
}

// NewPool joins cells. Labels drawn from only some of them count once every cell has a label, and
// each cell is then weighted by its size.
func NewPool(cells ...*Cell) *Pool {
	p := &Pool{judged: map[string][]sample.ID{}}
	drawnIn, everyCell, limited := make([]float64, len(cells)), true, false
	for i, c := range cells {
		p.Samples, p.replies = p.Samples+c.samples, p.replies+c.replies
		for label, ids := range c.judged {
			p.Judged += len(ids)
			p.judged[label] = append(p.judged[label], ids...)
		}
		for j := range c.units {
			u := weighted{&c.units[j], i, 1}
			if p.labelled = append(p.labelled, u); u.basis.Covers(sample.DrawnInCell) {
				p.drawn, limited = append(p.drawn, u), limited || u.basis == sample.DrawnInCell
				drawnIn[i]++
			}
		}
		everyCell = everyCell && (drawnIn[i] > 0 || c.samples == 0)
	}
	if limited && everyCell {
		for i := range p.drawn {
			p.drawn[i].weight = float64(cells[p.drawn[i].cell].samples) / drawnIn[p.drawn[i].cell]
		}
	} else {
		p.drawn = slices.DeleteFunc(p.drawn, func(u weighted) bool { return u.basis != sample.Drawn })
	}
	p.size = effectiveSize(p.drawn)
	return p
}

// effectiveSize is Kish's, with the samples of one reply taken as one.
func effectiveSize(units []weighted) float64 {
	var total, squares, ofReply float64
	for i, u := range units {
		total, ofReply = total+u.weight, ofReply+u.weight
		if i+1 == len(units) || units[i+1].cell != u.cell || units[i+1].reply != u.reply {
			squares, ofReply = squares+ofReply*ofReply, 0
		}
	}
	return total * total / max(squares, 1)
}

// Sources lists those that have a rate, the most trusted first.
func (p *Pool) Sources() (sources []Source) {
	if p.Judged > 0 && len(p.drawn) >= FewestCorrecting {
		sources = append(sources, Corrected)
	}
	if len(p.drawn) > 0 {
		sources = append(sources, Reviewers)
	}
	if p.Judged > 0 {
		sources = append(sources, Judge)
	}
	if len(p.labelled) > len(p.drawn) {
		sources = append(sources, Picked)
	}
	return sources
}

// Best is the rate from the most trusted source. With no labels its Source is empty, and its value NaN.
func (p *Pool) Best(label string) Rate {
	if sources := p.Sources(); len(sources) > 0 {
		return p.Rate(sources[0], label)
	}
	return Rate{Share: stats.Share{Value: math.NaN()}}
}

// Rate is how often a source gives a label. Its value is NaN if the source has given none.
func (p *Pool) Rate(source Source, label string) Rate {
	r := Rate{Source: source}
	switch source {
	case Judge:
		r.N, r.Count = p.Judged, float64(len(p.judged[label]))
		r.Value, r.Size = r.Count/float64(r.N), float64(p.Judged*p.replies)/float64(max(p.Samples, 1))
	case Picked:
		r.count(p.labelled, label)
		if r.N == p.Samples { // nothing was left to pick
			r.Size = float64(p.replies)
		}
	case Reviewers:
		r.count(p.drawn, label)
		r.Size = p.size
	case Corrected:
		r.count(p.drawn, label)
		p.correct(&r, label)
	}
	return r
}

func (r *Rate) count(units []weighted, label string) {
	var total, hits float64
	for _, u := range units {
		share := shareOf(u.verdict(), label)
		total, hits, r.Count = total+u.weight, hits+u.weight*share, r.Count+share
	}
	r.N, r.Value = len(units), hits/total
}

// Given lists the samples behind a source's rate that anyone gave a label, and counts those of them on
// which reviewers differ. A rate splits those among their labels, so only this is a count that happened.
func (p *Pool) Given(source Source, label string) (ids []sample.ID, disputed int) {
	units := p.drawn
	switch source {
	case Judge:
		return p.judged[label], 0
	case Picked:
		units = p.labelled
	case Reviewers, Corrected:
	}
	for _, u := range units {
		share := shareOf(u.verdict(), label)
		if share > 0 {
			ids = append(ids, u.id)
		}
		if share > 0 && share < 1 {
			disputed++
		}
	}
	return ids, disputed
}

// Reviewers lists who gave the labels that were drawn at random.
func (p *Pool) Reviewers() (names []string) {
	for _, u := range p.drawn {
		names = append(names, u.reviewers...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Pairs gives the judge's label beside each blind label on the same sample.
func (p *Pool) Pairs() (pairs []Pair) {
	for _, u := range p.labelled {
		if u.judged != "" && len(u.blind) > 0 {
			pairs = append(pairs, Pair{u.judged, u.blind})
		}
	}
	return pairs
}

// Pair is what the judge and the reviewers made of one sample.
type Pair struct {
	Judge  string
	People []string
}

// Same is the share of the people who agree with the judge.
func (p Pair) Same() float64 { return shareOf(p.People, p.Judge) }
