package track

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/table"
)

const diffMethods = "The two studies were compared on the models, cultures, concepts and items that both have, " +
	"by two-sided tests with Holm's correction over the whole comparison. " +
	"In a grid, concepts are strata and the samples of one reply are one cluster. " +
	"Elsewhere items are paired, and the test is the normal form of one that swaps each item's two scores. " +
	"Intervals are 95%, and are not corrected."

// Document sets the comparison as a report.
func (d *Diff) Document() *report.Document {
	doc := &report.Document{
		Title: d.old.Name + " → " + d.new.Name, Provenance: provenanceOf(d.old, d.new),
		Summary: d.summary(), Findings: d.findings(), Tables: []*table.Table{d.changesTable()},
	}
	var models []string
	for _, pair := range d.pairs {
		models = append(models, strings.Join(slices.Compact([]string{pair.old, pair.new}), " → "))
		doc.Figures = append(doc.Figures, d.changesFigure(pair))
		if len(d.cultures) > 0 {
			doc.Figures = append(doc.Figures, d.imagesFigure(pair))
		}
	}
	if len(d.cultures) > 0 {
		doc.Tables = append(doc.Tables, d.imagesTable())
	}
	doc.Byline, doc.Leading = "Troposcope diff of two "+d.new.Kind+" studies · "+prose.List(models), len(doc.Figures)
	doc.Provenance.Study, doc.Provenance.Kind = doc.Title, d.new.Kind
	doc.Provenance.Notes, doc.Provenance.Methods = d.notes, diffMethods
	return doc
}

// Note adds a caveat to the document.
func (d *Diff) Note(text string) { d.note(text) }

type changeRow struct {
	Model      string       `col:"model"      about:"The new study's model."`
	Culture    string       `col:"culture"    about:"The culture or the language, if the measure is of one."`
	Measure    string       `col:"measure"    about:"What was compared."`
	Old        table.Number `col:"old"        about:"Its value in the old study, on what both share."`
	New        table.Number `col:"new"        about:"Its value in the new one."`
	Difference table.Number `col:"difference" about:"new − old."`
	Low        table.Number `col:"low"        about:"Lower end of the difference's 95% interval."`
	High       table.Number `col:"high"       about:"Upper end of that interval."`
	PHolm      table.Number `col:"p_holm,p"   about:"Test of no difference, adjusted by Holm's method over this table."`
	Direction  string       `col:"direction"  about:"better, worse, changed (for a measure with no better end), no change shown, or not tested."`
	N          int          `col:"n"          about:"Samples of both sides in a grid, and otherwise items."`
	OldModel   string       `col:"old_model"  about:"The old study's model."`
	Warning    string       `col:"warning"    about:"Why a side's value should not be taken as it stands."`
}

func (d *Diff) changesTable() *table.Table {
	rows := make([]changeRow, len(d.changes))
	for i, c := range d.changes {
		row := changeRow{
			Model: c.new, OldModel: c.old, Culture: c.culture, Measure: c.measure, Old: c.Number(c.before), New: c.Number(c.after),
			PHolm: c.Number(c.Holm), Direction: "not tested", N: c.N, Warning: c.warning,
		}
		row.Difference, row.Low, row.High = c.WithInterval()
		if c.Tested() {
			row.Direction = string(c.direction())
		}
		rows[i] = row
	}
	info := table.Info{Name: "changes", Title: "Changes", About: "Each measure in both studies, with the difference and its test."}
	return table.Of(info, rows)
}

type imageRow struct {
	Model     string  `col:"model"        about:"The new study's model."`
	Culture   string  `col:"culture"      about:"The culture that the prompt named."`
	Image     string  `col:"image"        about:"The image."`
	Direction string  `col:"direction"    about:"came or went."`
	Old       int     `col:"old"          about:"The old study's samples that use it."`
	OldOf     int     `col:"old_samples"  about:"All that study's samples of the culture, for the concepts that both have."`
	New       int     `col:"new"          about:"The new study's samples that use it."`
	NewOf     int     `col:"new_samples"  about:"All that study's."`
	P         float64 `col:"p_adjusted,p" about:"Exact test within concepts, adjusted for every image and culture. Above .05, the move may be chance."`
	Reading   string  `col:"reading"      about:"What the column image holds: an image, or another reading such as a lesson."`
}

