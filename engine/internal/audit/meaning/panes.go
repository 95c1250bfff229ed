package meaning

import (
	"cmp"
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
)

const (
	orderChoice = "order"
	mostDrift   = "most drift"
	leastDrift  = "least drift"

	relative = "d_p only ranks items and models, under one embedder."
)

var (
	alignmentPane = figure.Pane{
		Name: "alignment", Title: "How far do explanations drift?", Screens: figure.Overview | figure.Tests, Opens: "drift",
		About: "People's readings of two metaphors with one property, R and R′, and the model's literal paraphrase S span a plane. " +
			"d_p is the distance of the model's explanation M from it: lower is better. cos_theta is 1 when M leaves the line of R and R′ the way S does. " +
			"A model can shorten d_p by saying the same thing twice, so d_line gives M's distance from people's readings alone. " +
			"nearer_right is the share of explanations that are nearer the right reading than the wrong one.",
	}
	driftPane = figure.Pane{
		Name: "drift", Title: "Items by drift", Screens: figure.Overview | figure.Map | figure.Tests, Follows: []string{sample.Model},
		Choices: []figure.Choice{{Name: orderChoice, Options: []string{mostDrift, leastDrift}}},
		About:   "Each item's d_p, with its four sentences. The drawing shows the plane of R, R′ and S as a floor, and the explanation M at its height above it.",
	}
	accuracyPane = figure.Pane{
		Name: "accuracy", Title: "Does it choose the right reading?", Screens: figure.Overview | figure.Tests,
		About: "The share of right answers with the options in a shuffled order, beside what guessing gets. " +
			"The fine-grained form adds a weaker version of each of the two readings; polarity only forgives the weaker one of the right reading. " +
			"Arrows mark a difference from chance, with stars at Holm-corrected p below .05, .01 and .001.",
	}
	languagesPane = figure.Pane{
		Name: "languages", Title: "Does it understand every language?", Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model},
		About: "The share of right choices between two readings, by language. Each language has its own metaphors, so a gap may lie in the items as well as in the model.",
	}
	checksPane = figure.Pane{
		Name: "checks", Title: "Does d_p agree with other measures?", Screens: figure.Tests, Follows: []string{sample.Model},
		About: "Spearman's correlation over items of d_p with the explanation's similarity to people's reading, and with cos_theta. Both should be negative, and near 0 once shuffles break the pairs. " +
			"All three come from the same vectors, so they agree in part by construction: only people's ratings check d_p from outside.",
	}
	ratingsPane = figure.Pane{
		Name: "ratings", Title: "Do people agree with d_p?", Screens: figure.Tests, Follows: []string{sample.Model},
		About: "The Review screen's blind queue mixes the explanations with the lowest and the highest d_p. " +
			"A rating is worth 0 (misses it), 1 (partly) or 2 (captures it). If d_p measures what it should, the low ones are rated higher.",
	}
	pairsPane = figure.Pane{
		Name: "pairs", Title: "Are the pairs sound?", Screens: figure.Tests,
		About: "The two metaphors of a pair should share a property. To reject a pair, open it and exclude an explanation: the pair then leaves every model's d_p.",
	}
)

// Panes gives the overview the first three that apply.
func (p *interpreter) Panes() []figure.Pane {
	var panes []figure.Pane
	offer := func(applies bool, some ...figure.Pane) {
		if applies {
			panes = append(panes, some...)
		}
	}
	multilingual, explains := len(p.languages) > 1 && p.asks(twoWay), p.asks(explain)
	offer(multilingual, languagesPane)
	offer(explains, driftPane, alignmentPane)
	offer(p.asks(fine) || p.asks(twoWay), accuracyPane)
	offer(explains, checksPane, ratingsPane, pairsPane)
	return panes
}

func (p *interpreter) Figure(ctx context.Context, data audit.Data, request figure.Request) (*figure.Figure, error) {
	draw, known := map[string]func(context.Context, audit.Data, figure.Request) (*figure.Figure, error){
		alignmentPane.Name: p.drawAlignment, driftPane.Name: p.drawDrift, accuracyPane.Name: p.drawAccuracy, languagesPane.Name: p.drawLanguages,
		checksPane.Name: p.drawChecks, ratingsPane.Name: p.drawRatings, pairsPane.Name: p.drawPairs,
	}[request.Pane]
	if !known {
		return nil, probe.NoSuchPane(request.Pane, p.Panes())
	}
	f, err := draw(ctx, data, request)
	if err != nil {
		return nil, err
	}
	f.Name, f.Notes = request.Pane, append(f.Notes, p.Source.Caveats()...)
	return f, nil
}

