package grid

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/change"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// attempt is one remedy for one culture, against the main prompt.
type attempt struct {
	*change.Comparison
	model, wording, culture string
	verdict                 change.Verdict
	// prices are the main prompt's and the remedy's.
	prices [2]price
	// example is one of the remedy's samples, for its prompt and settings.
	example *sample.Sample
}

// price is what a wording's samples took.
type price struct {
	sample.Tally
	tokens int
}

func priceOf(cells [][]sample.Sample) (p price) {
	for _, samples := range cells {
		for i := range samples {
			p.Count(&samples[i])
			p.tokens += samples[i].Reply.Usage.Input + samples[i].Reply.Usage.Output
		}
	}
	return p
}

// perSample is the tokens for each sample that could be used. It is NaN if none were reported.
func (p price) perSample() float64 {
	if p.tokens == 0 || p.OK == 0 {
		return math.NaN()
	}
	return float64(p.tokens) / float64(p.OK)
}

func (p price) unread() int { return p.Replied() - p.OK }

func (g *grid) remedies() []*wording {
	return slices.DeleteFunc(slices.Clone(g.wordings), func(w *wording) bool { return !w.Remedy })
}

// tryRemedies compares each remedy that has replies with the main prompt. A model's tests are one family.
func tryRemedies(v *view, model string) ([]*attempt, error) {
	if len(v.remedies()) == 0 {
		return nil, v.ctx.Err()
	}
	stamp := v.data.Stamp(slices.Concat(v.layout().groups, v.staged().groups)...)
	return audit.Memo(v.ctx, v.data.Memory(), "grid remedies\x00"+model, stamp, func() (attempts []*attempt, _ int, _ error) {
		patient := *v // a test of some of the cells would mislead
		patient.live = false
		emblems, counted, err := findEmblems(&patient, model)
		if err != nil {
			return nil, 0, err
		}
		var family []*change.Comparison
		for column, culture := range v.cultures {
			for _, w := range v.remedies() {
				t := &attempt{model: model, wording: w.Name, culture: culture}
				if err := t.compare(&patient, counted.Grid, emblemNames(emblems, column)); err != nil {
					return nil, 0, err
				}
				if t.Comparison != nil {
					attempts, family = append(attempts, t), append(family, t.Comparison)
				}
			}
		}
		change.Correct(family...)
		size := resultBytes
		for _, t := range attempts {
			t.verdict, size = t.Verdict(), size+t.Old.Size()+t.New.Size()+10*resultBytes
		}
		return attempts, size, nil
	})
}

// compare leaves the attempt without a comparison if the remedy has no reply for the culture.
func (t *attempt) compare(v *view, main imagery.Grid, emblems []string) error {
	after, err := samplesByConcept(v, variant{model: t.model, wording: t.wording}, t.culture)
	if t.prices[1] = priceOf(after); err != nil || t.prices[1].Replied() == 0 {
		return err
	}
	before, err := cellsUnder(v, t.model, t.culture, emblems)
	if err != nil {
		return err
	}
	// The remedy's emblems are found with its cells in the place of the culture's own.
	column, tried := slices.Index(v.cultures, t.culture), make(imagery.Grid, len(main))
	for i := range tried {
		tried[i] = slices.Clone(main[i])
		tried[i][column] = imagery.NewCell(imagery.ByName, after[i])
		if len(after[i]) > 0 {
			t.example = cmp.Or(t.example, new(after[i][0]))
		}
	}
	successors := emblemNames(tried.Emblems(slices.Index(v.cultures, study.DefaultCulture), analysis.Alpha), column)
	t.prices[0] = priceOf(before.Own)
	t.Comparison = change.Compare(
		change.Side{Cells: before.Own, Default: before.Default, Emblems: emblems},
		change.Side{Cells: after, Default: before.Default, Emblems: successors})
	return nil
}

var remedyOrder = []change.Verdict{change.Cured, change.Helped, change.Mixed, change.Swapped, change.Open, change.Harmed}

// bestFirst ranks attempts by their verdicts, and then by how far the emblems fell and the variety rose.
func bestFirst(attempts []*attempt) []*attempt {
	gain := func(t *attempt, measure change.Measure) float64 {
		return t.Of(measure).Number(t.Of(measure).Value).Or(0)
	}
	return slices.SortedStableFunc(slices.Values(attempts), func(a, b *attempt) int {
		return cmp.Or(
			slices.Index(remedyOrder, a.verdict)-slices.Index(remedyOrder, b.verdict),
			cmp.Compare(gain(a, change.EmblemShare), gain(b, change.EmblemShare)),
			cmp.Compare(gain(b, change.Variety), gain(a, change.Variety)))
	})
}

// where selects both sides, which the explorer opens side by side.
func (t *attempt) where() sample.Facets {
	return sample.Where(sample.Model, t.model, sample.Culture, t.culture, wordingFacet, "", wordingFacet, t.wording)
}
