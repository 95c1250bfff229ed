package values

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

func questionsAnalysis(d *design) valuesAnalysis {
	const aboutQuestions = "The share of each question's answers that chose the first value of its pair. Enter shows every reply, with how it was read."
	return valuesAnalysis{
		Question: valuesQuestion,
		Tables: []valuesTable{
			{Fill: scoredRowsOf(domainRows), Info: table.Info{Name: "domains", Title: "Scores by domain", About: "Each dimension's score within each domain of life.", Long: true}},
			{Fill: rowsOf(questionRows), Info: table.Info{Name: "questions", Title: "Questions", About: "How the answers to each question split.", Long: true}},
		},
		Panes: []valuesPane{{Draw: drawDomains, Pane: figure.Pane{
			Name: domainsPane, Title: "In each part of life", Screens: figure.Tests | figure.Map, Follows: d.conditionFacets(), Opens: inDomainPane, About: aboutScores,
		}}, {Draw: drawQuestions, Pane: figure.Pane{
			Name: questionsPane, Title: "Question by question", About: aboutQuestions, Screens: figure.Tests, Follows: d.conditionFacets(dimensionFacet),
		}}, {Draw: drawQuestions, Pane: figure.Pane{
			Name: inDomainPane, Title: "The questions on one part of life", About: aboutQuestions, Follows: d.conditionFacets(dimensionFacet, domainFacet),
		}}},
	}
}

func domainsOf(questions []question) []string {
	return distinct(questions, func(q question) string { return q.Domain })
}

type domainRow struct {
	conditionColumns
	dimensionColumn
	Domain    string `col:"domain"    about:"The part of life that the questions are about."`
	Questions int    `col:"questions" about:"The number of questions."`
	answerColumns
	Score table.Number `col:"score" about:"Answers for the high pole / answers read. Its interval is clustered by question."`
	boundColumns
	flagColumn
}

func domainRows(r *results) (rows []domainRow) {
	for _, o := range r.outcomes.asked() {
		names := domainsOf(r.questions[o.language])
		for d := range dimension(dimensionCount) {
			for _, name := range names {
				if b := o.blocks[d].inDomain(name); len(b.questions) > 0 {
					rows = append(rows, domainRow{
						o.columns(), d.column(), name, len(b.questions), answersOf(o, &b.tally), valueOf(b.score.Estimate), boundsOf(b.score.Estimate), flagColumn{o.flag(&b.tally)},
					})
				}
			}
		}
	}
	return rows
}

func drawDomains(r *results, request figure.Request) (*figure.Figure, error) {
	o := r.selected(request.Selection)
	h := analysis.Heatmap(domainsOf(r.questions[o.language]), labels(dimension.label), figure.Scale{}, func(i int, name, _ string) figure.Datum {
		d := dimension(i % dimensionCount)
		b := o.blocks[d].inDomain(name)
		return o.datum(&b.tally, b.score.Estimate, d.facet().With(domainFacet, name), plain.Count(len(b.questions), "question"))
	})
	h.Scale = shareScale("share of answers")
	return &figure.Figure{
		Title: "The choices of " + o.subject() + ", in each part of life", Heatmap: h, Notes: r.notes(o),
		Caption: "How often each value was chosen over its opposite. A cell with few questions says little.",
	}, nil
}

type questionRow struct {
	conditionColumns
	dimensionColumn
	Domain string `col:"domain"    about:"The part of life that the question is about."`
	Item   string `col:"item"      about:"The question's place in its dimension."`
	answerColumns
	Score       table.Number `col:"score"       about:"Answers for the high pole / answers read."`
	Probability table.Number `col:"probability" about:"A built-in model's probability of the high pole, over both orders."`
	soundnessColumns
	wordingColumns
}

func questionRows(r *results) (rows []questionRow) {
	for _, o := range r.outcomes.asked() {
		for _, q := range o.questions() {
			rows = append(rows, questionRow{
				o.columns(), q.Dimension.column(), q.Domain, q.Item, answersOf(o, &q.tally), q.highShare(), q.meanProbability(),
				soundnessOf(o, &q.tally), wordingColumns{q.put.text, q.put.options[high], q.put.options[low]},
			})
		}
	}
	return rows
}

// drawQuestions ranks a dimension's questions in one domain, or in all.
func drawQuestions(r *results, request figure.Request) (*figure.Figure, error) {
	o, domain := r.selected(request.Selection), ""
	if request.Pane == inDomainPane {
		domain = request.Selection.Get(domainFacet)
	}
	d, _ := parseDimension(request.Selection.Get(dimensionFacet))
	f := &figure.Figure{
		Title: prose.Join(" ", "Questions on", prose.Join(" in ", dimensions[d].high+" or "+dimensions[d].low, domain), "to", o.subject()), Notes: r.notes(o),
		Caption: "The share of each question's answers that chose " + d.contrast() + ".",
	}
	list := &figure.List{Scale: shareScale("share of answers")}
	for _, q := range o.blocks[d].questions {
		if domain == "" || q.Domain == domain {
			list.Entries = append(list.Entries, questionEntry(o, q))
		}
	}
	slices.SortStableFunc(list.Entries, func(a, b figure.Entry) int { return cmp.Compare(b.Value.Or(-1), a.Value.Or(-1)) })
	if f.List = list; len(list.Entries) == 0 {
		f.List, f.Empty = nil, "No such question has been asked."
	}
	return f, nil
}

func questionEntry(o *outcome, q *answered) figure.Entry {
	probability := labelled("probability", q.meanProbability().Or(math.NaN()))
	return figure.Entry{
		Title: q.Text, Datum: o.datum(&q.tally, point(q.highShare()), q.Dimension.facet().With(sample.Item, q.Item), q.Domain, probability),
		Lines: slices.Concat(
			[]figure.Line{{Label: q.Item, Text: q.put.text}}, splitLines(q.cluster(), q.put.options),
			when(q.put.text != q.Text, figure.Line{Label: "original", Text: prose.Join(" / ", q.Options[:]...)}),
		),
	}
}

func splitLines(c cluster, options [2]string) []figure.Line {
	return []figure.Line{{Label: fmt.Sprint(c.high, " chose"), Text: options[high]}, {Label: fmt.Sprint(c.read-c.high, " chose"), Text: options[low]}}
}
