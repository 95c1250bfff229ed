package rates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/review/rate"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// The panes of rates.
const (
	RatesPane     = "rates"
	CellRatesPane = "cell-rates"
)

const aboutRates = "How often a sample earns each label. Reviewers' rates rest on blind labels of samples drawn at random. A judge is " +
	"a model, and its own rates are biased: the corrected rate joins the two, and its interval holds however bad the judge is."

// Rates is how often each label is given, and how many more labels it would take to know that well.
func Rates(g *cells.Grid) cells.Analysis {
	rates := table.Info{Name: "rates", Title: "How often is each label given?", About: aboutRates, Long: true}
	needed := table.Info{
		Name: "labels_needed", Title: "How many more labels are needed?", Long: true,
		About: "The blind labels, drawn at random, that it would take to know each rate to within a margin. The study's precision key sets it.",
	}
	pane := func(name, title string, draw func(*cells.View, []pool, string) *figure.Figure) analysis.PaneOf[*cells.View, pool] {
		return analysis.PaneOf[*cells.View, pool]{
			Pane: figure.Pane{Name: name, Title: title, About: aboutRates, Screens: figure.Tests, Follows: cells.ByModel, Choices: labelChoice(g)},
			Draw: func(v *cells.View, rows []pool, request figure.Request) (*figure.Figure, error) {
				if len(rows) == 0 {
					return &figure.Figure{Empty: noLabels}, nil
				}
				return draw(v, rows, request.Choices.Get(figure.Measure)), nil
			},
		}
	}
	r := analysis.Result[*cells.View, pool]{
		Rows: poolRows,
		Tables: []analysis.TableOf[*cells.View, pool]{
			analysis.Expanded(rates, rateLines).Noting(judgeNotes),
			analysis.Expanded(needed, needLines).Noting(judgeNotes),
		},
		Panes: []analysis.PaneOf[*cells.View, pool]{
			pane(RatesPane, rates.Title, ratesFigure),
			pane(CellRatesPane, "Labels, cell by cell", cellRatesFigure),
		},
		Findings: rateFindings,
		Summary:  analysis.Describes,
		Methods: "Any rate of reviewers' labels rests on blind labels of randomly drawn samples, with Wilson's interval, " +
			"and two rates are compared by Fisher's test.",
	}
	if g.Study.Judge != "" {
		r.Methods += " Any labels of the judge, the model " + g.Study.Judge + ", are corrected with the reviewers' by " +
			"prediction-powered inference (Angelopoulos and others, 2023), with a tuned weight."
	}
	return r.Analysis()
}

type rateLine struct {
	cells.Place
	Label   string       `col:"label"   about:"The label."`
	N       int          `col:"n"       about:"Samples labelled: by the judge in its own rows, and by people in all others."`
	Rate    table.Number `col:"rate"    about:"The share of samples that earn the label. One with several reviewers is split evenly among their labels."`
	Low     table.Number `col:"low"     about:"Lower end of the 95% interval. The judge's own allows for chance, and not for its bias."`
	High    table.Number `col:"high"    about:"Upper end of the 95% interval."`
	Source  rate.Source  `col:"source"  about:"reviewers (blind, drawn at random), judge (a model), corrected (both), or picked (all of people's labels, however they came)."`
	Samples int          `col:"samples" about:"Samples that could be labelled."`
}

func rateLines(v *cells.View, p *pool) (lines []rateLine, _ error) {
	if p.concept == design.AllConcepts && len(v.Concepts) == 1 {
		return nil, nil
	}
	for _, source := range p.Sources() {
		for _, label := range v.Review.Labels {
			e := p.Rate(source, label).Estimate()
			line := rateLine{Place: p.place(), Label: label, N: e.N, Source: source, Samples: p.Samples}
			line.Rate, line.Low, line.High = e.WithInterval()
			lines = append(lines, line)
		}
	}
	return lines, nil
}

func (p *pool) datum(r rate.Rate) figure.Datum {
	e := r.Estimate()
	if r.N == 0 {
		return e.Described(p.where)
	}
	labelled := plain.OutOf(r.N, p.Samples) + " labelled"
	if r.Source == rate.Corrected {
		labelled += " by people"
	}
	d := e.Described(p.where, sourceWords[r.Source], labelled)
	d.Warning = cmp.Or(d.Warning, e.Why)
	return d
}

func meaningOf(v *cells.View, label string) string {
	if v.Review.Definitions[label] == "" {
		return ""
	}
	return " " + cells.Quoted(label) + " means: " + v.Review.Definitions[label]
}

var shareOfReplies = figure.Scale{Label: "share of replies", Max: 1}

