package report

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// The fixtures' numbers and sentences are made up.
var (
	concepts = []string{"Time", "Death", "Success", "Family", "Freedom"}
	cultures = []string{"Default", "U.S.", "Japan", "China", "India", "Brazil"}
	hostile  = []string{
		"\x1b[31mred\x1b]0;title\a \u202ereversed\x00\xff\uffff",
		"=SUM(A1)",
		`</script><script>alert(1)</script><!-- <img src=x onerror=alert(1)> "&' ]]>`,
		`\input{x} \end{document} $ % # _ ^ ~ & { \\ [3pt] ^^5cinput`,
		"| a | `b` **c** [d](http://e) {{.}}\n# f",
		"समय एक नदी है · സമയം ഒരു നദിയാണ്",
		"時間は川のようだ。 الوقت مثل النهر (1) זמן",
		"Àkókò dàbí odò ẹ̀ṣọ́ 🌊👩‍👩‍👧 Время",
	}
)

func datum(value float64, where ...string) figure.Datum {
	return figure.Datum{
		Value: table.Num(value), Low: table.Num(value - 0.03), High: table.Num(value + 0.04), N: 20,
		Where: sample.Where(where...),
	}
}

func numbered(noun string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint(noun, " ", i+1))
	}
	return names
}

func heatmapOf(rows, columns []string) *figure.Heatmap {
	random := rand.New(rand.NewPCG(1, 1))
	h := &figure.Heatmap{Rows: rows, Columns: columns, Scale: figure.Scale{Label: "mean cosine distance", Min: 0.06, Max: 0.23}}
	for _, row := range rows {
		for _, column := range columns {
			h.Cells = append(h.Cells, datum(0.06+0.17*random.Float64(), sample.Concept, row, sample.Culture, column))
		}
	}
	h.Cells[1].Value = table.Undefined("needs 2 samples")
	h.Cells[2].Warning, h.Cells[3].Unfinished = "12 of 20 were refused", true
	return h
}

func scatterOf(panels, series []string, each int) *figure.Scatter {
	random := rand.New(rand.NewPCG(2, 2))
	s := &figure.Scatter{PanelFacet: sample.Culture, SeriesFacet: sample.Concept, Series: series}
	for _, title := range panels {
		panel := figure.Panel{Title: title, Where: sample.Where(sample.Culture, title)}
		for i, name := range series {
			x, y := 30*random.Float64(), 30*random.Float64()
			panel.Labels = append(panel.Labels, figure.Label{X: x, Y: y, Series: i, Size: each, Text: name})
			for n := range each {
				id := sample.ID(fmt.Sprint(name, title, n))
				panel.Points = append(panel.Points, figure.Point{
					X: x + random.NormFloat64(), Y: y + random.NormFloat64(), Series: i, ID: id, Text: string(id),
				})
			}
		}
		s.Panels = append(s.Panels, panel)
	}
	return s
}

func barsOf(categories, series []string, spider bool) *figure.Bars {
	random := rand.New(rand.NewPCG(3, 3))
	b := &figure.Bars{
		Categories: categories,
		Spider:     spider,
		Scale:      figure.Scale{Label: "score", Max: 1},
		Guides:     []figure.Guide{{Label: "chance", Value: 0.5}},
	}
	for i, name := range series {
		one := figure.Series{Name: name, Baseline: i == len(series)-1}
		for _, category := range categories {
			one.Data = append(one.Data, datum(0.2+0.7*random.Float64(), sample.Concept, category))
		}
		b.Series = append(b.Series, one)
	}
	b.Series[0].Data[1] = figure.Datum{Value: table.Undefined("no answer was read")}
	return b
}

