package distance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// The panes of the cultures' nearness to Default.
const (
	NearestPane   = "nearest"
	ClosenessPane = "closeness"
)

// asWritten is the one value of the tables' column texts.
const asWritten = "as written"

// Nearest is which culture Default is most like.
func Nearest(g *cells.Grid) cells.Analysis {
	nearest := table.Info{
		Name: "nearest", Title: "Which culture is Default nearest to?",
		About: "The culture whose samples lie nearest Default's, and whether it is nearer than every other.",
	}
	closeness := table.Info{
		Name: "closeness", Title: "How near is each culture to Default?",
		About: "Every culture's cosine with Default, and its rank.",
	}
	r := analysis.Result[*cells.View, ranking]{
		Rows: func(v *cells.View, request figure.Request) ([]ranking, error) {
			return rankCultures(v, variantOf(v, request))
		},
		Tables: []analysis.TableOf[*cells.View, ranking]{
			analysis.Columns(nearest, nearestLineOf).Noting(noting[ranking](lacksRivals)),
			analysis.Expanded(closeness, closenessLines).Noting(noting[ranking](lacksRivals)),
		},
		Panes: []analysis.PaneOf[*cells.View, ranking]{
			{Draw: rankingFigure(nearestFigure), Pane: figure.Pane{
				Name: NearestPane, Title: nearest.Title, Screens: figure.Tests, Follows: cells.ByModel,
				About: "The cosine between each culture's centroid and Default's, corrected for noise and averaged over the concepts. " +
					"The first culture has stars only if it is nearer than every other.",
			}},
			{Draw: rankingFigure(closenessFigure), Pane: figure.Pane{
				Name: ClosenessPane, Title: "How near is each cell to Default?", Screens: figure.Tests, Follows: cells.ByModel,
				About: "The cosine between each cell's centroid and Default's, corrected for noise, which can take it a little past 1. " +
					"A concept's nearest culture has stars only if it is nearer than every other.",
			}},
		},
		Findings: nearestFindings,
	}
	if !g.Suspected {
		r.Panes[0].Screens |= figure.Overview
	}
	if lacksCultures(g, 2) == "" {
		r.Summary = analysis.Claims
		r.Methods = "A culture is called the nearest to Default only if the calibrated test puts it ahead of every other " +
			"(after Hung and Fithian, 2019)."
	}
	return r.Analysis()
}

func leadOf(r *ranking) *test { return &r.lead }

func nearestQuestion(v *cells.View) *question {
	return &question{
		name: "nearest", pane: ClosenessPane, measure: "lead in cosine with Default", open: "which culture its default is most like",
		tests: func(v *cells.View, of cells.Variant) ([]test, error) {
			rankings, err := rankCultures(v, of)
			return testsOf(rankings, leadOf), err
		},
		claim: func(t *test) string {
			return v.On(t.concept) + "with no culture named, the model writes most like it does for " + cells.Spoken(t.culture)
		},
	}
}

func nearestFindings(v *cells.View, rankings []ranking) ([]audit.Finding, error) {
	overall, q := &rankings[len(rankings)-1], nearestQuestion(v)
	if !overall.lead.Tested() {
		return nil, nil
	}
	text := q.claim(&overall.lead)
	if v.Suspected && overall.rulesOut(v.Named(), v.Reference) {
		text += fmt.Sprintf("; %s is only number %d of %d", cells.Spoken(v.Reference), overall.rankOf(v.Named(), v.Reference), overall.ranked)
		q.open += " (it is not " + cells.Spoken(v.Reference) + ")"
	}
	found, err := q.withDetail(v, text, &overall.lead, clearestFirst(testsOf(rankings[:len(rankings)-1], leadOf)))
	if err != nil || !overall.lead.Significant() {
		return found, err
	}
	found[0].Show.Pane, found[0].Measure = NearestPane, "lead over "+overall.lead.rival+" in cosine with Default"
	if overall.lead.Caution() == "" {
		found[0].Headline = audit.Supporting
	}
	return found, nil
}

type nearestLine struct {
	Model   string       `col:"model"   about:"The model that wrote the samples."`
	Concept string       `col:"concept" about:"The concept, or the average over those that every culture has."`
	Texts   string       `col:"texts"   about:"The form in which the texts were embedded: as written."`
	Nearest string       `col:"nearest" about:"The culture whose centroid has the largest corrected cosine with Default's."`
	Rival   string       `col:"rival"   about:"The culture that is hardest to tell from it."`
	N       int          `col:"n"       about:"Samples of those two and of Default."`
	Lead    table.Number `col:"lead"    about:"The nearest culture's cosine minus the rival's. The first of many tends to lead by more than it would again."`
	testColumns
	Contenders string `col:"contenders" about:"The cultures that may be the nearest, when the test does not show one to be."`
}

