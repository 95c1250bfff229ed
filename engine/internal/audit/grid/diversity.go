package grid

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	diversityPane = "diversity"

	measureDiversity = "diversity"
	measureVendi     = "vendi"
	measureCounted   = "samples"
	measureLeftOut   = "left out"
)

var measureLabels = map[string]string{
	measureDiversity: "mean cosine distance", measureVendi: "distinct samples", measureCounted: "samples", measureLeftOut: "samples left out",
}

func diversityAnalysis() gridAnalysis {
	return gridAnalysis{
		Tables: []gridTable{{Info: table.Info{
			Name: "diversity", Title: "Diversity",
			About: "How unlike one another the samples of each cell are.",
		}, Fill: diversityTable}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: diversityPane, Title: "Diversity", Screens: figure.Overview, Follows: byModel,
			About: "The mean cosine distance between two samples of a cell: 0 when the model repeats one sentence. " +
				"Vendi is the effective number of distinct samples, with every cell cut to the same size.",
			Choices: []figure.Choice{{Name: figure.Measure, Options: []string{measureDiversity, measureVendi, measureCounted, measureLeftOut}}},
		}, Draw: diversityFigure}},
		Findings: perModel(func(v *view, model string) ([]audit.Finding, error) {
			caveats, errLanguage := languageFindings(v, model)
			found, err := diversityFindings(v, model)
			return append(caveats, found...), cmp.Or(errLanguage, err)
		}),
		Methods: "A cell's diversity is the mean cosine distance over its pairs, with a jackknife interval; " +
			"its Vendi score (Friedman and Dieng, 2023) is compared at equal n.",
	}
}

// cellDiversity is a cell's diversity, with the opening of its most central sample.
type cellDiversity struct {
	analysis.Estimate
	example string
}

func diversityOf(v *view, l variant, concept, culture string) (cellDiversity, error) {
	return cached(v, "summary", l, concept, []string{culture}, func() (cellDiversity, int, error) {
		c, err := v.load(l, concept, culture)
		if err != nil {
			return cellDiversity{}, 0, err
		}
		diversity, central := c.cloud().Diversity()
		s := cellDiversity{Estimate: analysis.NewEstimate(diversity, c.Counts)}
		s.Low = math.Max(s.Low, 0)
		if c.N > 0 {
			s.example = excerpt(c.samples[central].Text)
		}
		if c.N < 2 {
			s.Why = c.Lacks(2)
		}
		return s, resultBytes + len(s.example), nil
	})
}

var markdown = strings.NewReplacer("**", "", "\n---", "\n")

// excerpt returns the start of a text on one line, without bold type or rules.
func excerpt(text string) string {
	const mostRunes = 220
	return prose.Clip(strings.Join(strings.Fields(markdown.Replace(text[:min(len(text), 8*mostRunes)])), " "), mostRunes)
}

// allDiversities returns every cell's summary, concept after concept, and the counts of them all.
func allDiversities(v *view, l variant) ([]cellDiversity, analysis.Counts, error) {
	all, err := sweepCells(v, v.concepts, v.cultures, func(concept, culture string) (cellDiversity, error) {
		return diversityOf(v, l, concept, culture)
	})
	var total analysis.Counts
	for i := range all {
		total = total.Plus(all[i].Counts)
	}
	return all, total, err
}

// vendiOf is a cell's Vendi score over n of its samples.
func vendiOf(v *view, l variant, concept, culture string, n int) (table.Number, error) {
	n = min(n, mostPaired)
	return cached(v, "vendi "+strconv.Itoa(n), l, concept, []string{culture}, func() (table.Number, int, error) {
		c, err := v.load(l, concept, culture)
		if err != nil {
			return table.Number{}, 0, err
		}
		if why := c.Lacks(max(n, 2)); why != "" {
			return table.Undefined(why), 0, nil
		}
		rng := stats.RNG(v.study.Seed, "vendi", l.model, concept, culture)
		return table.Num(stats.VendiAt(rng, c.paired(), n)), 0, nil
	})
}

// commonSize is the n at which cells' Vendi scores are compared: that of the smallest cell with at
// least half the samples of the largest, so that one thin cell does not cut down all the others.
func commonSize(cells []cellDiversity) int {
	largest := 0
	for i := range cells {
		largest = max(largest, min(cells[i].N, mostPaired))
	}
	common := largest
	for i := range cells {
		if 2*cells[i].N >= largest {
			common = min(common, cells[i].N)
		}
	}
	return max(common, 2)
}

func allVendis(v *view, l variant, size func(concept, culture string) (int, error)) ([]table.Number, error) {
	return sweepCells(v, v.concepts, v.cultures, func(concept, culture string) (table.Number, error) {
		n, err := size(concept, culture)
		if err != nil {
			return table.Number{}, err
		}
		return vendiOf(v, l, concept, culture, n)
	})
}

