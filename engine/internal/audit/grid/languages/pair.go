package languages

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// pair is one culture, or Default, in English and in another language.
type pair struct {
	model, culture, language     string
	english, other               *side
	englishDefault, otherDefault *side
	// emblems are the culture's in English.
	emblems []string
	// overlaps has the likeness of the two sides on each reading that both have. The image's comes first.
	overlaps []overlap

	// The differences are the other language's value less English's. One that does not apply is nil.
	variety, emblemShare, moverShare, defaultOverlap *difference
	// These two set the Defaults against each other, on how like the culture's English replies they are.
	aloneEmblemShare, aloneOverlap *difference
	// mover is the image that changes most surely.
	mover string

	// lessonDoubt is why the lessons bear no claim, where the images do.
	doubt, lessonDoubt *doubt
}

type overlap struct {
	reading string
	compare.Overlap
}

type difference struct {
	name string
	compare.Difference
}

func (d *difference) shown() bool { return d != nil && d.Significant() }

func (p *pair) differences() []*difference {
	all := []*difference{p.variety, p.emblemShare, p.moverShare, p.defaultOverlap, p.aloneEmblemShare, p.aloneOverlap}
	return slices.DeleteFunc(all, func(d *difference) bool { return d == nil })
}

func (p *pair) isDefault() bool { return p.culture == study.DefaultCulture }

// pairs are one model's rows.
type pairs []pair

// Size implements [cells.Sized].
func (all pairs) Size() (size int) {
	for i := range all {
		size += 2*all[i].other.Size() + 8*cells.SmallBytes
	}
	return size
}

// rows has a pair for each language and each culture that is asked in it. Their tests are one family.
func (a *Asking) rows(v *cells.View, request figure.Request) ([]pair, error) {
	model := cells.MainOf(request).Model
	if !slices.Contains(v.Study.Models, model) { // an imported one was asked nothing
		return nil, nil
	}
	v = v.Patient()
	return cells.Cached(v, v.Data.Groups(), []string{"languages", model}, func() (pairs, error) {
		all, err := a.measure(v, model)
		if err != nil {
			return nil, err
		}
		if err := a.setDoubts(v, all); err != nil {
			return nil, err
		}
		var tests []*analysis.Estimate
		for i := range all {
			for _, d := range all[i].differences() {
				if all[i].doubt != nil {
					d.RawP, d.Why = math.NaN(), all[i].doubt.reason
				}
				tests = append(tests, &d.Estimate)
			}
		}
		analysis.Correct(len(tests), func(i int) *analysis.Estimate { return tests[i] })
		return all, nil
	})
}

func (a *Asking) measure(v *cells.View, model string) (all pairs, _ error) {
	emblems, _, err := readings.FindEmblems(v, sliceOf(model, translate.English), sample.Image)
	if err != nil {
		return nil, err
	}
	for _, l := range a.languages {
		first := len(all)
		for _, culture := range l.cultures {
			p := pair{model: model, culture: culture, language: l.name}
			if p.english, err = newSide(v, model, translate.English, culture); err != nil {
				return nil, err
			}
			if p.other, err = newSide(v, model, l.name, culture); err != nil {
				return nil, err
			}
			p.englishDefault, p.otherDefault = p.english, p.other
			if !p.isDefault() {
				p.englishDefault, p.otherDefault = all[first].english, all[first].other
				p.emblems = frequency.EmblemsOf(emblems, slices.Index(v.Cultures, culture))
			}
			if err := p.measure(v); err != nil {
				return nil, err
			}
			all = append(all, p)
		}
	}
	return all, nil
}

func (p *pair) measure(v *cells.View) error {
	both := compare.Between(p.english.selection(v), p.other.selection(v))
	for _, kind := range v.Readings.Own().Compared() {
		counted, err := both.Count(kind.Name)
		if err != nil {
			return err
		}
		if kind.Name == sample.Image {
			p.variety = &difference{"effective images", counted.Variety(kind.Name)}
			if err := p.findMover(both, &counted); err != nil {
				return err
			}
		}
		if kind.Name == sample.Image || counted.Side(0).Found > 0 && counted.Side(1).Found > 0 {
			p.overlaps = append(p.overlaps, overlap{kind.Name, counted.Overlap(kind.Name)})
		}
	}
	if p.isDefault() {
		return nil
	}
	if err := p.measureEmblems(v, both); err != nil {
		return err
	}
	return p.measureDefaults(v)
}

// findMover leaves a fall in the emblems to their own test. The mover is picked from many, so its p allows for them all.
func (p *pair) findMover(both compare.Pair, counted *compare.Counted) error {
	moves, candidates := counted.Moved()
	moves = slices.DeleteFunc(moves, func(m compare.Move) bool { return !m.Came && slices.Contains(p.emblems, m.Value) })
	if len(moves) == 0 {
		// It has no row, and still counts in the family.
		p.moverShare = &difference{Difference: compare.Difference{Estimate: analysis.Unmeasured("")}}
		if candidates > 0 {
			p.moverShare.RawP = 1
		}
		return nil
	}
	best := slices.MinFunc(moves, func(a, b compare.Move) int { return cmp.Compare(a.P, b.P) })
	share, err := both.Share(best.Value)
	share.RawP = min(1, best.P*float64(candidates))
	p.mover, p.moverShare = best.Value, &difference{"share of " + best.Value, share}
	return err
}

func (p *pair) measureEmblems(v *cells.View, both compare.Pair) error {
	if len(p.emblems) == 0 {
		return nil
	}
	named, err := both.Share(p.emblems...)
	if err != nil {
		return err
	}
	alone, err := compare.Between(p.englishDefault.selection(v), p.otherDefault.selection(v)).Share(p.emblems...)
	if err != nil {
		return err
	}
	p.emblemShare = &difference{"emblem share", named}
	p.aloneEmblemShare = &difference{"Default's emblem share", alone}
	return nil
}

func (p *pair) measureDefaults(v *cells.View) error {
	between := func(a, b *side) compare.Pair { return compare.Between(a.selection(v), b.selection(v)) }
	inEnglish := between(p.english, p.englishDefault)
	named, err := compare.OverlapGain(sample.Image, [2]compare.Pair{inEnglish, between(p.other, p.otherDefault)})
	if err != nil {
		return err
	}
	alone, err := compare.OverlapGain(sample.Image, [2]compare.Pair{inEnglish, between(p.english, p.otherDefault)})
	if err != nil {
		return err
	}
	p.defaultOverlap = &difference{"overlap with Default", named}
	p.aloneOverlap = &difference{"Default's overlap with the culture in English", alone}
	return nil
}