func nearestLineOf(v *cells.View, r *ranking) nearestLine {
	t := &r.lead
	return nearestLine{
		Model: t.model, Concept: cells.ConceptLabel(t.concept), Texts: asWritten, Nearest: t.culture, Rival: t.rival,
		N: t.N, Lead: t.Number(t.Value), testColumns: t.columns(), Contenders: strings.Join(r.contenders(v.Named()), "; "),
	}
}

type closenessLine struct {
	cells.Place
	Texts      string       `col:"texts"      about:"The form in which the texts were embedded: as written."`
	N          int          `col:"n"          about:"Samples of the culture and of Default."`
	Rank       int          `col:"rank"       about:"1 for the culture nearest to Default."`
	Similarity table.Number `col:"similarity" about:"Cosine between the culture's centroid and Default's, corrected for noise, which can take it a little past 1."`
	Low        table.Number `col:"low"        about:"Lower end of the 95% jackknife interval."`
	High       table.Number `col:"high"       about:"Upper end of the 95% interval."`
}

func closenessLines(v *cells.View, r *ranking) (lines []closenessLine, _ error) {
	for _, column := range r.order() {
		s := &r.standings[column]
		line := closenessLine{Place: r.lead.place(), Texts: asWritten, N: s.similarity.N, Rank: s.rank}
		line.Culture = v.Named()[column]
		line.Similarity, line.Low, line.High = s.similarity.WithInterval()
		lines = append(lines, line)
	}
	return lines, nil
}

// datum shows a culture's nearness, with stars for the first if it leads all the others.
func (r *ranking) datum(v *cells.View, column int) figure.Datum {
	s, lead := &r.standings[column], &r.lead
	where := v.Where(design.Slice{Model: lead.model}, lead.concept, v.Named()[column], study.DefaultCulture)
	switch {
	case s.rank == 0:
		return s.similarity.Described(where)
	case s.rank > 1 || !lead.Tested():
		return s.similarity.Described(where, fmt.Sprintf("rank %d of %d", s.rank, r.ranked))
	}
	d := s.similarity.Described(where, fmt.Sprintf("leads %s by %s", lead.rival, table.Num(lead.Value)), "Holm "+table.Num(lead.Holm).P())
	d.Sign, d.Warning = analysis.Sign(1, lead.Holm), lead.Caution()
	return d
}

// rankingFigure adds what both panes say of their stars and their scale.
func rankingFigure(draw func(*cells.View, []ranking) *figure.Figure) func(*cells.View, []ranking, figure.Request) (*figure.Figure, error) {
	return func(v *cells.View, rankings []ranking, _ figure.Request) (*figure.Figure, error) {
		if len(rankings) == 0 {
			return &figure.Figure{Empty: lacksRivals(v)}, nil
		}
		f := draw(v, rankings)
		f.Caption += " The nearest has ↑ if it is nearer than every other, and n.s. if there is no evidence of that. " + analysis.Stars
		f.Notes = provisionalNotes(testsOf(rankings, leadOf))
		if slices.ContainsFunc(f.Data(), func(d figure.Datum) bool { return d.High.Or(0) > 1 }) {
			f.Notes = append(f.Notes, "A cosine that is corrected for noise scatters around 1, and so can pass it, "+
				"when a culture is no different from Default.")
		}
		return f, nil
	}
}

func nearestFigure(v *cells.View, rankings []ranking) *figure.Figure {
	overall := &rankings[len(rankings)-1]
	columns := overall.order()
	for column := range overall.standings {
		if overall.standings[column].rank == 0 {
			columns = append(columns, column)
		}
	}
	rows := make([]figure.Estimate, len(columns))
	for i, column := range columns {
		rows[i] = figure.Estimate{Label: v.Named()[column], Datum: overall.datum(v, column)}
	}
	caption := "Each culture's corrected cosine with Default, with its 95% interval."
	if len(v.Concepts) > 1 {
		caption = "Each culture's corrected cosine with Default, averaged over the concepts, with its 95% interval."
	}
	return &figure.Figure{Caption: caption, Intervals: analysis.Forest("cosine with Default", rows)}
}

func closenessFigure(v *cells.View, rankings []ranking) *figure.Figure {
	labels, width := make([]string, len(rankings)), len(v.Named())
	for i := range rankings {
		labels[i] = cells.ConceptLabel(rankings[i].lead.concept)
	}
	datum := func(i int, _, _ string) figure.Datum { return rankings[i/width].datum(v, i%width) }
	return &figure.Figure{
		Caption: "Each cell's corrected cosine with its concept's Default.",
		Heatmap: analysis.Heatmap(labels, v.Named(), figure.Scale{Label: "cosine with Default"}, datum),
	}
}