func (d *Diff) imagesTable() *table.Table {
	var rows []imageRow
	for _, m := range d.movedValues() {
		rows = append(rows, imageRow{
			Model: m.new, Culture: m.culture, Image: m.Value, Direction: m.direction(), P: m.P, Reading: m.reading,
			Old: m.counts[0].Of(m.Value).N, OldOf: m.counts[0].Samples, New: m.counts[1].Of(m.Value).N, NewOf: m.counts[1].Samples,
		})
	}
	return table.Of(table.Info{
		Name: "image_changes", Title: "Images that came and went",
		About: "Images that one study uses at least three times as often as the other, with an unadjusted p below .05.",
	}, rows)
}

// changesFigure has a row for each culture and a column for each measure or, with few cultures, the reverse.
func (d *Diff) changesFigure(pair *modelPair) *figure.Figure {
	var rows, columns []string
	at := map[[2]string]*measureChange{}
	for _, c := range d.changes {
		if c.modelPair == pair {
			culture := cmp.Or(c.culture, "all items")
			rows, columns = append(rows, culture), append(columns, c.label)
			at[[2]string{culture, c.label}] = c
		}
	}
	rows, columns = namelist.Distinct(rows), namelist.Distinct(columns)
	turned := len(rows) < len(columns)
	if turned {
		rows, columns = columns, rows
	}
	h := analysis.Heatmap(rows, columns, figure.Scale{}, func(_ int, row, column string) figure.Datum {
		if turned {
			row, column = column, row
		}
		return at[[2]string{row, column}].datum()
	})
	h.Words, h.Scale, h.Classes = true, figure.Scale{}, []string{string(compare.Changed), string(compare.Worse), string(compare.Better)}
	return &figure.Figure{
		Name: "changes", Title: "What changed?" + d.ofModel(pair), Heatmap: h,
		Caption: "Each measure before and after. Only a change that is named better, worse or changed is more than chance would give.",
	}
}

func (d *Diff) ofModel(pair *modelPair) string {
	if len(d.pairs) == 1 {
		return ""
	}
	return " · " + pair.name
}

func (c *measureChange) datum() figure.Datum {
	if c == nil {
		return figure.Datum{Value: table.Undefined("it does not apply")}
	}
	if !c.Tested() {
		return figure.Datum{Value: table.Undefined(c.Why)}
	}
	datum := figure.Datum{
		Label: rounded(c.before, c.share) + " → " + rounded(c.after, c.share), Class: string(c.direction()), N: c.N, Warning: c.warning,
		Value: c.Number(c.Value), Low: c.Number(c.Low), High: c.Number(c.High), Detail: "Holm " + table.Num(c.Holm).P(),
	}
	if c.Significant() {
		datum.Label += " " + datum.Class
	}
	return datum
}

func (d *Diff) imagesFigure(pair *modelPair) *figure.Figure {
	cultures := slices.DeleteFunc(slices.Clone(d.cultures), func(c *cultureChange) bool { return c.modelPair != pair })
	moved := slices.DeleteFunc(d.movedValues(), func(m valueChange) bool { return m.P >= analysis.Alpha })
	h := &figure.Heatmap{Words: true, Columns: []string{"commonest before", "commonest after"}, Scale: figure.Scale{Max: 1}}
	moves := "No image is shown to have come or gone."
	if len(moved) > 0 {
		h.Columns = append(h.Columns, "went", "came")
		moves = "An image went or came if it is shown to have moved, and at least threefold."
	}
	for _, c := range cultures {
		h.Rows, h.Cells = append(h.Rows, c.culture), append(h.Cells, commonest(c.Old), commonest(c.New))
		if len(moved) > 0 {
			h.Cells = append(h.Cells, c.movers(moved, false), c.movers(moved, true))
		}
	}
	return &figure.Figure{
		Name: "images", Title: "Which images came and went?" + d.ofModel(pair), Heatmap: h,
		Caption: "Each culture's commonest image, with its number of samples. " + moves,
	}
}

func commonest(c *frequency.Cell) figure.Datum {
	if len(c.Counts) == 0 {
		return figure.Datum{Value: table.Undefined("no image was found")}
	}
	top := c.Counts[0]
	return figure.Datum{Label: top.Value, Class: top.Class, Count: top.N, N: c.Samples, Value: table.Num(float64(top.N) / float64(c.Samples))}
}

func (c *cultureChange) movers(moved []valueChange, came bool) figure.Datum {
	const mostNamed = 2
	var names []string
	for _, m := range moved {
		if m.cultureChange == c && m.Came == came {
			names = append(names, m.name())
		}
	}
	return figure.Datum{Label: prose.First(mostNamed, ", ", names)}
}
