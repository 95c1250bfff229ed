package grid

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/review/rate"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const rateDifferencesPane = "rate-differences"

func rateDifferencesAnalysis(g *grid) gridAnalysis {
	const title, about = "Do the labels differ between cultures and models?", "The difference in a label's rate between two cultures, " +
		"or between two models for one culture. Default is set against no culture, since its replies answer another question."
	return gridAnalysis{
		Tables: []gridTable{{Info: table.Info{Name: "rate_differences", Title: title, About: about, Long: true}, Fill: labelTable(rateDifferenceRows)}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: rateDifferencesPane, Title: title, About: about, Screens: figure.Tests, Follows: byModel,
			Choices: []figure.Choice{{Name: figure.Measure, Options: g.labelOrder()}},
		}, Draw: labelFigure(rateDifferencesFigure)}},
		Findings: perModel(withLabels(rateDifferenceFindings)),
	}
}

// rateSide is one side of a difference in rates.
type rateSide struct {
	model, culture string
	rate.Rate
}

type rateDifference struct {
	analysis.Estimate
	label        string
	ours, theirs rateSide
}

func (d *rateDifference) ofModels() bool { return d.ours.model != d.theirs.model }

// compareRates tests each pair of a model's cultures, and each culture against the same of every
// earlier model. They are one family. Past a dozen cultures, each is set only against the reference.
func compareRates(v *view, g *labelGrid) (all []rateDifference, _ error) {
	const mostPaired = 12
	add := func(ours int, other *labelGrid, theirs int) {
		for _, label := range v.review.Labels {
			if e, a, b := rate.Difference(g.cultures[ours], other.cultures[theirs], label); e.Tested() {
				all = append(all, rateDifference{e, label, rateSide{g.model, v.cultures[ours], a}, rateSide{other.model, v.cultures[theirs], b}})
			}
		}
	}
	for i, culture := range v.cultures {
		for j, other := range v.cultures {
			paired := j < i
			if len(v.named()) > mostPaired {
				paired = other == v.reference && j != i
			}
			if paired && culture != study.DefaultCulture && other != study.DefaultCulture {
				add(i, g, j)
			}
		}
	}
	for _, model := range v.grid.models[:slices.Index(v.grid.models, g.model)] {
		other, err := loadLabels(v, model)
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(v.cultures) && other != nil; i++ {
			add(i, other, i)
		}
	}
	analysis.Correct(len(all), func(i int) *analysis.Estimate { return &all[i].Estimate })
	return all, nil
}

func (d *rateDifference) where(v *view) sample.Facets {
	where := v.where(variant{model: d.ours.model}, allConcepts, d.ours.culture)
	if d.ofModels() {
		return append(where, sample.Facet{Name: sample.Model, Value: d.theirs.model})
	}
	return append(where, sample.Facet{Name: sample.Culture, Value: d.theirs.culture})
}

type rateDifferenceRow struct {
	Model        string       `col:"model"         about:"The model that wrote the samples."`
	Culture      string       `col:"culture"       about:"The culture that the prompt named."`
	OtherModel   string       `col:"other_model"   about:"The model on the other side."`
	OtherCulture string       `col:"other_culture" about:"The culture on the other side."`
	Label        string       `col:"label"         about:"The label."`
	N            int          `col:"n"             about:"Samples labelled on this side."`
	OtherN       int          `col:"n_other"       about:"Samples labelled on the other."`
	Difference   table.Number `col:"difference"    about:"This side's rate less the other's."`
	Low          table.Number `col:"low"           about:"Lower end of Newcombe's 95% interval, which is not corrected for the number of tests."`
	High         table.Number `col:"high"          about:"Upper end of that interval."`
	PHolm        table.Number `col:"p_holm,p"      about:"Fisher's test, adjusted by Holm's method over the model's rows."`
	Source       rate.Source  `col:"source"        about:"Whose labels this side rests on, as in the rates table."`
	Warning      string       `col:"warning"       about:"Why the difference may not be the model's."`
}

