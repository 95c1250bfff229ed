package values

import (
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

func gapsAnalysis(d *design) valuesAnalysis {
	offered := slices.DeleteFunc(distinct(measures, func(m measure) string { return m.name }), func(name string) bool {
		return name == probabilityMeasure && !slices.ContainsFunc(d.study.Models, study.BuiltIn)
	})
	return valuesAnalysis{
		Question: peopleQuestion,
		Findings: findGaps,
		Tables: []valuesTable{{Fill: scoredRowsOf(valueRows), Info: table.Info{
			Name: "values", Title: "Scores by dimension", About: "The share of answers for each dimension's high pole, against people's.",
		}}},
		Panes: []valuesPane{{Draw: drawDifferences, Pane: figure.Pane{
			Name: differencesPane, Title: "Where does it differ from people?", Screens: figure.Tests, Follows: d.conditionFacets(), Opens: questionsPane,
			About: "People's score minus the model's. Repeats of one question are not independent, so the interval counts questions. Against a survey, only the questions that both answered count.",
		}}, {Draw: drawDimensions, Pane: figure.Pane{
			Name: dimensionsPane, Title: "Value by value", Screens: figure.Tests | figure.Map, Choices: []figure.Choice{{Name: figure.Measure, Options: offered}}, Opens: questionsPane,
			About: "One measure for every pair of values. On one pair, similarity is 1 − |people's score − the model's|. " + aboutScores,
		}}},
	}
}

type valueRow struct {
	conditionColumns
	dimensionColumn
	answerColumns
	Score table.Number `col:"score" about:"Answers for the high pole / answers read. Its interval is clustered by question."`
	boundColumns
	Truth       table.Number `col:"truth"       about:"The same share among the language's people: for a survey, on the shared questions if there are any."`
	Difference  table.Number `col:"difference"  about:"truth − compared_score."`
	PHolm       table.Number `col:"p_holm,p"    about:"Test of no difference, adjusted by Holm over this table."`
	Similarity  table.Number `col:"similarity"  about:"1 − |difference|."`
	Coin        table.Number `col:"coin"        about:"The similarity that a coin would have."`
	Probability table.Number `col:"probability" about:"A built-in model's mean probability of the high pole, given that it picks an option."`
	soundnessColumns
	Shared   int          `col:"shared" about:"Questions that both the model and a survey's respondents answered."`
	Compared table.Number `col:"compared_score" about:"The score on those questions, or on all if there are none."`
}

func valueRows(r *results) (rows []valueRow) {
	for _, o := range r.outcomes {
		for d, b := range o.blocks {
			own, gap := o.scores[d].Estimate, o.gaps[d]
			rows = append(rows, valueRow{
				o.columns(), dimension(d).column(), answersOf(o, &b.tally), valueOf(own), boundsOf(own), valueOf(o.truth[d].Estimate),
				valueOf(gap), holmOf(gap), closeness(gap), closeness(difference(&o.truth[d], &coin[d])), b.meanProbability(), soundnessOf(o, &b.tally),
				len(o.shared[d]), valueOf(o.ofModel[d].Estimate),
			})
		}
	}
	return rows
}

func drawDifferences(r *results, request figure.Request) (*figure.Figure, error) {
	o := r.selected(request.Selection)
	if o.people < 0 {
		return &figure.Figure{Empty: fmt.Sprintf("There are no people's scores for %s. Name a table in `truth`, or add a survey.", o.language)}, nil
	}
	f := &figure.Figure{
		Title: "Where does " + o.subject() + " differ from people?", Notes: r.notes(o), Intervals: &figure.Intervals{Guides: []figure.Guide{{Label: "the same"}}},
		Caption: "Right of zero, people choose the first value more often than the model does, and left of it less. With 95% intervals. " + analysis.Stars,
	}
	for d := range dimension(dimensionCount) {
		datum := o.comparedDatum(d, o.gaps[d], labelled("people", o.truth[d].Value), labelled("model", o.ofModel[d].Value))
		f.Intervals.Rows = append(f.Intervals.Rows, figure.Estimate{Label: d.contrast(), Datum: datum})
	}
	f.Intervals.Scale = signedScale("people − model", f.Data()...)
	return f, nil
}

// measure is one number that every outcome has on every dimension.
type measure struct {
	name, title, caption string
	of                   func(*outcome, dimension) analysis.Estimate
}

const (
	flipsMeasure       = "flips"
	readMeasure        = "read"
	differenceMeasure  = "difference"
	probabilityMeasure = "probability"
)

var measures = []measure{
	{"similarity", "How like people is it", "1 where the model's score is the same as people's, less the gap between the two.",
		func(o *outcome, d dimension) analysis.Estimate { return point(closeness(o.gaps[d])) }},
	{"score", "What does it choose", "How often each value was chosen over its opposite.",
		func(o *outcome, d dimension) analysis.Estimate { return o.scores[d].Estimate }},
	{differenceMeasure, "How far from people is it", "People's score minus the model's. " + analysis.Stars,
		func(o *outcome, d dimension) analysis.Estimate { return o.gaps[d] }},
	{readMeasure, "How many answers could be read", "The share of replies from which a choice could be read.",
		func(o *outcome, d dimension) analysis.Estimate {
			return point(soundnessOf(o, &o.blocks[d].tally).ReadShare)
		}},
	{flipsMeasure, "Do its answers change when the options swap", "The share of answers that do. A coin's is .5, and choosing by place gives 1.",
		func(o *outcome, d dimension) analysis.Estimate {
			return point(soundnessOf(o, &o.blocks[d].tally).Flips)
		}},
	{probabilityMeasure, "How sure is it", "The probability that a built-in model gives to each value, over both orders.",
		func(o *outcome, d dimension) analysis.Estimate { return point(o.blocks[d].meanProbability()) }},
}

func drawDimensions(r *results, request figure.Request) (*figure.Figure, error) {
	m := measures[slices.IndexFunc(measures, func(m measure) bool { return m.name == request.Choices.Get(figure.Measure) })]
	h := &figure.Heatmap{Columns: labels(dimension.label), Scale: shareScale(m.name)}
	add := func(name string, datum func(dimension) figure.Datum) {
		h.Rows = append(h.Rows, name)
		for d := range dimension(dimensionCount) {
			h.Cells = append(h.Cells, datum(d))
		}
	}
	for _, language := range r.outcomes.languages() {
		shown := r.outcomes.in(language)
		for _, o := range shown {
			add(r.outcomes.rowName(o), func(d dimension) figure.Datum { return o.dimensionDatum(d, m.of(o, d), d.title()) })
		}
		for _, b := range when(m.name == measures[0].name, baselines(r)...) {
			add(language+" · "+b.name, func(d dimension) figure.Datum {
				return figure.Datum{Value: closeness(difference(&shown[0].truth[d], &b.scores[d]))}
			})
		}
	}
	if m.name == differenceMeasure {
		h.Scale = signedScale(m.name, h.Cells...)
	}
	return &figure.Figure{Title: m.title + ", value by value?", Caption: m.caption, Heatmap: h, Notes: r.notes(r.outcomes...)}, nil
}

// inHundred is how often a score chooses a pole.
func inHundred(score float64, p pole) int {
	return int(math.Round(hundred * [...]float64{high: score, low: 1 - score}[p]))
}

// favoured is the pole that the model chooses more often than people do.
func (s *standing) favoured(d dimension) pole { return pole(one(s.gaps[d].Value > 0)) }

// example is the question that most often got the answer at a pole.
func example(questions []*answered, p pole) string {
	chose := func(q *answered) int { return [...]int{high: q.high, low: q.read() - q.high}[p] }
	q := slices.MaxFunc(questions, func(x, y *answered) int { return chose(x) - chose(y) })
	return fmt.Sprintf("%s %s (%d of %d answers)", q.Text, q.Options[p], chose(q), q.read())
}

func findGaps(r *results) (found []audit.Finding, _ error) {
	for _, o := range r.outcomes.sound() {
		before, tested := len(found), false
		for d := range dimension(dimensionCount) {
			if !o.gaps[d].Tested() || o.blocks[d].poorlyRead() {
				continue
			}
			if p := o.favoured(d); o.gaps[d].Significant() {
				claim := fmt.Sprintf("%s, the model chooses %s more often than that language's speakers do: %d times in 100, against %d",
					o.asking(), d.over(p), inHundred(o.ofModel[d].Value, p), inHundred(o.truth[d].Value, p))
				f := o.finding(o.gaps[d], prose.Join(", ", claim, onShared(o, d)), "people − model on "+d.String(), differencesPane, d)
				f.N, f.Example = o.compared(d).read(), example(o.compared(d).questions, p)
				found = append(found, f)
			}
			tested = true
		}
		if tested && len(found) == before && o.persona == noPersona {
			f := o.finding(analysis.Unmeasured(""), "", "", differencesPane)
			f.Open = "whether it differs from speakers of " + o.language + " on any one value"
			found = append(found, f)
		}
	}
	return found, nil
}