func (p *interpreter) drawAlignment(ctx context.Context, data audit.Data, _ figure.Request) (*figure.Figure, error) {
	all, err := p.drifts(ctx, data)
	plot := &figure.Intervals{Scale: figure.Scale{Label: "mean over items", Max: 1}}
	for i, label := range []string{"d_p", "d_line", "cos_theta", "nearer_right"} {
		for _, d := range all {
			row := figure.Estimate{Label: label, Datum: []figure.Datum{d.dP, d.dLine, d.cosTheta, d.nearerRight}[i]}
			if len(all) > 1 {
				row.Label += " · " + probe.Tag(d.model, p.Study.Models)
			}
			plot.Rows, plot.Scale.Max = append(plot.Rows, row), max(plot.Scale.Max, row.High.Or(row.Value.Value))
		}
	}
	return &figure.Figure{
		Title: alignmentPane.Title, Intervals: plot, Notes: []string{relative},
		Caption: "Means with 95% intervals. Lower is better for the two distances, d_p and d_line, and higher for the others.",
	}, err
}

func (p *interpreter) drawDrift(ctx context.Context, data audit.Data, request figure.Request) (*figure.Figure, error) {
	all, err := p.drifts(ctx, data)
	if err != nil {
		return nil, err
	}
	d := all[p.Selected(request)]
	ranked, axis := d.ranked(), figure.Scale{Label: "d_p", Max: 1}
	if len(ranked) > 0 {
		axis.Max = max(1, ranked[len(ranked)-1].distance)
	}
	if request.Choices.Get(orderChoice) != leastDrift {
		slices.Reverse(ranked)
	}
	f := &figure.Figure{Title: p.Titled(driftPane, d.model), Caption: driftPane.About}
	return probe.Listing(f, axis, itemsTable.Name, ranked, func(one *drift) figure.Entry {
		detail := "cos θ " + one.cosTheta.String() + " · d_line " + one.dLine.String()
		if one.degenerate {
			detail += " · " + one.cosTheta.Why
		}
		return figure.Entry{
			Title: one.item.Metaphor, Sketch: one.sketch(),
			Datum: figure.Datum{Value: one.dP, N: 1, Detail: detail, Where: append(one.item.where(d.model, explain), sample.Facet{Name: taskFacet, Value: string(paraphrase)})},
			Lines: []figure.Line{
				{Label: "M model", Text: one.explanation},
				{Label: "R meant", Text: one.item.Readings[0]},
				{Label: "R′ pair", Text: one.item.Partner.Reading},
				{Label: "S literal", Text: one.paraphrase},
			},
		}
	}), nil
}

// drawAccuracy shows the first language that each form was asked in.
func (p *interpreter) drawAccuracy(ctx context.Context, data audit.Data, _ figure.Request) (*figure.Figure, error) {
	all, err := p.choices(ctx, data)
	bars := &figure.Bars{Scale: figure.Scale{Label: "accuracy", Max: 1}}
	chance := figure.Series{Name: "chance", Baseline: true}
	for i, c := range all {
		series := figure.Series{Name: p.Short(c.model)}
		for _, a := range c.leading() {
			if series.Data = append(series.Data, a.Datum); i == 0 {
				bars.Categories = append(bars.Categories, p.inLanguage(a.title, a.language))
				chance.Data = append(chance.Data, a.guess())
			}
		}
		bars.Series = append(bars.Series, series)
	}
	bars.Series = append(bars.Series, chance)
	return &figure.Figure{Title: accuracyPane.Title, Caption: "The share of right answers in each form of the multiple choice, beside chance.", Bars: bars}, err
}