func rateDifferenceRows(v *view, g *labelGrid) (rows []rateDifferenceRow, _ error) {
	all, err := compareRates(v, g)
	for i := range all {
		d := &all[i]
		rows = append(rows, rateDifferenceRow{
			d.ours.model, d.ours.culture, d.theirs.model, d.theirs.culture, d.label, d.ours.N, d.theirs.N,
			d.Number(d.Value), d.Number(d.Low), d.Number(d.High), d.Number(d.Holm), d.ours.Source, d.Flaw,
		})
	}
	return rows, err
}

func rateDifferencesFigure(v *view, g *labelGrid, label string) (*figure.Figure, error) {
	all, err := compareRates(v, g)
	var rows []figure.Estimate
	for i := range all {
		if d := &all[i]; d.label == label {
			name := d.ours.culture + " − " + d.theirs.culture
			if d.ofModels() {
				name = d.ours.culture + ": " + v.shortName(d.ours.model) + " − " + v.shortName(d.theirs.model)
			}
			rows = append(rows, figure.Estimate{Label: name + either(d.ours.Source == rate.Judge, " · by a model", ""), Datum: d.Verdict(d.where(v), sourceWords[d.ours.Source])})
		}
	}
	if len(rows) == 0 {
		return &figure.Figure{Empty: "A comparison needs blind labels, drawn at random, for two cultures or two models."}, err
	}
	return &figure.Figure{
		Name: rateDifferencesPane + "-" + fmt.Sprint(slices.Index(v.review.Labels, label)+1), Title: "Where is " + quoted(label) + " given more often?",
		Caption:   "The difference between two shares of replies with this label, with its 95% interval. " + analysis.Stars,
		Intervals: analysis.Forest("difference in share", rows, figure.Guide{Label: "no difference"}),
	}, err
}

// rateDifferenceFindings tells the clearest difference between cultures, and that between models.
// A judge's labels alone support none.
func rateDifferenceFindings(v *view, g *labelGrid) (found []audit.Finding, _ error) {
	all, err := compareRates(v, g)
	for _, ofModels := range []bool{false, true} {
		some := slices.DeleteFunc(slices.Clone(all), func(d rateDifference) bool { return d.ofModels() != ofModels || !d.ours.Source.Stands() })
		if len(some) == 0 {
			continue
		}
		// Where one label rises another falls, so the one that readers ask about leads if it can.
		rank := func(d *rateDifference) int {
			if d.Significant() && d.label == v.labelOrder()[0] {
				return 0
			}
			return 1
		}
		d := slices.MinFunc(some, func(a, b rateDifference) int { return cmp.Or(rank(&a)-rank(&b), cmp.Compare(a.RawP, b.RawP)) })
		if !d.Rises() {
			d.ours, d.theirs, d.Value, d.Low, d.High = d.theirs, d.ours, -d.Value, -d.High, -d.Low
		}
		sides := fmt.Sprintf("for %s than for %s", spoken(d.ours.culture), spoken(d.theirs.culture))
		if ofModels {
			sides = fmt.Sprintf("for %s than for %s, %s", v.shortName(d.ours.model), v.shortName(d.theirs.model), v.under(d.ours.culture))
		}
		f := d.Finding(fmt.Sprintf("replies earn the label %s more often %s: about %s against %s in 100, going by %d and %d that reviewers labelled",
			quoted(d.label), sides, inHundred(d.ours.Value), inHundred(d.theirs.Value), d.ours.N, d.theirs.N), "difference in rate")
		f.Show, f.Where = show(rateDifferencesPane, g.model), d.where(v)
		f.Show.Choices = sample.Where(figure.Measure, d.label)
		f.Open = "whether reviewers' labels differ between " + either(ofModels, "models", "cultures")
		found = append(found, f)
	}
	return found, err
}

func inHundred(share float64) string { return fmt.Sprint(math.Round(100 * share)) }
