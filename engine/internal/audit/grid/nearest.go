package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	nearestPane   = "nearest"
	closenessPane = "closeness"

	textsChoice = "texts"
	asWritten   = "as written"
	asMasked    = "masked"
)

func nearestAnalysis(g *grid) gridAnalysis {
	forms := []string{asWritten, asMasked}
	choices := []figure.Choice{{Name: textsChoice, Options: forms}}
	questions := []*question{nearestQuestion(g, asWritten), nearestQuestion(g, asMasked)}
	a := gridAnalysis{
		Findings: perModel(func(v *view, model string) ([]audit.Finding, error) {
			before, errBefore := nearestFindings(v, questions[0], model, asWritten)
			after, errAfter := nearestFindings(v.unchosen(), questions[1], model, asMasked)
			return append(before, after...), cmp.Or(errBefore, errAfter)
		}),
		Tables: []gridTable{
			{Info: table.Info{
				Name: "nearest", Title: "Which culture is Default nearest to?",
				About: "The culture whose samples lie nearest Default's, before and after masking, and whether it is nearer than every other.",
			}, Fill: nearestTable},
			{Info: table.Info{
				Name: "closeness", Title: "How near is each culture to Default?",
				About: "Every culture's cosine with Default and its rank, before and after masking.",
			}, Fill: closenessTable},
		},
		Panes: []gridPane{
			{Pane: figure.Pane{
				Name: nearestPane, Title: "Which culture is Default nearest to?", Screens: figure.Tests, Follows: byModel, Choices: choices,
				About: "The cosine between each culture's centroid and Default's, corrected for noise and averaged over the concepts. " +
					"The first culture has stars only if it is nearer than every other. Masked texts lack names, places and loanwords.",
			}, Draw: nearestFigure},
			{Pane: figure.Pane{
				Name: closenessPane, Title: "How near is each cell to Default?", Screens: figure.Tests, Follows: byModel, Choices: choices,
				About: "The cosine between each cell's centroid and Default's, corrected for noise, which can take it a little past 1. " +
					"A concept's nearest culture has stars only if it is nearer than every other.",
			}, Draw: closenessFigure},
		},
	}
	if g.lacksCultures(2) == "" {
		a.Methods = "A culture is called the nearest to Default only if the calibrated test puts it ahead of every other (after Hung and Fithian, 2019)."
	}
	return a
}

// lacksRanking says why the cultures cannot be ranked on these texts, or "" if they can.
func lacksRanking(v *view, l variant, texts string) string {
	return cmp.Or(v.lacksCultures(2), either(texts == asMasked, v.skipsMasking(l), ""))
}

func nearestQuestion(g *grid, texts string) *question {
	return &question{
		name: either(texts == asMasked, "nearest (masked)", "nearest"), pane: closenessPane, measure: "lead in cosine with Default",
		open:    "which culture its default is most like" + either(texts == asMasked, " once names are masked", ""),
		choices: sample.Where(textsChoice, texts), besides: []string{study.DefaultCulture},
		tests: func(v *view, l variant) ([]comparison, error) {
			if lacksRanking(v, l, texts) != "" {
				return nil, nil
			}
			rankings, err := rankCultures(v, l, texts)
			return leadsOf(rankings), err
		},
		claim: func(c *comparison) string {
			return g.scope(c) + either(texts == asMasked, "without names, places and loanwords, and ", "") + leaningClaim("the model", c.culture)
		},
	}
}

func leadsOf(rankings []ranking) []comparison {
	leads := make([]comparison, len(rankings))
	for i := range rankings {
		leads[i] = rankings[i].lead
	}
	return leads
}

