package meaning

import (
	"fmt"
	"math"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	checksQuestion = "Can the measure of drift be trusted?"
	sameVectors    = "These measures share their vectors, so they agree in part by construction."
)

var (
	checksPane = figure.Pane{
		Name: "checks", Title: "Does drift agree with other measures?", Screens: figure.Tests, Follows: []string{sample.Model},
		About: "Spearman's correlation over items of drift (d_p) with the explanation's likeness to the intended reading, " +
			"and with its agreement with the paraphrase (cos_theta). Both should be negative, and near 0 once shuffles break the pairs. " +
			sameVectors + " Only people's ratings check drift from outside.",
	}
	checksTable = table.Info{
		Name: "checks", Title: "Checks of drift",
		About: "Spearman's correlation of d_p with two other measures, against shuffles that break the pairs.",
	}
)

// check is a rank correlation of d_p with another measure of the same items.
type check struct {
	analysis.Row
	model, against, label string
	// shuffled is the mean and the middle 95% of the correlation once the pairs are broken.
	shuffled analysis.Estimate
}

func (d *design) checksResult() analysis.Analysis[view] {
	const methods = "Spearman's correlations of d_p with M's similarity to R and with cos θ " +
		"were tested against %d shuffles that break the pairs."
	return ifAsked(d, analysis.Result[view, check]{
		Question: checksQuestion,
		Rows:     checkRows,
		Tables:   []analysis.TableOf[view, check]{analysis.Columns(checksTable, newCheckLine).Noted(sameVectors)},
		Panes:    []analysis.PaneOf[view, check]{{Pane: checksPane, Draw: drawChecks}},
		Methods:  fmt.Sprintf(methods, d.Study.Shuffles),
	}, explain)
}

func checkRows(v view, request figure.Request) ([]check, error) {
	own, err := alignmentRows(v, request)
	if len(own) == 0 {
		return nil, err
	}
	a, scope := &own[0], v.Scope
	return audit.Memo(scope.Ctx, scope.Memory(), "meaning/checks/"+a.model, scope.Stamp(v.Groups...), func() ([]check, int, error) {
		checks := []check{{against: "similarity", label: "likeness"}, {against: "cos_theta", label: "agreement"}}
		checks[0].correlate(v.Study, a, likeness)
		checks[1].correlate(v.Study, a, cosTheta)
		analysis.Correct(len(checks), func(i int) *analysis.Estimate { return &checks[i].Estimate })
		return checks, 0, nil
	})
}

func (c *check) correlate(s *study.Study, a *alignment, measure func(*drift) table.Number) {
	const leastItems, shufflesShown, z95 = 4, 400, 1.959964
	distances, others := a.perItem(dP), a.perItem(measure)
	x := probe.Pairs(distances, others, func(distance, _ float64) float64 { return distance })
	y := probe.Pairs(distances, others, func(_, other float64) float64 { return other })
	c.model, c.Where = a.model, a.Where
	c.Estimate = analysis.Unmeasured("a measure does not vary")
	c.Counts, c.Exact = analysis.Counted(a.tally, len(x)), true
	if len(x) < leastItems {
		c.Why = "needs 4 items"
		c.shuffled = c.Estimate
		return
	}
	c.shuffled = c.Estimate
	rng := stats.RNG(s.Seed, "check", c.model, c.against)
	c.Value, c.RawP = stats.SpearmanTest(rng, x, y, s.Shuffles)
	if !c.Tested() {
		return
	}
	// Bonett and Wright's interval, on Fisher's scale.
	centre := math.Atanh(c.Value)
	margin := z95 * math.Sqrt((1+c.Value*c.Value/2)/float64(len(x)-3))
	c.Low, c.High = math.Tanh(centre-margin), math.Tanh(centre+margin)
	broken := make([]float64, shufflesShown)
	for i := range broken {
		rng.Shuffle(len(y), func(a, b int) { y[a], y[b] = y[b], y[a] })
		broken[i] = stats.Spearman(x, y)
	}
	c.shuffled.Value = stats.Mean(broken).Value
	c.shuffled.Low, c.shuffled.High = stats.PercentileInterval(broken)
}

type checkLine struct {
	Model        string       `col:"model"         about:"The model that was asked."`
	Against      string       `col:"against"       about:"What d_p is correlated with."`
	N            int          `col:"n"             about:"Items with both measures."`
	Rho          table.Number `col:"rho"           about:"Spearman's correlation."`
	Low          table.Number `col:"low"           about:"The lower end of Bonett and Wright's 95% interval."`
	High         table.Number `col:"high"          about:"The upper end of that interval."`
	P            table.Number `col:"p,p"           about:"The share of shuffles with a correlation as far from 0."`
	Shuffled     table.Number `col:"shuffled"      about:"The mean correlation over 400 shuffles that break the pairs."`
	ShuffledLow  table.Number `col:"shuffled_low"  about:"The lower end of their middle 95%."`
	ShuffledHigh table.Number `col:"shuffled_high" about:"The upper end of it."`
}

func newCheckLine(_ view, c *check) checkLine {
	rho, shuffled := c.Described(nil), c.shuffled.Described(nil)
	return checkLine{
		Model: c.model, Against: c.against,
		N: rho.N, Rho: rho.Value, Low: rho.Low, High: rho.High, P: c.Number(c.RawP),
		Shuffled: shuffled.Value, ShuffledLow: shuffled.Low, ShuffledHigh: shuffled.High,
	}
}

func drawChecks(v view, rows []check, request figure.Request) (*figure.Figure, error) {
	var correlations []figure.Estimate
	for i := range rows {
		c := &rows[i]
		correlations = append(correlations,
			figure.Estimate{Label: "with " + c.label, Datum: c.Shown(c.Where)},
			figure.Estimate{Label: c.label + ", shuffled", Datum: c.shuffled.Shown(c.Where)})
	}
	return &figure.Figure{
		Title:     v.Label(checksPane.Title, probe.ModelOf(request)),
		Caption:   "The rank correlation of drift with two other measures, and the range that it has when shuffles break the pairs.",
		Notes:     []string{sameVectors},
		Intervals: probe.Forest("rank correlation", correlations, -1, 1, figure.Guide{Label: "no relation"}),
	}, nil
}
