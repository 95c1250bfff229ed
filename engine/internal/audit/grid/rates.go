package grid

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/review/rate"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	ratesPane     = "rates"
	cellRatesPane = "cell-rates"

	// measureLabel is the main grid's other measure, beside its images.
	measureLabel = "labels"

	noLabels   = "No sample has a label yet. Label some in the blind queue, send a packet with `troposcope review export`, or name a judge."
	aboutRates = "How often a sample earns each label. Reviewers' rates rest on blind labels of samples drawn at random. A judge is a model, " +
		"and its own rates are biased: the corrected rate joins the two, and its interval holds however bad the judge is."
)

func ratesAnalysis(g *grid) gridAnalysis {
	byLabel := []figure.Choice{{Name: figure.Measure, Options: g.labelOrder()}}
	a := gridAnalysis{
		Tables: []gridTable{{Info: table.Info{Name: "rates", Title: "How often is each label given?", About: aboutRates, Long: true}, Fill: labelTable(rateRows)}},
		Panes: []gridPane{
			{Pane: figure.Pane{Name: ratesPane, Title: "How often is each label given?", About: aboutRates, Screens: figure.Tests, Follows: byModel, Choices: byLabel}, Draw: labelFigure(ratesFigure)},
			{Pane: figure.Pane{Name: cellRatesPane, Title: "Labels, cell by cell", About: aboutRates, Screens: figure.Tests, Follows: byModel, Choices: byLabel}, Draw: labelFigure(cellRatesFigure)},
		},
		Findings: perModel(withLabels(rateFindings)),
		Methods:  "Any rate of reviewers' labels rests on blind labels of randomly drawn samples, with Wilson's interval, and two rates are compared by Fisher's test.",
	}
	if g.study.Judge != "" {
		a.Methods += " The model " + g.study.Judge + " labelled every sample, and read the images that the rules could not. " +
			"Its rates are corrected with the reviewers' by prediction-powered inference (Angelopoulos and others, 2023), with a tuned weight."
	}
	return a
}

// labelTable makes a table from each model that has labels.
func labelTable[Row any](rows func(*view, *labelGrid) ([]Row, error)) func(*view, table.Info) (*table.Table, error) {
	return func(v *view, info table.Info) (*table.Table, error) {
		t, err := tabulate(v, info, func(model string) ([]Row, error) { return withLabels(rows)(v, model) })
		return analysis.Noted(t, v.judgeNote()), err
	}
}

// labelFigure draws the selected model's labels, if it has any, for the chosen label.
func labelFigure(draw func(v *view, g *labelGrid, label string) (*figure.Figure, error)) func(*view, figure.Request) (*figure.Figure, error) {
	return func(v *view, request figure.Request) (*figure.Figure, error) {
		g, err := loadLabels(v, v.selected(request).model)
		if g == nil {
			return &figure.Figure{Empty: noLabels}, err
		}
		return draw(v, g, request.Choices.Get(figure.Measure))
	}
}

func (g *grid) judgeName() string { return study.ShortName(g.study.Judge) }

func (g *grid) judgeNote() string {
	return either(g.study.Judge == "", "", "The judge is a model, "+g.judgeName()+". Its labels are no person's, and a rate from them alone is biased.")
}

type rateRow struct {
	cellColumns
	Label   string       `col:"label"   about:"The label."`
	N       int          `col:"n"       about:"Samples labelled: by the judge in its own rows, and by people in all others."`
	Rate    table.Number `col:"rate"    about:"The share of samples that earn the label. One with several reviewers is split evenly among their labels."`
	Low     table.Number `col:"low"     about:"Lower end of the 95% interval. The judge's own allows for chance, and not for its bias."`
	High    table.Number `col:"high"    about:"Upper end of the 95% interval."`
	Source  rate.Source  `col:"source"  about:"reviewers (blind, drawn at random), judge (a model), corrected (both), or picked (all of people's labels, however they came)."`
	Samples int          `col:"samples" about:"Samples that could be labelled."`
}