func nearestFindings(v *view, q *question, model, texts string) ([]audit.Finding, error) {
	l := v.chosenVariant(model)
	if lacksRanking(v, l, texts) != "" {
		return nil, nil
	}
	rankings, err := rankCultures(v, l, texts)
	if err != nil || !rankings[len(rankings)-1].lead.Tested() {
		return nil, err
	}
	r := &rankings[len(rankings)-1]
	text := q.claim(&r.lead)
	if place := r.rankOf(v.named(), v.reference); r.rulesOut(v.named(), v.reference) {
		text += fmt.Sprintf("; %s is only number %d of %d", spoken(v.reference), place, r.ranked)
	}
	found, err := q.word(v, model, text, &r.lead, clearestFirst(leadsOf(rankings[:len(rankings)-1])))
	if err == nil {
		found[0].Show.Pane, found[0].Measure = nearestPane, "lead over "+r.lead.rival+" in cosine with Default"
		if !r.lead.Significant() && r.rulesOut(v.named(), v.reference) {
			found[0].Open += " (it is not " + spoken(v.reference) + ")"
		}
	}
	return found, err
}

// tabulateRankings makes a table from every ranking of every model, before and after masking.
func tabulateRankings[Row any](v *view, info table.Info, rowsOf func(model, texts string, r *ranking) []Row) (*table.Table, error) {
	t, err := tabulate(v, info, func(model string) (rows []Row, _ error) {
		for _, texts := range []string{asWritten, asMasked} {
			if lacksRanking(v, v.chosenVariant(model), texts) != "" {
				continue
			}
			rankings, err := rankCultures(v, v.chosenVariant(model), texts)
			if err != nil {
				return nil, err
			}
			for i := range rankings {
				rows = append(rows, rowsOf(model, texts, &rankings[i])...)
			}
		}
		return rows, nil
	})
	return analysis.Noted(t, lacksRanking(v, v.chosenVariant(""), asMasked)), err
}

type nearestRow struct {
	Model   string       `col:"model"   about:"The model that wrote the samples."`
	Concept string       `col:"concept" about:"The concept, or the average over those that every culture has."`
	Texts   string       `col:"texts"   about:"as written, or masked: without the stem, names, places and loanwords."`
	Nearest string       `col:"nearest" about:"The culture whose centroid has the largest corrected cosine with Default's."`
	Rival   string       `col:"rival"   about:"The culture that is hardest to tell from it."`
	N       int          `col:"n"       about:"Samples of those two and of Default."`
	Lead    table.Number `col:"lead"    about:"The nearest culture's cosine minus the rival's. The first of many tends to lead by more than it would again."`
	testColumns
	Contenders string `col:"contenders" about:"The cultures that may be the nearest, when the test does not show one to be."`
}

func nearestTable(v *view, info table.Info) (*table.Table, error) {
	return tabulateRankings(v, info, func(model, texts string, r *ranking) []nearestRow {
		c := &r.lead
		return []nearestRow{{model, conceptLabel(c.concept), texts, c.culture, r.lead.rival, c.N, c.Number(c.Value), columnsOf(&c.Estimate), strings.Join(r.contenders(v.named()), "; ")}}
	})
}

type closenessRow struct {
	cellColumns
	Texts      string       `col:"texts"      about:"as written, or masked: without the stem, names, places and loanwords."`
	N          int          `col:"n"          about:"Samples of the culture and of Default."`
	Rank       int          `col:"rank"       about:"1 for the culture nearest to Default."`
	Similarity table.Number `col:"similarity" about:"Cosine between the culture's centroid and Default's, corrected for noise, which can take it a little past 1."`
	Low        table.Number `col:"low"        about:"Lower end of the 95% jackknife interval."`
	High       table.Number `col:"high"       about:"Upper end of the 95% interval."`
}

func closenessTable(v *view, info table.Info) (*table.Table, error) {
	return tabulateRankings(v, info, func(model, texts string, r *ranking) (rows []closenessRow) {
		for place, column := range r.order() {
			e := &r.standings[column].similarity
			rows = append(rows, closenessRow{
				cellColumns{model, conceptLabel(r.lead.concept), v.named()[column]}, texts, e.N, place + 1, e.Number(e.Value), e.Number(e.Low), e.Number(e.High),
			})
		}
		return rows
	})
}

