package values

import (
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// The panes that others open, or that findings point to.
const (
	scoresPane      = "scores"
	spiderPane      = "spider"
	similarityPane  = "similarity"
	differencesPane = "differences"
	dimensionsPane  = "dimensions"
	coinPane        = "coin"
	nearestPane     = "nearest"
	shiftsPane      = "shifts"
	domainsPane     = "domains"
	questionsPane   = "questions"
	inDomainPane    = "domain-questions"
	peoplePane      = "people"
	surveyPane      = "survey"
	sharedPane      = "shared"
	respondentsPane = "respondents"
)

// The questions that head the panes.
const (
	valuesQuestion  = "What does the model value?"
	peopleQuestion  = "Does it answer as people do?"
	sourcesQuestion = "What does the comparison rest on?"
)

// row is a number that rests on some of an outcome's answers. Every number of a model is one, so
// none is shown without its flag.
type row struct {
	analysis.Row
	outcome *outcome.Outcome
	answers *outcome.Tally
}

// newRow takes the facets that narrow the outcome's samples to those answers.
func newRow(o *outcome.Outcome, answers *outcome.Tally, e analysis.Estimate, narrower sample.Facets) row {
	r := row{Row: analysis.Row{Estimate: e}, outcome: o, answers: answers}
	if o.Published() {
		return r
	}
	r.Counts = answers.Counts()
	r.Where = slices.Concat(o.Where, narrower)
	if !math.IsNaN(e.Value) {
		r.Flaw = o.Flag(answers)
	}
	return r
}

// wholeRow rests on all of an outcome's answers.
func wholeRow(o *outcome.Outcome, e analysis.Estimate) row { return newRow(o, &o.Tally, e, nil) }

// dimensionRow rests on the answers on one dimension.
type dimensionRow struct {
	row
	dimension hofstede.Dimension
	block     *outcome.Block
}

func newDimensionRow(o *outcome.Outcome, d hofstede.Dimension, e analysis.Estimate) dimensionRow {
	return dimensionRow{newRow(o, &o.Blocks[d].Tally, e, d.Facet()), d, o.Blocks[d]}
}

// comparedRow rests on the questions of a dimension on which the outcome is compared with people.
func comparedRow(o *outcome.Outcome, d hofstede.Dimension, e analysis.Estimate) dimensionRow {
	where := d.Facet()
	for _, q := range o.Shared[d] {
		where = append(where, sample.Facet{Name: sample.Item, Value: q.Item})
	}
	block := o.Compared(d)
	return dimensionRow{newRow(o, &block.Tally, e, where), d, block}
}

// sharedNote says which questions a comparison rests on, or is "" if the two sides share none.
func (r *dimensionRow) sharedNote() string {
	if n := len(r.outcome.Shared[r.dimension]); n > 0 {
		return "on the " + plain.Count(n, "question") + " that both answered"
	}
	return ""
}

// choice counts the answers for a pole, as in "equality over hierarchy in 9 of 12 answers", and lists them.
func (r *dimensionRow) choice(p hofstede.Pole) (string, []sample.ID) {
	ids := r.block.Chose(p)
	return r.dimension.Over(p) + " in " + answersOutOf(len(ids), r.N), ids
}

func answersOutOf(n, of int) string {
	if n == 0 {
		return "none of " + plain.Count(of, "answer")
	}
	return plain.Integer(n) + " of " + plain.Count(of, "answer")
}

func (r *row) datum(details ...string) figure.Datum {
	if r.outcome.Published() {
		d := bareDatum(r.Estimate, append(details, outcome.WhyPublished)...)
		d.Warning = r.outcome.Doubt
		return d
	}
	details = slices.DeleteFunc(details, func(detail string) bool { return detail == "" })
	if r.answers.Pairs > 0 {
		details = append(details, outcome.Percent(r.answers.FlipShare())+" change when the options swap")
	}
	return r.Shown(r.Where, details...)
}

// finding opens with how the model was asked, as in "Asked in Yoruba, the model …".
func (r *row) finding(claim, measure, pane string) audit.Finding {
	return r.Claim(r.outcome.AskedIn()+", the model "+claim, measure, r.show(pane))
}

func (r *row) show(pane string) figure.Request {
	return figure.Request{Pane: pane, Selection: r.Where}
}

// bareDatum is a number with no replies behind it.
func bareDatum(e analysis.Estimate, details ...string) figure.Datum {
	return figure.Datum{Value: e.Number(e.Value), Low: e.Number(e.Low), High: e.Number(e.High), Detail: prose.Join(" · ", details...)}
}

func point(n table.Number) analysis.Estimate { return estimate.Point(n.Or(math.NaN()), n.Why) }

// labelled is a number for a detail, or nothing if it is undefined.
func labelled(label string, x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return label + " " + table.Num(x).String()
}

func shareScale(label string) figure.Scale { return figure.Scale{Label: label, Max: 1} }

// signedScale is even about zero, and never so narrow that a trifle looks large.
func signedScale(label string, data ...figure.Datum) figure.Scale {
	const least = 0.2
	var span analysis.Extent
	span.Include(least)
	for _, d := range data {
		span.Include(d.Value.Or(0), d.Low.Or(0), d.High.Or(0))
	}
	return span.Scale(figure.Scale{Label: label, Diverging: true})
}

// outcomesOf lists the outcomes of some rows, each once.
func outcomesOf[R interface{ of() *outcome.Outcome }](rows []R) (all outcome.List) {
	for _, r := range rows {
		all = append(all, r.of())
	}
	return slices.Compact(all)
}

func (r row) of() *outcome.Outcome { return r.outcome }

// headlineSurest offers the summary the finding with the least p, of those that are eligible.
func headlineSurest(found []audit.Finding, headline audit.Headline, eligible func(*audit.Finding) bool) {
	var surest *audit.Finding
	for i := range found {
		if f := &found[i]; eligible(f) && (surest == nil || f.P.Or(1) < surest.P.Or(1)) {
			surest = f
		}
	}
	if surest != nil {
		surest.Headline = headline
	}
}

func withoutPersona(f *audit.Finding) bool {
	persona := f.Where.Get(design.PersonaFacet)
	return persona == "" || persona == design.NoPersona
}
