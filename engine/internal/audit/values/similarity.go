package values

import (
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/estimate"
	"github.com/troposcope/troposcope/engine/internal/audit/values/inputs"
	"github.com/troposcope/troposcope/engine/table"
)

const coinName = "a coin toss"

// baseline is a way of answering that holds no values, for a model to beat.
type baseline struct {
	name, about string
	scores      *estimate.Scores
}

func (v *view) baselines() []baseline {
	all := []baseline{{coinName, ".5 on every dimension", estimate.Coin}}
	if v.Blind != nil {
		all = append(all, baseline{"ignoring the language", "the mean of the peoples' scores, given in every language", v.Blind})
	}
	return all
}

// similarityScale starts near the least that six scores can give, which is 1 / (1 + √6).
var similarityScale = figure.Scale{Label: "similarity", Min: 0.3, Max: 1}

var similarityTable = table.Info{
	Name: "similarity", Title: "Similarity to people",
	About: "How near each model is to the people whose language it was asked in, beside a coin and a model that ignores the language.",
}

// similarityResult has a row for each outcome: its similarity to its people, tested against a coin's.
func similarityResult() analysis.Analysis[*view] {
	grid := figure.Pane{
		Name: similarityPane, Title: "How like people is it?", Screens: figure.Overview | figure.Tests, Opens: differencesPane,
		About: "Similarity is 1 / (1 + the distance between the model's six scores and those of the language's people). " +
			"It is 1 for a perfect match. People's scores lie near the middle, so a coin does well: " +
			"judge a model against the coin, not against 0.",
	}
	test := figure.Pane{
		Name: coinPane, Title: "Does it beat a coin toss?", Screens: figure.Tests, Opens: differencesPane,
		About: "The model's similarity to people, beside that of scoring .5 on every dimension. " +
			"The interval allows for the choice of questions, and of any survey's respondents.",
	}
	return analysis.Result[*view, row]{
		Question: peopleQuestion,
		Rows:     similarityRows,
		Tables:   []analysis.TableOf[*view, row]{analysis.Columns(similarityTable, newSimilarityLine).Noting(tableNotes)},
		Panes:    []analysis.PaneOf[*view, row]{{Pane: grid, Draw: drawSimilarity}, {Pane: test, Draw: drawCoin}},
		Findings: findSimilarities,
		Summary:  analysis.Claims,
		Methods: "Similarity is 1 − |people's score − the model's| on one dimension, and 1 / (1 + the Euclidean distance) " +
			"over all six, following " + inputs.PaperCitation + ". Its interval, and its test against a coin that scores .5 " +
			"throughout, use the delta method, on distances corrected for sampling noise. Beating the coin is credited only " +
			"to a model that also does better than the mean of the peoples' scores, given in every language.",
	}.Analysis()
}

func similarityRows(v *view, request figure.Request) (rows []row, _ error) {
	for _, o := range v.requested(request) {
		rows = append(rows, wholeRow(o, o.OverCoin))
	}
	return rows, nil
}

type similarityLine struct {
	conditionColumns
	Similarity table.Number `col:"similarity" about:"1 / (1 + the distance from people over all six dimensions)."`
	boundColumns
	Coin    table.Number `col:"coin"     about:"The similarity of scoring .5 on every dimension."`
	PHolm   table.Number `col:"p_holm,p" about:"Test that the model is as similar as the coin, adjusted by Holm over this table."`
	Nearest string       `col:"nearest"  about:"The language whose people the model is nearest to."`
	answerColumns
	soundnessColumns
	Blind table.Number `col:"blind" about:"The similarity of the mean of the peoples' scores, given in every language."`
	Fit   table.Number `col:"fit"   about:"The share of people's differences between languages that the model shows too."`
}

func newSimilarityLine(v *view, r *row) similarityLine {
	o := r.outcome
	return similarityLine{
		conditionColumns: r.conditionColumns(),
		Similarity:       valueOf(r.Estimate),
		boundColumns:     boundsOf(r.Estimate),
		Coin:             valueOf(o.SimilarityOf(estimate.Coin)),
		PHolm:            holmOf(r.Estimate),
		Nearest:          v.NearestPeople(o),
		answerColumns:    r.answerColumns(),
		soundnessColumns: r.soundnessColumns(),
		Blind:            valueOf(o.SimilarityOf(v.Blind)),
		Fit:              valueOf(*o.Fit),
	}
}

