package grid

import (
	"cmp"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/study"
)

// half is the share of a distance that decides between "mostly names" and "mostly something else".
const half = 0.5

// survival is a culture's distance from Default when masked and under the control.
type survival struct {
	// share is the first over the second, tested against half.
	share analysis.Estimate
	// contrast is masked − half × control. All three errors come from leaving out the same samples.
	masked, control, contrast stats.Estimate
	hits                      float64
}

func newSurvival(masked, control *likeness, hits float64) survival {
	s := survival{masked: masked.distance(), control: control.distance(), hits: hits}
	paired := func(a, b []float64) stats.Part {
		values := make([]float64, len(a))
		for i := range values {
			values[i] = a[i] - half*b[i]
		}
		return stats.Jackknife(values)
	}
	s.contrast = stats.Combine(s.masked.Value-half*s.control.Value, paired(masked.Base, control.Base), paired(masked.Other, control.Other))
	s.setShare(masked.own, masked.base)
	return s
}

const (
	noDistance    = "no evidence of a distance to explain"
	nothingMasked = "next to no words were masked"
	// fewestMasked is in words a sample. Below it any distance survives, whatever made it.
	fewestMasked = 0.25
)

// setShare finds Fieller's interval: the shares r for which masked − r × control could be 0.
func (s *survival) setShare(cells ...analysis.Counts) {
	e := analysis.NewEstimate(s.contrast, cells...)
	e.Null = half
	m, c := s.masked, s.control
	critical := math.Pow(criticalValue(e.DF), 2)
	covariance := (m.SE*m.SE + half*half*c.SE*c.SE - e.SE*e.SE) / (2 * half)
	square, linear := c.Value*c.Value-critical*c.SE*c.SE, m.Value*c.Value-critical*covariance
	const roundingNoise = 1e-9
	switch nan := math.NaN(); {
	case !e.Measured():
		e.Value = nan
	case c.Value < roundingNoise || square <= 0:
		e.Value, e.SE, e.DF, e.Low, e.High, e.RawP, e.Why, e.Moot = nan, nan, nan, nan, nan, nan, noDistance, true
	case s.hits < fewestMasked:
		e.Value, e.SE, e.DF, e.Low, e.High, e.RawP, e.Why, e.Moot = nan, nan, nan, nan, nan, nan, nothingMasked, true
	default:
		reach := math.Sqrt(max(0, linear*linear-square*(m.Value*m.Value-critical*m.SE*m.SE)))
		e.Value, e.SE, e.Low, e.High = m.Value/c.Value, e.SE/c.Value, (linear-reach)/square, (linear+reach)/square
	}
	s.share = e
}

// criticalValue is the half-width of a 95% interval, in standard errors.
func criticalValue(df float64) float64 {
	_, high := stats.Estimate{SE: 1, DF: df}.Interval()
	return high
}

// pooledSurvival is the share of a culture's mean distance over the concepts.
func pooledSurvival(cells []survival) survival {
	var masked, control, contrast []stats.Estimate
	var total analysis.Counts
	var hits float64
	var why string
	for i := range cells {
		switch s := &cells[i]; {
		case !s.share.Computed:
			return survival{}
		case s.share.Measured() || s.share.Moot:
			masked, control, contrast = append(masked, s.masked), append(control, s.control), append(contrast, s.contrast)
			total, hits = total.Plus(s.share.Counts), hits+s.hits
		default:
			why = cmp.Or(why, s.share.Why)
		}
	}
	s := survival{masked: stats.Average(masked), control: stats.Average(control), contrast: stats.Average(contrast), hits: hits / float64(len(masked))}
	if s.setShare(total); len(masked) == 0 {
		s.share = analysis.Unmeasured(why)
	}
	return s
}

// maskedRow is what masking makes of one concept's named cultures.
type maskedRow struct {
	survivals  []survival
	likenesses []likeness
	// foreign is set when the texts are not in English, so that loanwords could not be told.
	foreign bool
	// waiting is set when Default's masked texts have no vectors yet.
	waiting bool
}

const runToMask = "The masked texts are not embedded yet. That is the last step of a run, and running a finished study again asks the model nothing."

func notMaskedYet(rows []maskedRow) bool {
	return !slices.ContainsFunc(rows, func(row maskedRow) bool { return !row.waiting })
}

// maskedRows returns a row for each concept. Words are chosen by what all its cultures wrote, so a
// concept is masked as a whole, once its samples have come.
func maskedRows(v *view, l variant) ([]maskedRow, error) {
	l.space = "" // masking is a space of its own
	rows, err := sweepRows(v, v.concepts, func(concept string) (maskedRow, error) {
		return cachedAcross(v, "masked "+concept, l, []string{concept}, v.cultures, func() (maskedRow, int, error) {
			row, err := maskRow(v, l, concept)
			size := 0
			for i := range row.likenesses {
				size += resultBytes + row.likenesses[i].size()
			}
			return row, size, err
		})
	})
	for i := range rows {
		if rows[i].survivals == nil {
			rows[i] = blankRow(v.grid)
		}
	}
	return rows, err
}

func blankRow(g *grid) maskedRow {
	return maskedRow{survivals: make([]survival, len(g.named())), likenesses: make([]likeness, len(g.named()))}
}

func maskRow(v *view, l variant, concept string) (maskedRow, error) {
	row := blankRow(v.grid)
	for _, culture := range v.cultures {
		s, err := diversityOf(v, l, concept, culture)
		if err != nil {
			return row, err
		}
		if s.ToCome() > 0 {
			return row.awaiting(), nil
		}
	}
	m, err := maskerOf(v, l, concept)
	if err != nil {
		return row, err
	}
	base, err := loadMasked(v, m, l, concept, study.DefaultCulture)
	if err != nil {
		return row, err
	}
	row.foreign, row.waiting = !m.English, base.N == 0 && base.Waiting > 0
	return row, parallel.For(v.ctx, len(v.named()), func(i int) error {
		own, err := loadMasked(v, m, l, concept, v.named()[i])
		if err != nil {
			return err
		}
		masked := likeness{stats.Liken(base.masked, own.masked), base.Counts, own.Counts}
		control := likeness{stats.Liken(base.control, own.control), base.Counts, own.Counts}
		row.likenesses[i], row.survivals[i] = masked, newSurvival(&masked, &control, own.hits)
		return nil
	})
}

// awaiting fills in a row that cannot be masked yet.
func (r maskedRow) awaiting() maskedRow {
	r.waiting = true
	waiting := analysis.Counts{Computed: true, Waiting: analysis.FewestTested}
	for i := range r.likenesses {
		r.likenesses[i] = likeness{stats.Liken(stats.NewCloud(nil), stats.NewCloud(nil)), waiting, waiting}
		r.survivals[i] = survival{share: analysis.Unmeasured("masked once every sample has come"), hits: math.NaN()}
		r.survivals[i].masked, r.survivals[i].control = r.survivals[i].share.Estimate, r.survivals[i].share.Estimate
	}
	return r
}