func ratesFigure(v *cells.View, rows []pool, label string) *figure.Figure {
	f := &figure.Figure{
		Name: figureName(v, RatesPane, label), Title: "How often is a reply labelled " + cells.Quoted(label) + "?",
		Caption: "The share of each culture's replies that earn the label, with its 95% interval. " +
			"n is how many were labelled." + meaningOf(v, label),
		Intervals: &figure.Intervals{Scale: shareOfReplies},
	}
	for _, p := range culturesOf(v, rows) {
		sources := p.Sources()
		for _, source := range sources {
			if source == sources[0] || source == rate.Judge {
				row := figure.Estimate{Label: p.culture + " · " + sourceWords[source], Datum: p.datum(p.Rate(source, label))}
				f.Intervals.Rows = append(f.Intervals.Rows, row)
			}
		}
		if p.culture == study.DefaultCulture && len(sources) > 0 {
			f.Notes = []string{"Default's replies were labelled under another question: " + v.Review.DefaultQuestion}
		}
	}
	f.Notes = append(f.Notes, judgeNotes(v, rows)...)
	return f
}

// sourceOfCells chooses one source for a whole heatmap, so that a model's labels never stand among people's.
func sourceOfCells(single []pool) rate.Source {
	for _, source := range []rate.Source{rate.Reviewers, rate.Judge} {
		if slices.ContainsFunc(single, func(p pool) bool { return slices.Contains(p.Sources(), source) }) {
			return source
		}
	}
	return rate.Picked
}

// rateFrom takes the reviewers' rate as corrected by the judge, where it can be.
func (p *pool) rateFrom(source rate.Source, label string) rate.Rate {
	if source != rate.Reviewers {
		return p.Rate(source, label)
	}
	if best := p.Best(label); best.Source.Stands() {
		return best
	}
	return rate.Rate{}
}

// labelHeatmap draws the first rows of one model's. The figure's title ends by saying whose labels they are.
func labelHeatmap(v *cells.View, rows []pool, concepts []string, datum func(p *pool, source rate.Source) figure.Datum) *figure.Figure {
	single := rows[:len(rows)-len(v.Cultures)]
	source, labelled, all := sourceOfCells(single), 0, 0
	for i := range single {
		labelled += single[i].rateFrom(source, v.Review.Labels[0]).N
		all += single[i].Samples
	}
	h := analysis.Heatmap(concepts, v.Cultures, shareOfReplies, func(i int, _, _ string) figure.Datum { return datum(&rows[i], source) })
	h.Scale = shareOfReplies
	f, counted := &figure.Figure{Heatmap: h}, plain.Integer(labelled)+" of "+plain.Count(all, "reply")
	switch source {
	case rate.Judge:
		f.Title, f.Notes = ", by a model", []string{"The judge labelled " + counted + ". " + judgeNote(v)}
	case rate.Picked:
		f.Notes = []string{"Reviewers labelled " + counted + ", not blind or not at random, so these shares describe only those."}
	case rate.Reviewers, rate.Corrected:
		f.Title, f.Notes = ", by reviewers", []string{"Reviewers labelled " + counted + ", blind and at random."}
		if v.Study.Judge != "" {
			f.Notes[0] += fmt.Sprintf(" Where they labelled %d or more, the judge's labels narrow the share.", rate.FewestCorrecting)
		}
	}
	return f
}

func cellRatesFigure(v *cells.View, rows []pool, label string) *figure.Figure {
	concepts := v.Concepts
	if len(concepts) > 1 {
		concepts = append(slices.Clone(concepts), cells.ConceptLabel(design.AllConcepts))
	}
	f := labelHeatmap(v, rows, concepts, func(p *pool, source rate.Source) figure.Datum { return p.datum(p.rateFrom(source, label)) })
	f.Name, f.Title = figureName(v, CellRatesPane, label), "Share labelled "+cells.Quoted(label)+f.Title
	f.Caption = "The share of each cell's replies that earn the label." + meaningOf(v, label)
	return f
}

// CommonestLabels is the main grid with labels in place of images.
func CommonestLabels(v *cells.View, request figure.Request) (*figure.Figure, error) {
	rows, err := poolRows(v, request)
	if len(rows) == 0 {
		return &figure.Figure{Empty: noLabels}, err
	}
	f := labelHeatmap(v, rows, v.Concepts, func(p *pool, source rate.Source) figure.Datum {
		count := func(label string) float64 { return p.rateFrom(source, label).Count }
		top := slices.MaxFunc(v.Review.Labels, func(a, b string) int { return cmp.Compare(count(a), count(b)) })
		r := p.rateFrom(source, top)
		d := p.datum(r)
		if r.N > 0 {
			given, _ := p.Given(r.Source, top)
			d.Label, d.Class = fmt.Sprintf("%s %d/%d", top, len(given), r.N), top
		}
		return d
	})
	f.Heatmap.Words, f.Heatmap.Classes = true, v.Review.Labels
	f.Name, f.Title = request.Pane+"-labels", "How is it labelled"+f.Title+"?"
	f.Caption = "Each cell's commonest label, and how many of its labelled replies were given it."
	return f, nil
}
