package meaning

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	orderChoice = "order"
	mostDrift   = "most drift"
	leastDrift  = "least drift"

	itemsTable = "meaning"
	relative   = "Drift only ranks items and models, under one embedder."
)

var (
	alignmentPane = figure.Pane{
		Name: "alignment", Title: "How far do its explanations drift?", Screens: figure.Overview | figure.Tests, Opens: "drift",
		About: "The intended readings of two metaphors with one property, R and R′, and the model's literal paraphrase S span a plane. " +
			"Drift (d_p) is the distance of the model's explanation M from it: lower is better. Agreement (cos_theta) is 1 when M leaves the line of R and R′ the way S does. " +
			"A model can shorten its drift by saying the same thing twice, so its distance from the readings alone (d_line) is given too. " +
			"Mismatched drift is taken from other metaphors' readings: drift means something only as far as it is lower than that.",
	}
	driftPane = figure.Pane{
		Name: "drift", Title: "What it says each metaphor means", Screens: figure.Overview | figure.Map | figure.Tests, Follows: []string{sample.Model},
		Choices: []figure.Choice{{Name: orderChoice, Options: []string{mostDrift, leastDrift}}},
		About:   "Each explanation beside what was meant, and how far it drifts. The drawing shows the plane of R, R′ and S as a floor, and the explanation M at its height above it.",
	}
)

func (d *design) driftAnalysis() meaningAnalysis {
	return d.only(meaningAnalysis{
		Question: "Does it explain what was meant?",
		Panes:    []meaningPane{{Pane: driftPane, Draw: results.drawDrift}, {Pane: alignmentPane, Draw: results.drawAlignment}},
		Tables: []meaningTable{{Fill: analysis.Rows(results.alignmentRows, relative), Info: table.Info{
			Name: "alignment", Title: "Drift of explanations", About: "How far each model's explanations lie from the plane of people's readings and its own paraphrase.",
		}}, {Fill: analysis.Rows(results.contrastRows), Info: table.Info{
			Name: "contrasts", Title: "Models compared on drift", About: "One model's d_p minus another's, on the items that both have.",
		}}, {Fill: analysis.Rows(results.itemRows, relative), Info: table.Info{
			Name: itemsTable, Title: "Drift of items", Long: true, About: "Each explanation against its item's plane.",
		}}},
		Findings: func(r results) ([]audit.Finding, error) {
			return append(probe.Findings(r.drifts, (*drifts).claims), probe.Findings(r.contrasts(dLine), r.contrastClaims)...), nil
		},
		Methods: "Each metaphor was paired with another that shares its property, as the file gave it or by the wording of people's readings. " +
			"Each model wrote an explanation M and, separately, a literal paraphrase S. With people's readings R and R′ of the pair, all were embedded by " + d.Study.Embedder + ". " +
			"d_p is M's distance from the affine plane through R, R′ and S, and cos θ is the cosine of the second principal angle between that plane and the one through R, R′ and M. " +
			"Means are over items, with 95% t intervals. The share of explanations nearer the right reading than the wrong one, leaving out those that only echo the metaphor, " +
			"was compared with that of the same model's explanations of five other items, by the normal form of a test that swaps them.",
	}, explain)
}

// claims opens with the main one.
func (d *drifts) claims() []probe.Claim {
	fact := "explains " + probe.OutOf(&d.fit, "metaphor") + " more like the right reading than the wrong one"
	claim := probe.Claim{
		Estimate: d.fit, Model: d.model, Pane: driftPane.Name, Where: d.where(), Trick: d.trick,
		Measure: "share nearer the right reading (explanations of other metaphors get " + table.Num(d.fit.Null).String() + ")",
		Fact:    fact, Above: ", more than chance would", Below: ", fewer than chance would", Otherwise: fact + ", which could be chance",
		Open: "whether its explanations keep what was meant",
	}
	if d.fit.N == 0 && d.dP.N > 0 && d.dPMismatched.N > 0 {
		claim.Estimate, claim.Measure = d.dP, "drift"
		claim.Fact = "drifts " + table.Num(d.dP.Value).String() + " from the intended readings, and " + table.Num(d.dPMismatched.Value).String() + " from other metaphors'; a test needs wrong readings too"
	}
	if ranked := d.ranked(); len(ranked) > 0 {
		typical := ranked[len(ranked)/2]
		claim.Example = typical.item.Metaphor + " → " + typical.explanation
	}
	if d.pulled == "" {
		return []probe.Claim{claim}
	}
	return []probe.Claim{claim, {Estimate: d.dP, Model: d.model, Pane: alignmentPane.Name, Where: d.where(), Trick: d.pulled}}
}

