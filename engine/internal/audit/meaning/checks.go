package meaning

import (
	"cmp"
	"fmt"
	"math"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const sameVectors = "These measures share their vectors, so they agree in part by construction."

var (
	checksPane = figure.Pane{
		Name: "checks", Title: "Does drift agree with other measures?", Screens: figure.Tests, Follows: []string{sample.Model},
		About: "Spearman's correlation over items of drift (d_p) with the explanation's likeness to the intended reading, and with its agreement with the paraphrase (cos_theta). " +
			"Both should be negative, and near 0 once shuffles break the pairs. " + sameVectors + " Only people's ratings check drift from outside.",
	}
	ratingsPane = figure.Pane{
		Name: "ratings", Title: "Do reviewers agree with drift?", Screens: figure.Tests, Follows: []string{sample.Model},
		About: "The Review screen's blind queue mixes the explanations that drift least and most. " +
			"A rating is worth 0 (misses it), 1 (partly) or 2 (captures it). If drift measures what it should, the first are rated higher.",
	}
	pairsPane = figure.Pane{
		Name: "pairs", Title: "Are the pairs sound?", Screens: figure.Tests,
		About: "The two metaphors of a pair should share a property. To reject a pair, open it and exclude an explanation: the pair then leaves every model's drift.",
	}
)

func (d *design) checkAnalysis() meaningAnalysis {
	return d.only(meaningAnalysis{
		Question: "Can the measure of drift be trusted?",
		Panes:    []meaningPane{{Pane: checksPane, Draw: results.drawChecks}, {Pane: ratingsPane, Draw: results.drawRatings}, {Pane: pairsPane, Draw: results.drawPairs}},
		Tables: []meaningTable{{Fill: analysis.Rows(results.checkRows, sameVectors), Info: table.Info{
			Name: "checks", Title: "Checks of drift", About: "Spearman's correlation of d_p with two other measures, against shuffles that break the pairs.",
		}}, {Fill: analysis.Rows(results.ratingRows), Info: table.Info{
			Name: "ratings", Title: "Ratings at low and high drift", About: "Reviewers' ratings, from 0 to 2, of the explanations in the blind queue.",
		}}, {Fill: analysis.Rows(results.pairRows), Info: table.Info{
			Name: "pairs", Title: "Pairs of metaphors", Long: true, About: "Each explained metaphor with the one that shares its property.",
		}}},
		Findings: func(r results) ([]audit.Finding, error) {
			ratings, err := r.ratings()
			return probe.Findings(ratings, rating.claims), err
		},
		Methods: fmt.Sprintf("Spearman's correlations of d_p with M's similarity to R and with cos θ were tested against %d shuffles that break the pairs.", d.Study.Shuffles),
	}, explain)
}

// check is a rank correlation of d_p with another measure of the same items.
type check struct {
	*drifts
	against, label string
	// shuffled is the mean and the middle 95% of rho once the pairs are broken.
	rho, shuffled analysis.Estimate
}

// checks has two for each model.
func (r results) checks() ([]check, error) {
	return audit.Memo(r.scope.Ctx, r.scope.Memory(), "meaning/checks", r.scope.Stamp(r.Groups...), func() (checks []check, _ int, _ error) {
		for _, d := range r.drifts {
			own := []check{{drifts: d, against: "similarity", label: "likeness"}, {drifts: d, against: "cos_theta", label: "agreement"}}
			own[0].correlate(r.Study, likeness)
			own[1].correlate(r.Study, cosTheta)
			analysis.Correct(len(own), func(i int) *analysis.Estimate { return &own[i].rho })
			checks = append(checks, own...)
		}
		return checks, 0, nil
	})
}

func (c *check) correlate(s *study.Study, measure func(*drift) table.Number) {
	const leastItems, shufflesShown = 4, 400
	distances, others := c.perItem(dP), c.perItem(measure)
	x := probe.Pairs(distances, others, func(distance, _ float64) float64 { return distance })
	y := probe.Pairs(distances, others, func(_, other float64) float64 { return other })
	rng := stats.RNG(s.Seed, "check", c.model, c.against)
	c.rho = analysis.Unmeasured("needs 4 items")
	c.rho.Counts, c.rho.Exact = analysis.Counted(c.dP.Tally, len(x)), true
	if len(x) >= leastItems {
		c.rho.Why = "a measure does not vary"
	}
	if c.shuffled = c.rho; len(x) >= leastItems {
		c.rho.Value, c.rho.RawP = stats.SpearmanTest(rng, x, y, s.Shuffles)
	}
	if !c.rho.Tested() {
		return
	}
	// Bonett and Wright's interval, on Fisher's scale.
	centre, reach := math.Atanh(c.rho.Value), 1.959964*math.Sqrt((1+c.rho.Value*c.rho.Value/2)/float64(len(x)-3))
	c.rho.Low, c.rho.High = math.Tanh(centre-reach), math.Tanh(centre+reach)
	broken := make([]float64, shufflesShown)
	for i := range broken {
		rng.Shuffle(len(y), func(a, b int) { y[a], y[b] = y[b], y[a] })
		broken[i] = stats.Spearman(x, y)
	}
	c.shuffled.Value = stats.Mean(broken).Value
	c.shuffled.Low, c.shuffled.High = stats.PercentileInterval(broken)
}

func (r results) drawChecks(request figure.Request) (*figure.Figure, error) {
	checks, err := r.checks()
	model := r.Study.Models[r.Selected(request)]
	var rows []figure.Estimate
	for i := range checks {
		if c := &checks[i]; c.model == model {
			rows = append(rows, figure.Estimate{Label: "with " + c.label, Datum: c.rho.Shown(c.where())}, figure.Estimate{Label: c.label + ", shuffled", Datum: c.shuffled.Shown(c.where())})
		}
	}
	return &figure.Figure{
		Title: r.Label(checksPane.Title, model), Intervals: probe.Forest("rank correlation", rows, -1, 1, figure.Guide{Label: "no relation"}), Notes: []string{sameVectors},
		Caption: "The rank correlation of drift with two other measures, and the range that it has when shuffles break the pairs.",
	}, err
}

// drawPairs lists every pair, however many, since any may need rejecting.
func (r results) drawPairs(figure.Request) (*figure.Figure, error) {
	rejected, err := r.rejected(r.scope)
	list := &figure.List{}
	for _, it := range r.paired() {
		entry := figure.Entry{
			Title: prose.Join(": ", it.Partner.Property, it.Metaphor+" ≈ "+cmp.Or(it.Partner.Metaphor, it.Partner.Reading)),
			Datum: figure.Datum{Detail: "paired by " + it.Partner.by(), Where: it.where("", explain)},
			Lines: []figure.Line{{Label: "item " + it.ID, Text: it.asPartner().String()}, {Label: "its pair", Text: it.Partner.String()}},
		}
		if rejected[it] {
			entry.Title, entry.Warning = "REJECTED "+entry.Title, rejectedPair
		}
		list.Entries = append(list.Entries, entry)
	}
	return &figure.Figure{Caption: pairsPane.About, List: list}, err
}
