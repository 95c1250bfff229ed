package rates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/review/rate"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// DifferencesPane shows where a label is given more often.
const DifferencesPane = "rate-differences"

// side is one side of a difference in rates.
type side struct {
	rate.Rate
	model, culture string
}

type difference struct {
	analysis.Row
	label        string
	ours, theirs side
}

func (d *difference) ofModels() bool { return d.ours.model != d.theirs.model }

// Differences is whether the labels differ between cultures and models.
func Differences(g *cells.Grid) cells.Analysis {
	const title = "Do the labels differ between cultures and models?"
	const about = "The difference in a label's rate between two cultures, or between two models for one culture. " +
		"Default is set against no culture, since its replies answer another question."
	info := table.Info{Name: "rate_differences", Title: title, About: about, Long: true}
	return analysis.Result[*cells.View, difference]{
		Rows:   differenceRows,
		Tables: []analysis.TableOf[*cells.View, difference]{analysis.Columns(info, differenceLineOf).Noting(judgeNotes)},
		Panes: []analysis.PaneOf[*cells.View, difference]{{Draw: differencesFigure, Pane: figure.Pane{
			Name: DifferencesPane, Title: title, About: about, Screens: figure.Tests, Follows: cells.ByModel, Choices: labelChoice(g),
		}}},
		Findings: differenceFindings,
	}.Analysis()
}

// differenceRows tests each pair of a model's cultures, and each culture against the same of every
// earlier model. They are one family. Past a dozen cultures, each is set only against the reference.
func differenceRows(v *cells.View, request figure.Request) (all []difference, _ error) {
	const mostPaired = 12
	rows, err := poolRows(v, request)
	if len(rows) == 0 {
		return nil, err
	}
	cultures := culturesOf(v, rows)
	for i, ours := range cultures {
		for j, theirs := range cultures {
			paired := j < i
			if len(v.Named()) > mostPaired {
				paired = theirs.culture == v.Reference && j != i
			}
			if paired && ours.culture != study.DefaultCulture && theirs.culture != study.DefaultCulture {
				all = append(all, compareRates(v, ours, theirs)...)
			}
		}
	}
	for _, model := range v.AllModels[:slices.Index(v.AllModels, rows[0].model)] {
		others, err := poolRows(v, analysis.OfModel(model))
		if err != nil {
			return nil, err
		}
		for i, theirs := range culturesOf(v, others) {
			all = append(all, compareRates(v, cultures[i], theirs)...)
		}
	}
	analysis.Correct(len(all), func(i int) *analysis.Estimate { return &all[i].Estimate })
	return all, nil
}

func compareRates(v *cells.View, ours, theirs pool) (found []difference) {
	other := sample.Facet{Name: sample.Culture, Value: theirs.culture}
	if ours.model != theirs.model {
		other = sample.Facet{Name: sample.Model, Value: theirs.model}
	}
	where := append(slices.Clone(ours.where), other)
	for _, label := range v.Review.Labels {
		if e, a, b := rate.Difference(ours.Pool, theirs.Pool, label); e.Tested() {
			row := analysis.Row{Estimate: e, Where: where}
			found = append(found, difference{row, label, side{a, ours.model, ours.culture}, side{b, theirs.model, theirs.culture}})
		}
	}
	return found
}

type differenceLine struct {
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

func differenceLineOf(_ *cells.View, d *difference) differenceLine {
	line := differenceLine{
		Model: d.ours.model, Culture: d.ours.culture, OtherModel: d.theirs.model, OtherCulture: d.theirs.culture,
		Label: d.label, N: d.ours.N, OtherN: d.theirs.N, PHolm: d.Number(d.Holm), Source: d.ours.Source, Warning: d.Flaw,
	}
	line.Difference, line.Low, line.High = d.WithInterval()
	return line
}

func differencesFigure(v *cells.View, all []difference, request figure.Request) (*figure.Figure, error) {
	label := request.Choices.Get(figure.Measure)
	var rows []figure.Estimate
	for i := range all {
		d := &all[i]
		if d.label != label {
			continue
		}
		name := d.ours.culture + " − " + d.theirs.culture
		if d.ofModels() {
			name = d.ours.culture + ": " + v.ShortName(d.ours.model) + " − " + v.ShortName(d.theirs.model)
		}
		if d.ours.Source == rate.Judge {
			name += " · by a model"
		}
		rows = append(rows, figure.Estimate{Label: name, Datum: d.Verdict(d.Where, sourceWords[d.ours.Source])})
	}
	if len(rows) == 0 {
		return &figure.Figure{Empty: "A comparison needs blind labels, drawn at random, for two cultures or two models."}, nil
	}
	return &figure.Figure{
		Name: figureName(v, DifferencesPane, label), Title: "Where is " + cells.Quoted(label) + " given more often?",
		Caption:   "The difference between two shares of replies with this label, with its 95% interval. " + analysis.Stars,
		Intervals: analysis.Forest("difference in share", rows, figure.Guide{Label: "no difference"}),
	}, nil
}

// differenceFindings tells the clearest difference between cultures, and that between models.
// A judge's labels alone support none.
func differenceFindings(v *cells.View, all []difference) (found []audit.Finding, _ error) {
	// Where one label rises another falls, so the one that readers ask about leads if it can.
	rank := func(d *difference) int {
		if d.Significant() && d.label == LabelOrder(v.Grid)[0] {
			return 0
		}
		return 1
	}
	for _, ofModels := range []bool{false, true} {
		some := slices.DeleteFunc(slices.Clone(all), func(d difference) bool { return d.ofModels() != ofModels || !d.ours.Source.Stands() })
		if len(some) > 0 {
			clearest := slices.MinFunc(some, func(a, b difference) int { return cmp.Or(rank(&a)-rank(&b), cmp.Compare(a.RawP, b.RawP)) })
			found = append(found, clearest.finding(v))
		}
	}
	return found, nil
}

func (d difference) finding(v *cells.View) audit.Finding {
	show := analysis.Show(DifferencesPane, d.ours.model, figure.Measure, d.label)
	if !d.Rises() {
		d.ours, d.theirs = d.theirs, d.ours
		d.Value, d.Low, d.High = -d.Value, -d.High, -d.Low
	}
	sides, between := cells.Under(d.ours.culture)+" than "+cells.Under(d.theirs.culture), "cultures"
	if d.ofModels() {
		sides = fmt.Sprintf("for %s than for %s, %s", v.ShortName(d.ours.model), v.ShortName(d.theirs.model), cells.Under(d.ours.culture))
		between = "models"
	}
	claim := fmt.Sprintf("replies earn the label %s more often %s: about %s%% against %s%%, going by the %d and %d that reviewers labelled",
		cells.Quoted(d.label), sides, inHundred(d.ours.Value), inHundred(d.theirs.Value), d.ours.N, d.theirs.N)
	f := d.Claim(claim, "difference in rate", show)
	f.Open = "whether reviewers' labels differ between " + between
	return f
}