// contrast is one model's mean distance less another's, on the items that both have.
type contrast struct {
	model, other *drifts
	analysis.Estimate
}

func (r results) contrasts(distance func(*drift) table.Number) (all []*contrast) {
	for i, a := range r.drifts {
		for _, b := range r.drifts[i+1:] {
			c := &contrast{a, b, analysis.Mean(probe.Differences(a.perItem(distance), b.perItem(distance)), a.dP.Plus(b.dP.Counts).Tally, -2, 2)}
			c.RawP, all = c.P(), append(all, c)
		}
	}
	analysis.Correct(len(all), func(i int) *analysis.Estimate { return &all[i].Estimate })
	return all
}

// contrastClaims credits the nearer model only if its explanations are shown to fit their items.
func (d *design) contrastClaims(c *contrast) []probe.Claim {
	nearer := c.model
	if c.Rises() {
		nearer = c.other
	}
	if !c.Tested() || c.Significant() && (nearer.trick != "" || !nearer.fit.Significant() || !nearer.fit.Rises()) {
		return nil
	}
	other := d.Short(c.other.model)
	return []probe.Claim{{
		Estimate: c.Estimate, Model: c.model.model, Measure: "difference in distance from the readings", Pane: alignmentPane.Name,
		Where: append(c.model.where(), sample.Facet{Name: sample.Model, Value: c.other.model}),
		Above: "strays further from what was meant than " + other + " does", Below: "stays nearer to what was meant than " + other + " does",
		Otherwise: "is not shown to stray more or less than " + other, Open: "whether it strays more or less than " + other,
	}}
}

func (r results) drawAlignment(figure.Request) (*figure.Figure, error) {
	var rows []figure.Estimate
	row := func(label string, datum func(*drifts) figure.Datum) {
		for _, d := range r.drifts {
			rows = append(rows, figure.Estimate{Label: r.Label(label, d.model), Datum: datum(d)})
		}
	}
	row("nearer right than wrong", func(d *drifts) figure.Datum {
		return d.fit.Shown(d.where(), "mismatched "+d.fit.Number(d.fit.Null).String())
	})
	row("drift", func(d *drifts) figure.Datum { return d.shown(&d.dP) })
	row("drift, mismatched", func(d *drifts) figure.Datum { return d.shown(&d.dPMismatched) })
	row("distance from readings", func(d *drifts) figure.Datum { return d.shown(&d.dLine) })
	row("agrees with paraphrase", func(d *drifts) figure.Datum { return d.shown(&d.cosTheta) })
	return &figure.Figure{
		Intervals: probe.Forest("mean over metaphors", rows, 0, 1), Notes: []string{relative},
		Caption: "Means with 95% intervals. Lower is better for drift and distance, and higher for the others.",
	}, nil
}

func (r results) drawDrift(request figure.Request) (*figure.Figure, error) {
	d := r.drifts[r.Selected(request)]
	ranked, axis := d.ranked(), figure.Scale{Label: "drift", Max: 1}
	if len(ranked) > 0 {
		axis.Max = max(1, ranked[len(ranked)-1].distance)
	}
	if request.Choices.Get(orderChoice) != leastDrift {
		slices.Reverse(ranked)
	}
	f := &figure.Figure{Title: r.Label(driftPane.Title, d.model), Caption: driftPane.About}
	return analysis.Listing(f, axis, itemsTable, ranked, func(one *drift) figure.Entry {
		detail := prose.Join(" · ", "agreement "+one.cosTheta.String(), "distance from readings "+one.dLine.String(), one.cosTheta.Why)
		return figure.Entry{
			Title: one.item.Metaphor, Sketch: one.sketch(),
			Datum: figure.Datum{Value: one.dP, N: 1, Detail: detail, Where: append(one.item.where(d.model, explain), sample.Facet{Name: taskFacet, Value: string(paraphrase)})},
			Lines: []figure.Line{
				{Label: "explains (M)", Text: one.explanation}, {Label: "meant (R)", Text: one.item.Readings[0]},
				{Label: "its pair (R′)", Text: one.item.Partner.Reading}, {Label: "restates (S)", Text: one.paraphrase},
			},
		}
	}), nil
}