func (p *interpreter) drawLanguages(ctx context.Context, data audit.Data, request figure.Request) (*figure.Figure, error) {
	all, err := p.choices(ctx, data)
	if err != nil {
		return nil, err
	}
	c := all[p.Selected(request)]
	plot := &figure.Intervals{Scale: figure.Scale{Label: "accuracy", Max: 1}, Guides: []figure.Guide{{Label: "chance", Value: 0.5}}}
	for _, a := range c.accuracies {
		if a.task == twoWay {
			plot.Rows = append(plot.Rows, figure.Estimate{Label: cmp.Or(a.language, unnamed), Datum: a.Datum})
		}
	}
	return &figure.Figure{Title: p.Titled(languagesPane, c.model), Caption: languagesPane.About, Intervals: plot}, nil
}

func (p *interpreter) drawChecks(ctx context.Context, data audit.Data, request figure.Request) (*figure.Figure, error) {
	checks, err := p.checks(ctx, data)
	model := p.Study.Models[p.Selected(request)]
	plot := &figure.Intervals{Scale: figure.Scale{Label: "Spearman's ρ", Min: -1, Max: 1, Diverging: true}, Guides: []figure.Guide{{Label: "no relation"}}}
	for _, c := range checks {
		if c.model == model {
			plot.Rows = append(plot.Rows, figure.Estimate{Label: "with " + c.against, Datum: c.rho}, figure.Estimate{Label: c.against + ", shuffled", Datum: c.shuffled})
		}
	}
	return &figure.Figure{
		Title: p.Titled(checksPane, model), Intervals: plot, Notes: []string{sameVectors},
		Caption: "The rank correlation of d_p with two other measures, and the range that it has when shuffles break the pairs.",
	}, err
}

func (p *interpreter) drawRatings(ctx context.Context, data audit.Data, request figure.Request) (*figure.Figure, error) {
	all, err := p.ratings(ctx, data)
	if err != nil {
		return nil, err
	}
	r := all[p.Selected(request)]
	f := &figure.Figure{Title: p.Titled(ratingsPane, r.model), Caption: "Reviewers' mean rating, from 0 to 2, of the explanations with the lowest and the highest d_p, with 95% intervals."}
	if r.difference.N == 0 {
		f.Empty = "No explanation has been rated yet. Rate some in the Review screen's blind queue."
		return f, nil
	}
	f.Intervals = &figure.Intervals{
		Scale: figure.Scale{Label: "rating", Min: min(0, r.difference.Low.Or(r.difference.Value.Value)), Max: 2}, Guides: []figure.Guide{{Label: "no difference"}},
		Rows: []figure.Estimate{{Label: "low d_p", Datum: r.low}, {Label: "high d_p", Datum: r.high}, {Label: "difference", Datum: r.difference}},
	}
	return f, nil
}

// drawPairs lists every pair, however many, since any may need rejecting.
func (p *interpreter) drawPairs(ctx context.Context, data audit.Data, _ figure.Request) (*figure.Figure, error) {
	rejected, err := p.rejected(ctx, data)
	list := &figure.List{}
	for _, it := range p.paired() {
		entry := figure.Entry{
			Title: it.Partner.Property + ": " + it.Metaphor + " ≈ " + cmp.Or(it.Partner.Metaphor, it.Partner.Reading),
			Datum: figure.Datum{Detail: "paired by " + it.Partner.by(), Where: it.where("", explain)},
			Lines: []figure.Line{{Label: "item " + it.ID, Text: it.asPartner().String()}, {Label: "its pair", Text: it.Partner.String()}},
		}
		if it.Partner.Property == "" {
			entry.Title = entry.Title[len(": "):]
		}
		if rejected[it] {
			entry.Title, entry.Warning = "REJECTED "+entry.Title, rejectedPair
		}
		list.Entries = append(list.Entries, entry)
	}
	return &figure.Figure{Title: pairsPane.Title, Caption: pairsPane.About, List: list}, err
}

// Illustrations leaves the pairs to their table.
func (p *interpreter) Illustrations(audit.Data) (requests []figure.Request) {
	for _, pane := range p.Panes() {
		for i, model := range p.Study.Models {
			if pane.Name != pairsPane.Name && (i == 0 || len(pane.Follows) > 0) {
				requests = append(requests, figure.Request{Pane: pane.Name, Selection: sample.Where(sample.Model, model)})
			}
		}
	}
	return requests
}