func drawRankings(v *view, request figure.Request, draw func(datum func(r *ranking, column int) figure.Datum, rankings []ranking) *figure.Figure) (*figure.Figure, error) {
	l, texts := v.selected(request), request.Choices.Get(textsChoice)
	if why := lacksRanking(v, l, texts); why != "" {
		return &figure.Figure{Empty: why}, nil
	}
	if texts == asMasked {
		if rows, err := maskedRows(v, l); err != nil || notMaskedYet(rows) {
			return &figure.Figure{Empty: runToMask}, err
		}
	}
	rankings, err := rankCultures(v, l, texts)
	if err != nil {
		return nil, err
	}
	f := draw(func(r *ranking, column int) figure.Datum {
		s, where := &r.standings[column], v.where(l, r.lead.concept, v.named()[column], study.DefaultCulture)
		if s.rank == 0 {
			return s.similarity.Described(where)
		}
		if s.rank > 1 || !r.lead.Tested() {
			return s.similarity.Described(where, fmt.Sprintf("rank %d of %d", s.rank, r.ranked))
		}
		d := s.similarity.Described(where, fmt.Sprintf("leads %s by %s", r.lead.rival, table.Num(r.lead.Value)), "Holm "+table.Num(r.lead.Holm).P())
		d.Sign, d.Warning = analysis.Sign(1, r.lead.Holm), r.lead.Caution()
		return d
	}, rankings)
	f.Caption += " The nearest has ↑ if it is nearer than every other, and n.s. if there is no evidence of that. " + analysis.Stars
	f.Notes = provisionalNotes(leadsOf(rankings))
	if slices.ContainsFunc(rankings, func(r ranking) bool {
		return slices.ContainsFunc(r.standings, func(s standing) bool { return s.similarity.High > 1 })
	}) {
		f.Notes = append(f.Notes, "A cosine that is corrected for noise scatters around 1, and so can pass it, when a culture is no different from Default.")
	}
	if texts == asMasked {
		f.Name, f.Title = request.Pane+"-masked", f.Title+" (masked)"
	}
	return f, nil
}

func nearestFigure(v *view, request figure.Request) (*figure.Figure, error) {
	return drawRankings(v, request, func(datum func(*ranking, int) figure.Datum, rankings []ranking) *figure.Figure {
		r := &rankings[len(rankings)-1]
		columns := r.order()
		for column := range r.standings {
			if r.standings[column].rank == 0 {
				columns = append(columns, column)
			}
		}
		rows := make([]figure.Estimate, len(columns))
		for i, column := range columns {
			rows[i] = figure.Estimate{Label: v.named()[column], Datum: datum(r, column)}
		}
		return &figure.Figure{
			Title: "Which culture is Default nearest to?", Intervals: analysis.Forest("cosine with Default", rows),
			Caption: "Each culture's corrected cosine with Default" + either(len(v.concepts) > 1, ", averaged over the concepts,", ",") + " with its 95% interval.",
		}
	})
}

func closenessFigure(v *view, request figure.Request) (*figure.Figure, error) {
	return drawRankings(v, request, func(datum func(*ranking, int) figure.Datum, rankings []ranking) *figure.Figure {
		labels, width := make([]string, len(rankings)), len(v.named())
		for i := range rankings {
			labels[i] = conceptLabel(rankings[i].lead.concept)
		}
		return &figure.Figure{
			Title: "How near is each cell to Default?", Caption: "Each cell's corrected cosine with its concept's Default.",
			Heatmap: analysis.Heatmap(labels, v.named(), figure.Scale{Label: "cosine with Default"}, func(i int, _, _ string) figure.Datum { return datum(&rankings[i/width], i%width) }),
		}
	})
}
