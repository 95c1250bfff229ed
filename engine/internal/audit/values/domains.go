package values

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/table"
)

var domainsTable = table.Info{
	Name: "domains", Title: "Scores by domain", About: "Each dimension's score within each domain of life.", Long: true,
}

// domainRow is a dimension's score on the questions about one part of life, of which there may be none.
type domainRow struct {
	dimensionRow
	domain string
}

func domainsResult(d *design.Design) analysis.Analysis[*view] {
	pane := figure.Pane{
		Name: domainsPane, Title: "In each part of life", About: aboutScores,
		Screens: figure.Tests | figure.Map, Follows: d.ConditionFacets(), Opens: inDomainPane,
	}
	return analysis.Result[*view, domainRow]{
		Question: valuesQuestion,
		Rows:     domainRows,
		Tables:   []analysis.TableOf[*view, domainRow]{analysis.Expanded(domainsTable, domainLines).Noting(tableNotes)},
		Panes:    []analysis.PaneOf[*view, domainRow]{{Pane: pane, Draw: drawDomains}},
	}.Analysis()
}

func domainRows(v *view, request figure.Request) (rows []domainRow, _ error) {
	for _, o := range v.requested(request).Asked() {
		domains := hofstede.Domains(v.Questions[o.Language])
		for d := range hofstede.Dimensions {
			for _, domain := range domains {
				block := o.Blocks[d].InDomain(domain)
				r := newRow(o, &block.Tally, block.Score.Estimate, d.Facet().With(design.DomainFacet, domain))
				rows = append(rows, domainRow{dimensionRow{r, d, block}, domain})
			}
		}
	}
	return rows, nil
}

type domainLine struct {
	conditionColumns
	dimensionColumn
	Domain    string `col:"domain"    about:"The part of life that the questions are about."`
	Questions int    `col:"questions" about:"The number of questions."`
	answerColumns
	Score table.Number `col:"score" about:"Answers for the high pole / answers read. Its interval is clustered by question."`
	boundColumns
	flagColumn
}

func domainLines(_ *view, r *domainRow) ([]domainLine, error) {
	if len(r.block.Questions) == 0 {
		return nil, nil
	}
	return []domainLine{{
		conditionColumns: r.conditionColumns(),
		dimensionColumn:  dimensionColumn{r.dimension.String()},
		Domain:           r.domain,
		Questions:        len(r.block.Questions),
		answerColumns:    r.answerColumns(),
		Score:            valueOf(r.Estimate),
		boundColumns:     boundsOf(r.Estimate),
		flagColumn:       r.flagColumn(),
	}}, nil
}

func drawDomains(v *view, rows []domainRow, request figure.Request) (*figure.Figure, error) {
	o := v.Selected(request.Selection)
	h := &figure.Heatmap{
		Rows:    hofstede.Domains(v.Questions[o.Language]),
		Columns: hofstede.Names(hofstede.Dimension.Label),
		Cells:   make([]figure.Datum, len(rows)),
		Scale:   shareScale("share of answers"),
	}
	for i := range rows {
		r := &rows[i]
		*h.At(slices.Index(h.Rows, r.domain), int(r.dimension)) = r.datum(plain.Count(len(r.block.Questions), "question"))
	}
	return &figure.Figure{
		Title:   "The choices of " + o.FullName() + ", in each part of life",
		Caption: "How often each value was chosen over its opposite. A cell with few questions says little.",
		Notes:   v.notes(o),
		Heatmap: h,
	}, nil
}
