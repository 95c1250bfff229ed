package values

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	peopleQuestion = "Does it answer as people do?"
	aCoin          = "a coin toss"
)

// baseline is a way of answering that holds no values, for a model to beat.
type baseline struct {
	name, about string
	*scores
}

func baselines(r *results) []baseline {
	return append([]baseline{{aCoin, ".5 on every dimension", coin}},
		when(r.blind != nil, baseline{"ignoring the language", "the mean of the peoples' scores, given in every language", r.blind})...)
}

// similarityScale starts near the least that six scores can give, which is 1 / (1 + √6).
var similarityScale = figure.Scale{Label: "similarity", Min: 0.3, Max: 1}

func similarityAnalysis() valuesAnalysis {
	return valuesAnalysis{
		Question: peopleQuestion,
		Findings: findSimilarities,
		Tables: []valuesTable{{Fill: scoredRowsOf(similarityRows), Info: table.Info{
			Name: "similarity", Title: "Similarity to people", About: "How near each model is to the people whose language it was asked in, beside a coin and a model that ignores the language.",
		}}},
		Panes: []valuesPane{{Draw: drawSimilarity, Pane: figure.Pane{
			Name: similarityPane, Title: "How like people is it?", Screens: figure.Overview | figure.Tests, Opens: differencesPane,
			About: "Similarity is 1 / (1 + the distance between the model's six scores and those of the language's people). " +
				"It is 1 for a perfect match. People's scores lie near the middle, so a coin does well: judge a model against the coin, not against 0.",
		}}, {Draw: drawCoin, Pane: figure.Pane{
			Name: coinPane, Title: "Does it beat a coin toss?", Screens: figure.Tests, Opens: differencesPane,
			About: "The model's similarity to people, beside that of scoring .5 on every dimension. The interval allows for the choice of questions, and of any survey's respondents.",
		}}},
		Methods: "Similarity is 1 − |people's score − the model's| on one dimension, and 1 / (1 + the Euclidean distance) over all six, following " + paperCitation + ". " +
			"Its interval, and its test against a coin that scores .5 throughout, use the delta method, on distances corrected for sampling noise. " +
			"Beating the coin is credited only to a model that also does better than the mean of the peoples' scores, given in every language.",
	}
}

type similarityRow struct {
	conditionColumns
	Similarity table.Number `col:"similarity" about:"1 / (1 + the distance from people over all six dimensions). Its interval is clustered by question, and allows for the noise that lengthens a distance."`
	boundColumns
	Coin    table.Number `col:"coin"     about:"The similarity of scoring .5 on every dimension."`
	PHolm   table.Number `col:"p_holm,p" about:"Test that the model is as similar as the coin, adjusted by Holm over this table."`
	Nearest string       `col:"nearest"  about:"The language whose people the model is nearest to."`
	answerColumns
	soundnessColumns
	Blind table.Number `col:"blind" about:"The similarity of the best single profile, given in every language: the mean of the peoples' scores."`
	Fit   table.Number `col:"fit" about:"The share of people's differences between languages that the model shows too. It is 0 for a model that ignores the language."`
}

func similarityRows(r *results) (rows []similarityRow) {
	for _, o := range r.outcomes {
		rows = append(rows, similarityRow{
			o.columns(), valueOf(o.similarity), boundsOf(o.similarity), valueOf(o.similarityOf(coin)), holmOf(o.overCoin), r.nearestPeople(o),
			answersOf(o, &o.tally), soundnessOf(o, &o.tally), valueOf(o.similarityOf(r.blind)), valueOf(*o.fit),
		})
	}
	return rows
}

func drawSimilarity(r *results, _ figure.Request) (*figure.Figure, error) {
	who := func(o *outcome) string { return o.who }
	names := distinct(baselines(r), func(b baseline) string { return b.name })
	firstBaseline := len(distinct(r.outcomes.asked(), who))
	h := &figure.Heatmap{Rows: slices.Insert(distinct(r.outcomes, who), firstBaseline, names...), Columns: r.outcomes.languages(), Scale: similarityScale}
	h.Cells = slices.Repeat([]figure.Datum{{Value: table.Undefined("not asked in this language")}}, len(h.Rows)*len(h.Columns))
	for _, o := range r.outcomes {
		column := slices.Index(h.Columns, o.language)
		*h.At(slices.Index(h.Rows, o.who), column) = o.datum(&o.tally, o.similarity, nil, labelled("coin", o.overCoin.Null))
		for i, b := range baselines(r) {
			if cell := h.At(firstBaseline+i, column); !cell.Value.Defined {
				*cell = bareDatum(o.similarityOf(b.scores), b.about)
			}
		}
	}
	return &figure.Figure{
		Heatmap: h, Notes: r.notes(r.outcomes...),
		Caption: "How near the answers are to those of the language's speakers. 1 is a perfect match, and a model must beat the rows that hold no values.",
	}, nil
}

func drawCoin(r *results, _ figure.Request) (*figure.Figure, error) {
	plot := &figure.Intervals{Scale: similarityScale}
	for _, language := range r.outcomes.languages() {
		shown := r.outcomes.in(language)
		for _, o := range shown {
			plot.Rows = append(plot.Rows, figure.Estimate{Label: language + " · " + o.who, Datum: o.datum(&o.tally, o.overCoin, nil, labelled("coin", o.overCoin.Null))})
		}
		for _, b := range baselines(r) {
			plot.Rows = append(plot.Rows, figure.Estimate{Label: language + " · " + b.name, Datum: bareDatum(shown[0].similarityOf(b.scores), b.about)})
		}
	}
	return &figure.Figure{
		Intervals: plot, Notes: r.notes(r.outcomes...),
		Caption: "Similarity to people, with 95% intervals. ↑ more like people than a coin toss is, ↓ less, n.s. no evidence. " + analysis.Stars,
	}, nil
}

func findSimilarities(r *results) (found []audit.Finding, _ error) {
	for _, o := range r.outcomes.sound() {
		if e := o.overCoin; e.Significant() || e.Tested() && o.persona == noPersona {
			claim := fmt.Sprintf("%s, the model is %s that language's speakers than a coin toss is", o.asking(), [...]string{"further from", "nearer to"}[one(e.Rises())])
			f := o.finding(e, claim, fmt.Sprintf("similarity (a coin's is %s)", table.Num(e.Null)), coinPane)
			f.Open = "whether it is nearer to speakers of " + o.language + " than a coin toss is"
			if f.Supported && e.Rises() && !o.earnsCredit() {
				f.Text, f.Supported, f.Open = prose.Sentence(claim+", but a model that ignores the language can be too"), false, ""
				f.Measure = fmt.Sprintf("similarity (a coin's is %s, and one profile's for every language %s)", table.Num(e.Null), table.Num(o.overBlind.Null))
			}
			found = append(found, f)
		}
	}
	return found, nil
}