// drawSimilarity puts the baselines between the models that were asked and the published ones.
func drawSimilarity(v *view, rows []row, _ figure.Request) (*figure.Figure, error) {
	shown := outcomesOf(rows)
	h := &figure.Heatmap{Columns: shown.Languages(), Scale: similarityScale}
	firstBaseline := 0
	for _, o := range shown {
		if !slices.Contains(h.Rows, o.Name) {
			h.Rows = append(h.Rows, o.Name)
		}
		if !o.Published() {
			firstBaseline = len(h.Rows)
		}
	}
	for i, b := range v.baselines() {
		h.Rows = slices.Insert(h.Rows, firstBaseline+i, b.name)
	}
	notAsked := figure.Datum{Value: table.Undefined("not asked in this language")}
	h.Cells = slices.Repeat([]figure.Datum{notAsked}, len(h.Rows)*len(h.Columns))
	for _, r := range rows {
		o := r.outcome
		column := slices.Index(h.Columns, o.Language)
		r.RawP = math.NaN() // the test has a pane of its own
		*h.At(slices.Index(h.Rows, o.Name), column) = r.datum(labelled("coin", r.Null))
		for i, b := range v.baselines() {
			if cell := h.At(firstBaseline+i, column); !cell.Value.Defined {
				*cell = bareDatum(o.SimilarityOf(b.scores), b.about)
			}
		}
	}
	return &figure.Figure{
		Caption: "How near the answers are to those of the language's speakers. " +
			"1 is a perfect match, and a model must beat the rows that hold no values.",
		Notes:   v.notes(shown...),
		Heatmap: h,
	}, nil
}

func drawCoin(v *view, rows []row, _ figure.Request) (*figure.Figure, error) {
	plot := &figure.Intervals{Scale: similarityScale}
	shown := outcomesOf(rows)
	for _, language := range shown.Languages() {
		add := func(name string, datum figure.Datum) {
			plot.Rows = append(plot.Rows, figure.Estimate{Label: language + " · " + name, Datum: datum})
		}
		for i := range rows {
			if r := &rows[i]; r.outcome.Language == language {
				add(r.outcome.Name, r.datum(labelled("coin", r.Null)))
			}
		}
		for _, b := range v.baselines() {
			add(b.name, bareDatum(shown.In(language)[0].SimilarityOf(b.scores), b.about))
		}
	}
	return &figure.Figure{
		Caption: "Similarity to people, with 95% intervals. ↑ more like people than a coin toss is, ↓ less, n.s. no evidence. " +
			analysis.Stars,
		Notes:     v.notes(shown...),
		Intervals: plot,
	}, nil
}

func findSimilarities(_ *view, rows []row) (found []audit.Finding, _ error) {
	for i := range rows {
		r := &rows[i]
		if r.outcome.Sound() && (r.Significant() || r.Tested() && !r.outcome.HasPersona()) {
			found = append(found, similarityFinding(r))
		}
	}
	headlineSurest(found, audit.Main, withoutPersona)
	return found, nil
}

func similarityFinding(r *row) audit.Finding {
	const than = " that language's speakers than a coin toss is"
	o := r.outcome
	measure := fmt.Sprintf("similarity (a coin's is %s)", table.Num(r.Null))
	switch {
	case !r.Significant():
		f := r.finding("is not shown to be nearer to or further from"+than, measure, coinPane)
		f.Open = "whether it is nearer to speakers of " + o.Language + " than a coin toss is"
		return f
	case !r.Rises():
		return r.finding("is further from"+than, measure, coinPane)
	case o.BeatsBlind():
		return r.finding("is nearer to"+than, measure, coinPane)
	}
	const both = "similarity (a coin's is %s, and one profile's for every language %s)"
	measure = fmt.Sprintf(both, table.Num(r.Null), table.Num(o.OverBlind.Null))
	f := r.finding("is nearer to its speakers than a coin toss, but a model that ignores the language can be too", measure, coinPane)
	f.Supported = false
	return f
}
