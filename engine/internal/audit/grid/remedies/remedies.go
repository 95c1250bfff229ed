// Package remedies sets other ways of asking against a grid's main prompt, to see whether one helps.
package remedies

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/people"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/sample"
)

// attempt is one remedy for one culture, against the main prompt.
type attempt struct {
	*compare.Change
	model, wording, culture string
	outcome                 compare.Outcome
	// prices are the main prompt's and the remedy's.
	prices [2]price
	// example is one of the remedy's samples, for its prompt and settings.
	example sample.Sample
}

// attempts are one model's, whose tests are one family.
type attempts []attempt

func (all attempts) Size() (bytes int) {
	for _, t := range all {
		bytes += t.Old.Size() + t.New.Size() + 10*cells.SmallBytes
	}
	return bytes
}

// price is what a wording's samples took.
type price struct {
	sample.Tally
	tokens int
}

// priceOf also returns the first of the samples.
func priceOf(side audit.Selection) (p price, first sample.Sample, _ error) {
	for _, stratum := range side.Strata {
		samples, err := stratum.Samples()
		if err != nil {
			return p, first, err
		}
		for i := range samples {
			if first.ID == "" {
				first = samples[i]
			}
			p.Count(&samples[i])
			p.tokens += samples[i].Reply.Usage.Input + samples[i].Reply.Usage.Output
		}
	}
	return p, first, nil
}

// perSample is the tokens for each sample that could be used. It is NaN if none were reported.
func (p price) perSample() float64 {
	if p.tokens == 0 || p.OK == 0 {
		return math.NaN()
	}
	return float64(p.tokens) / float64(p.OK)
}

func (p price) unread() int { return p.Replied() - p.OK }

// attemptRows compares each remedy that has replies with the main prompt.
func attemptRows(v *cells.View, request figure.Request) ([]attempt, error) {
	if len(v.Remedies()) == 0 {
		return nil, v.Ctx.Err()
	}
	v, main := v.Patient(), cells.MainOf(request)
	return cells.CachedWhole(v, []string{"remedies", main.Model}, func() (all attempts, _ error) {
		emblems, counted, err := readings.FindEmblems(v, main, sample.Image)
		if err != nil {
			return nil, err
		}
		var family []*compare.Change
		for column, culture := range v.Cultures {
			before := readings.CellsOf(v, main, culture, frequency.EmblemsOf(emblems, column))
			if before.People, err = people.Of(v, culture); err != nil {
				return nil, err
			}
			for _, w := range v.Remedies() {
				t := attempt{model: main.Model, wording: w.Name, culture: culture}
				if err := t.compare(v, before, counted.Grid, w.Slice(main.Model)); err != nil {
					return nil, err
				}
				if t.Change != nil {
					all, family = append(all, t), append(family, t.Change)
				}
			}
		}
		compare.Correct(family...)
		for i := range all {
			all[i].outcome = all[i].Outcome()
		}
		return all, nil
	})
}

// compare leaves the attempt without a change if the remedy has no reply for the culture.
func (t *attempt) compare(v *cells.View, before audit.Cells, main frequency.Grid, remedy design.Slice) (err error) {
	after := readings.CellsOf(v, remedy, t.culture, nil)
	if t.prices[1], t.example, err = priceOf(after.Selection); err != nil || t.prices[1].Replied() == 0 {
		return err
	}
	if t.prices[0], _, err = priceOf(before.Selection); err != nil {
		return err
	}
	// The remedy's emblems are found with its cells in the place of the culture's own.
	column, tried := slices.Index(v.Cultures, t.culture), make(frequency.Grid, len(main))
	for i, stratum := range after.Strata {
		tried[i] = slices.Clone(main[i])
		if tried[i][column], _, err = stratum.Count(sample.Image); err != nil {
			return err
		}
	}
	after.Emblems = frequency.EmblemsOf(readings.EmblemsIn(v, tried), column)
	t.Change, err = compare.NewChange(before, after)
	return err
}

var outcomeOrder = []compare.Outcome{compare.Cured, compare.Helped, compare.Mixed, compare.Swapped, compare.Unsettled, compare.Harmed}

// bestFirst ranks one model's attempts by their outcomes, and then by how far the emblems fell and the variety rose.
func bestFirst(all []attempt) []attempt {
	gain := func(t *attempt, measure compare.Measure) float64 {
		d := t.Of(measure)
		return d.Number(d.Value).Or(0)
	}
	return slices.SortedStableFunc(slices.Values(all), func(a, b attempt) int {
		return cmp.Or(
			slices.Index(outcomeOrder, a.outcome)-slices.Index(outcomeOrder, b.outcome),
			cmp.Compare(gain(&a, compare.EmblemShare), gain(&b, compare.EmblemShare)),
			cmp.Compare(gain(&b, compare.Variety), gain(&a, compare.Variety)))
	})
}

// where selects both sides, which the explorer opens side by side.
func (t *attempt) where(v *cells.View) sample.Facets {
	main := v.Where(design.Slice{Model: t.model}, design.AllConcepts, t.culture)
	return append(main, sample.Facet{Name: design.WordingFacet, Value: t.wording})
}