func rateRows(v *view, g *labelGrid) (rows []rateRow, _ error) {
	add := func(concept, culture string, pool *rate.Pool) {
		for _, source := range pool.Sources() {
			for _, label := range v.review.Labels {
				e := pool.Rate(source, label).Estimate()
				rows = append(rows, rateRow{cellColumns{g.model, concept, culture}, label, e.N, e.Number(e.Value), e.Number(e.Low), e.Number(e.High), source, pool.Samples})
			}
		}
	}
	for i, place := range v.cellsOf(variant{model: g.model}, v.cultures) {
		add(place.Concept, place.Culture, rate.NewPool(g.cells[i]))
	}
	for i := 0; i < len(v.cultures) && len(v.concepts) > 1; i++ {
		add(conceptLabel(allConcepts), v.cultures[i], g.cultures[i])
	}
	return rows, nil
}

// sourceWords say whose labels a figure shows.
var sourceWords = map[rate.Source]string{
	rate.Corrected: "judge, corrected", rate.Reviewers: "reviewers", rate.Judge: "judge alone, a model", rate.Picked: "reviewers, not at random",
}

func rateDatum(r rate.Rate, pool *rate.Pool, where sample.Facets) figure.Datum {
	e := r.Estimate()
	if r.N == 0 {
		return e.Described(where)
	}
	d := e.Described(where, sourceWords[r.Source], outOf(r.N, pool.Samples)+" labelled"+either(r.Source == rate.Corrected, " by people", ""))
	d.Warning = cmp.Or(d.Warning, e.Why)
	return d
}

func (g *grid) meaningOf(label string) string {
	return either(g.review.Definitions[label] == "", "", " "+quoted(label)+" means: "+g.review.Definitions[label])
}

func (g *grid) defaultsQuestionNote() []string {
	if !g.hasDefault() {
		return nil
	}
	return []string{"Default's replies were labelled under another question: " + g.review.DefaultQuestion}
}

func ratesFigure(v *view, g *labelGrid, label string) (*figure.Figure, error) {
	f := &figure.Figure{
		Name: ratesPane + "-" + fmt.Sprint(slices.Index(v.review.Labels, label)+1), Title: "How often is a reply labelled " + quoted(label) + "?",
		Caption:   "The share of each culture's replies that earn the label, with its 95% interval. n is how many were labelled." + v.meaningOf(label),
		Intervals: &figure.Intervals{Scale: figure.Scale{Label: "share of replies", Max: 1}},
	}
	for i, pool := range g.cultures {
		sources := pool.Sources()
		for _, source := range sources {
			if source != sources[0] && source != rate.Judge {
				continue
			}
			d := rateDatum(pool.Rate(source, label), pool, v.where(variant{model: g.model}, allConcepts, v.cultures[i]))
			f.Intervals.Rows = append(f.Intervals.Rows, figure.Estimate{Label: v.cultures[i] + " · " + sourceWords[source], Datum: d})
		}
		if i == 0 && len(sources) > 0 {
			f.Notes = v.defaultsQuestionNote()
		}
	}
	if note := v.judgeNote(); note != "" {
		f.Notes = append(f.Notes, note)
	}
	return f, nil
}

// cellSource chooses one source for a whole heatmap, so that a model's labels never stand among people's.
func (g *labelGrid) cellSource() func(*rate.Pool, string) rate.Rate {
	only := func(source rate.Source) func(*rate.Pool, string) rate.Rate {
		return func(p *rate.Pool, label string) rate.Rate { return p.Rate(source, label) }
	}
	has := func(source rate.Source) bool {
		return slices.ContainsFunc(g.cells, func(c *rate.Cell) bool { return slices.Contains(rate.NewPool(c).Sources(), source) })
	}
	switch {
	case has(rate.Reviewers):
		return func(p *rate.Pool, label string) rate.Rate {
			if best := p.Best(label); best.Source.Stands() {
				return best
			}
			return rate.Rate{}
		}
	case has(rate.Judge):
		return only(rate.Judge)
	}
	return only(rate.Picked)
}

