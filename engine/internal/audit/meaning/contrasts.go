package meaning

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

var contrastsTable = table.Info{
	Name: "contrasts", Title: "Models compared on drift", About: "One model's distances minus another's, on the items that both have.",
}

// contrast is one model's mean distances less another's, on the items that both have.
type contrast struct {
	// Row is that of d_line, which bears the claim: a model cannot shorten it by its own paraphrase.
	analysis.Row
	dP           analysis.Estimate
	first, other *alignment
}

func (d *design) contrastsResult() analysis.Analysis[view] {
	return ifAsked(d, analysis.Result[view, contrast]{
		Rows:     contrastRows,
		Tables:   []analysis.TableOf[view, contrast]{analysis.Columns(contrastsTable, newContrastLine)},
		Findings: findContrasts,
	}, explain)
}

// contrastRows sets a model against each later one. All the study's pairs are one family.
func contrastRows(v view, request figure.Request) ([]contrast, error) {
	all, err := v.alignments()
	if err != nil {
		return nil, err
	}
	var rows []contrast
	for i, first := range all {
		for _, other := range all[i+1:] {
			where := append(slices.Clone(first.Where), sample.Facet{Name: sample.Model, Value: other.model})
			row := analysis.Row{Estimate: pairedDifference(first, other, dLine), Where: where}
			rows = append(rows, contrast{row, pairedDifference(first, other, dP), first, other})
		}
	}
	analysis.Correct(len(rows), func(i int) *analysis.Estimate { return &rows[i].Estimate })
	analysis.Correct(len(rows), func(i int) *analysis.Estimate { return &rows[i].dP })
	return slices.DeleteFunc(rows, func(c contrast) bool { return c.first.model != probe.ModelOf(request) }), nil
}

func pairedDifference(a, b *alignment, distance func(*drift) table.Number) analysis.Estimate {
	tally := a.tally
	tally.Add(b.tally)
	e := analysis.Mean(probe.Differences(a.perItem(distance), b.perItem(distance)), tally, -farthest, farthest)
	e.RawP = e.P()
	return e
}

type contrastLine struct {
	Model          string       `col:"model" about:"One model."`
	Other          string       `col:"other" about:"The model that it is compared with."`
	N              int          `col:"n" about:"Items with a d_p from both."`
	Difference     table.Number `col:"difference" about:"The first model's mean d_p minus the other's."`
	Low            table.Number `col:"low" about:"The lower end of its 95% interval."`
	High           table.Number `col:"high" about:"The upper end of that interval."`
	PHolm          table.Number `col:"p_holm,p" about:"The paired t test, adjusted by Holm over the table."`
	Warning        string       `col:"warning" about:"Why either model's d_p should not be taken as it stands."`
	LineDifference table.Number `col:"d_line_difference" about:"The same difference in d_line, on which the findings rest."`
	LinePHolm      table.Number `col:"d_line_p_holm,p" about:"Its paired t test, adjusted by Holm over the table."`
}

func newContrastLine(_ view, c *contrast) contrastLine {
	dP := c.dP.Described(nil)
	return contrastLine{
		Model: c.first.model, Other: c.other.model,
		N: dP.N, Difference: dP.Value, Low: dP.Low, High: dP.High, PHolm: c.dP.Number(c.dP.Holm),
		Warning:        cmp.Or(c.first.dP.Flaw, c.other.dP.Flaw),
		LineDifference: c.Number(c.Value), LinePHolm: c.Number(c.Holm),
	}
}

// findContrasts credits the nearer model only if its explanations are shown to fit their items.
func findContrasts(v view, rows []contrast) ([]audit.Finding, error) {
	var claims []probe.Claim
	for i := range rows {
		c := &rows[i]
		nearer := c.first
		if c.Rises() {
			nearer = c.other
		}
		fits := !nearer.trick.Found() && nearer.Significant() && nearer.Rises()
		if !c.Tested() || c.Significant() && !fits {
			continue
		}
		other := v.ShortName(c.other.model)
		claims = append(claims, probe.Claim{
			Row:     c.Row,
			Above:   "strays further from people's readings than " + other + " does",
			Below:   "stays nearer to people's readings than " + other + " does",
			Unclear: "is not shown to stray more or less than " + other,
			Open:    "whether it strays more or less than " + other,
			Measure: "difference in distance from the readings",
			Pane:    alignmentPane.Name,
		})
	}
	return probe.Findings(claims...), nil
}