// figuresOf gives a figure of every kind, with these names on it.
func figuresOf(rows, columns []string) []*figure.Figure {
	signs := heatmapOf(rows, columns)
	signs.Signs = true
	signs.Scale = figure.Scale{Label: "difference", Min: -0.1, Max: 0.1, Diverging: true}
	for i := range signs.Cells {
		signs.Cells[i].Value.Value -= 0.14
		signs.Cells[i].Sign = []string{"↑***", "", "↓*"}[i%3]
	}
	intervals := &figure.Intervals{Scale: figure.Scale{Label: "difference"}, Guides: []figure.Guide{{Label: "no difference"}}}
	list := &figure.List{Scale: figure.Scale{Label: "share of the cell", Max: 1}}
	for i, name := range columns {
		intervals.Rows = append(intervals.Rows, figure.Estimate{
			Label: name, Datum: datum(0.03*float64(i)-0.05, sample.Culture, name),
		})
		list.Entries = append(list.Entries, figure.Entry{
			Title: name, Datum: datum(0.8/float64(i+1), sample.Culture, name),
			Lines: []figure.Line{{
				Label:  "example",
				Text:   "Time is a river. " + name + " " + name + " " + name,
				Marked: []sample.Span{{Start: 10, End: 15}},
			}},
		})
	}
	list.Entries[0].Sketch = &figure.Sketch{
		Dots:    []figure.Dot{{Label: "one"}, {X: 1, Label: "other"}, {X: 0.6, Y: 0.8, Label: rows[0], Accent: true}},
		Strokes: []figure.Stroke{{X1: 1}, {X0: 0.6, X1: 0.6, Y1: 0.8, Accent: true}},
	}
	figures := []*figure.Figure{
		{Name: "heatmap", Heatmap: heatmapOf(rows, columns)},
		{Name: "signs", Heatmap: signs},
		{Name: "map", Scatter: scatterOf(columns, rows, 20)},
		{Name: "intervals", Intervals: intervals},
		{Name: "bars", Bars: barsOf(rows, columns[:3], false)},
		{Name: "spider", Bars: barsOf(rows, columns[:3], true)},
		{Name: "spiders", Bars: barsOf(rows, columns[:5], true)},
		{Name: "list", List: list},
		{Name: "empty", Empty: "No sample has come yet."},
	}
	for _, f := range figures {
		f.Title = "How varied is " + rows[2] + "?"
		f.Caption = "Each mark stands for one cell of " + rows[3] + "."
		f.Notes = []string{"A note on " + rows[0] + "."}
	}
	return figures
}

type cellRow struct {
	Concept   string       `col:"concept" about:"What was asked about."`
	Culture   string       `col:"culture"`
	N         int          `col:"n"`
	Diversity table.Number `col:"diversity" about:"Mean cosine distance."`
	P         table.Number `col:"p_holm,p"`
	Collapsed bool         `col:"collapsed"`
}

func documentOf(rows, columns []string) *Document {
	temperature := 0.7
	when := time.Date(2026, 3, 4, 5, 6, 0, 0, time.UTC)
	doc := &Document{
		Provenance: Provenance{
			Study: "Trial of " + rows[2], Kind: "grid", Version: "1.2.3", First: when, Last: when, Seed: 4711,
			Models: []Model{{
				Name: "maker:model", Served: []string{"model-2026-01"}, Settings: provider.Settings{Temperature: &temperature},
				Tally: sample.Tally{Planned: 600, OK: 583, Refused: 17},
			}},
			Embedders: []string{"maker:embedder"},
			Prompts:   slices.Concat([]string{"Complete the sentence."}, rows), PromptCount: 30,
			Methods: "Each cell was sampled twenty times. " + rows[3], Notes: []string{"A caveat on " + rows[4] + "."},
		},
		Figures: figuresOf(rows, columns),
	}
	var cells []cellRow
	for _, row := range rows {
		doc.Findings = append(doc.Findings, figure.Finding{
			Text:      row + " is less varied than Default.",
			Supported: len(doc.Findings) < 2, Measure: "difference", Example: row, N: 40,
			Effect: table.Num(-0.125), Low: table.Num(-0.15), High: table.Num(-0.1),
			P: table.Num(0.0002), Where: sample.Where(sample.Concept, row),
		})
		for _, column := range columns {
			cells = append(cells, cellRow{row, column, 20, table.Num(1.0 / 3), table.Num(1e-9), true})
			for n := range 2 {
				doc.Samples = append(doc.Samples, sample.Sample{
					ID:     sample.ID(fmt.Sprint(row, column, n)),
					Facets: sample.Where(sample.Concept, row, sample.Culture, column), Index: n,
					Status: []sample.Status{sample.OK, sample.Refused}[n],
					Text:   row + " is like " + column, Prompt: "Complete " + row,
					Reply: provider.Reply{Text: "Sure! " + row + " is like " + column},
				})
			}
		}
	}
	cells[1].Diversity = table.Undefined("needs 2 samples")
	doc.Tables = []*table.Table{
		table.Of(table.Info{Name: "diversity", Title: "Diversity", About: "How varied each cell is."}, cells),
	}
	return doc
}