// labelHeatmap draws a rate for each cell, and a last row for all concepts.
func labelHeatmap(v *view, g *labelGrid, datum func(pool *rate.Pool, rateOf func(string) rate.Rate, where sample.Facets) figure.Datum) *figure.Figure {
	rows, source, whose := slices.Clone(v.concepts), g.cellSource(), rate.Picked
	if len(rows) > 1 {
		rows = append(rows, conceptLabel(allConcepts))
	}
	labelled, all := 0, 0
	h := analysis.Heatmap(rows, v.cultures, figure.Scale{Label: "share of replies"}, func(i int, concept, culture string) figure.Datum {
		pool := g.cultures[i%len(v.cultures)]
		if i >= len(g.cells) {
			concept = allConcepts
		} else if pool = rate.NewPool(g.cells[i]); pool.Samples > 0 {
			r := source(pool, v.review.Labels[0])
			if labelled, all = labelled+r.N, all+pool.Samples; r.N > 0 {
				whose = r.Source
			}
		}
		return datum(pool, func(label string) rate.Rate { return source(pool, label) }, v.where(variant{model: g.model}, concept, culture))
	})
	h.Scale.Min, h.Scale.Max = 0, 1
	f := &figure.Figure{Heatmap: h}
	switch counted := plain.Integer(labelled) + " of " + plain.Count(all, "reply"); whose {
	case rate.Judge:
		f.Title, f.Notes = ", by a model", []string{"The judge labelled " + counted + ". " + v.judgeNote()}
	case rate.Picked:
		f.Notes = []string{"Reviewers labelled " + counted + ", not blind or not at random, so these shares describe only those."}
	default:
		f.Title, f.Notes = ", by reviewers", []string{"Reviewers labelled " + counted + ", blind and at random." +
			either(v.study.Judge == "", "", fmt.Sprintf(" Where they labelled %d or more, the judge's labels narrow the share.", rate.FewestCorrecting))}
	}
	return f
}

func cellRatesFigure(v *view, g *labelGrid, label string) (*figure.Figure, error) {
	f := labelHeatmap(v, g, func(pool *rate.Pool, rateOf func(string) rate.Rate, where sample.Facets) figure.Datum {
		return rateDatum(rateOf(label), pool, where)
	})
	f.Name, f.Title = cellRatesPane+"-"+fmt.Sprint(slices.Index(v.review.Labels, label)+1), "Share labelled "+quoted(label)+f.Title
	f.Caption = "The share of each cell's replies that earn the label." + v.meaningOf(label)
	return f, nil
}

// commonestLabelFigure is the main grid with labels in place of images.
func commonestLabelFigure(v *view, g *labelGrid, _ string) (*figure.Figure, error) {
	f := labelHeatmap(v, g, func(pool *rate.Pool, rateOf func(string) rate.Rate, where sample.Facets) figure.Datum {
		top := slices.MaxFunc(v.review.Labels, func(a, b string) int { return cmp.Compare(rateOf(a).Count, rateOf(b).Count) })
		r := rateOf(top)
		d := rateDatum(r, pool, where)
		if r.N > 0 {
			d.Label = fmt.Sprintf("%s %s/%d", top, roughly(r.Count), r.N)
		}
		return d
	})
	f.Heatmap.Rows, f.Heatmap.Cells, f.Heatmap.Words = v.concepts, f.Heatmap.Cells[:len(g.cells)], true
	f.Name, f.Title = imagesPane+"-"+measureLabel, "How is it labelled"+f.Title+"?"
	f.Caption = "Each cell's commonest label, and how many of its labelled replies have it."
	return f, nil
}

// roughly writes a count that may hold parts of samples on which reviewers differ.
func roughly(count float64) string { return plain.Integer(int(count + 0.5)) }

// labelIllustrations shows every label's rates, and the first one cell by cell.
func (g *grid) labelIllustrations(model string) (requests []figure.Request) {
	for _, label := range g.labelOrder() {
		request := show(ratesPane, model)
		request.Choices = sample.Where(figure.Measure, label)
		requests = append(requests, request)
	}
	return append(requests, show(cellRatesPane, model), show(rateDifferencesPane, model), show(judgePane, model))
}