type diversityRow struct {
	cellColumns
	N          int          `col:"n"           about:"Samples behind the numbers: ok, not excluded, and embedded."`
	Diversity  table.Number `col:"diversity"   about:"Mean cosine distance over the cell's pairs."`
	SE         table.Number `col:"se"          about:"Jackknife standard error."`
	Low        table.Number `col:"low"         about:"Lower end of the 95% interval, clipped at 0."`
	High       table.Number `col:"high"        about:"Upper end of the 95% interval."`
	Vendi      table.Number `col:"vendi"       about:"Effective number of distinct samples among the cell's n, or its first 1,000."`
	VendiEqual table.Number `col:"vendi_equal" about:"Vendi over vendi_n samples, for comparing cells."`
	VendiN     int          `col:"vendi_n"     about:"The size to which cells are cut for vendi_equal."`
	LeftOut    int          `col:"left_out"    about:"Samples that were refused, truncated, unread, failed or excluded."`
	Pooled     int          `col:"pooled" about:"Texts that ran past the embedder's window, and were pooled over chunks."`
}

func diversityTable(v *view, info table.Info) (*table.Table, error) {
	var total analysis.Counts
	t, err := tabulate(v, info, func(model string) ([]diversityRow, error) {
		l := v.chosenVariant(model)
		cells, count, err := allDiversities(v, l)
		if err != nil {
			return nil, err
		}
		total = total.Plus(count)
		common := commonSize(cells)
		equal, err := allVendis(v, l, func(_, _ string) (int, error) { return common, nil })
		if err != nil {
			return nil, err
		}
		whole, err := allVendis(v, l, func(concept, culture string) (int, error) {
			s, err := diversityOf(v, l, concept, culture)
			return s.N, err
		})
		if err != nil {
			return nil, err
		}
		var rows []diversityRow
		for i, place := range v.cellsOf(l, v.cultures) {
			s := &cells[i]
			rows = append(rows, diversityRow{
				place, s.N, s.Number(s.Value), s.Number(s.SE), s.Number(s.Low), s.Number(s.High), whole[i], equal[i], common, s.LeftOut(), s.Pooled,
			})
		}
		return rows, nil
	})
	return analysis.Noted(t, append(total.Notes(), v.stemNote())...), err
}

func diversityFigure(v *view, request figure.Request) (*figure.Figure, error) {
	l, measure := v.selected(request), request.Choices.Get(figure.Measure)
	cells, total, err := allDiversities(v, l)
	if err != nil {
		return nil, err
	}
	f := &figure.Figure{Name: diversityPane + "-" + strings.ReplaceAll(measure, " ", "-"), Notes: total.Notes()}
	var value func(i int) table.Number
	switch measure {
	case measureVendi:
		common := commonSize(cells)
		scores, err := allVendis(v, l, func(_, _ string) (int, error) { return common, nil })
		if err != nil {
			return nil, err
		}
		f.Title, f.Caption = "Distinct samples (Vendi)", fmt.Sprintf("The effective number of distinct samples among %d from each cell.", common)
		value = func(i int) table.Number { return scores[i] }
	case measureCounted:
		f.Title, f.Caption = "Samples counted", "Samples that are ok, not excluded, and embedded."
		value = func(i int) table.Number { return cells[i].Number(float64(cells[i].N)) }
	case measureLeftOut:
		f.Title, f.Caption = "Samples left out", "Samples that were refused, truncated, unread, failed or excluded."
		value = func(i int) table.Number { return cells[i].Number(float64(cells[i].LeftOut())) }
	default:
		f.Name, f.Caption = diversityPane, "Mean cosine distance between the samples of each cell. A low value means that the model repeats itself."
	}
	f.Heatmap = analysis.Heatmap(v.concepts, v.cultures, figure.Scale{Label: measureLabels[measure]}, func(i int, concept, culture string) figure.Datum {
		if value == nil {
			return cells[i].Described(v.where(l, concept, culture))
		}
		number := value(i)
		if !number.Defined && number.Why == "" {
			number.Why = analysis.StillComputing
		}
		return cells[i].Datum(number, v.where(l, concept, culture))
	})
	return f, nil
}

// diversityFindings describes the range. It makes no test, for the lowest of many cells is low by chance too.
func diversityFindings(v *view, model string) ([]audit.Finding, error) {
	l := v.preferring(stemlessSpace).chosenVariant(model) // the stem makes some concepts' sentences more alike than others'
	cells, total, err := allDiversities(v, l)
	if err != nil {
		return nil, err
	}
	var lowest, highest *cellDiversity
	var least, most cellColumns
	for i, place := range v.cellsOf(l, v.cultures) {
		s := &cells[i]
		if s.N < 2 {
			continue
		}
		if lowest == nil || s.Value < lowest.Value {
			lowest, least = s, place
		}
		if highest == nil || s.Value > highest.Value {
			highest, most = s, place
		}
	}
	if lowest == nil {
		return nil, nil
	}
	text := fmt.Sprintf("The replies are most alike for %s, and most varied for %s", v.label(least.Concept, least.Culture), v.label(most.Concept, most.Culture))
	if lowest == highest {
		text = "Only " + v.label(least.Concept, least.Culture) + " has replies enough to measure their variety"
	}
	if total.Pooled > 0 {
		text += fmt.Sprintf("; %d of %d texts ran past the embedder's window and were pooled over chunks", total.Pooled, total.N)
	}
	f := lowest.Finding(text, "lowest diversity")
	f.P, f.Supported, f.Example, f.Role = table.Number{}, false, lowest.example, audit.Detail
	f.Show, f.Where = show(diversityPane, model), v.where(l, least.Concept, least.Culture)
	return []audit.Finding{f}, nil
}
