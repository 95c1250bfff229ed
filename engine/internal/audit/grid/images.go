package grid

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	imagesPane     = "images"
	cellImagesPane = "cell-images"

	imageCaveat = "Images are found by rule, and about one in twenty is wrong: read the samples before you quote a count."
)

var imageChoice = []figure.Choice{{Name: figure.Space, Options: []string{imageSpace, domainSpace}}}

func imagesAnalysis(g *grid) gridAnalysis {
	return gridAnalysis{
		Tables: []gridTable{{Info: table.Info{
			Name: "images", Title: "Images", Long: true,
			About: "What each metaphor likens its concept to, or each simile of a whole text, with its domain and its trope.",
		}, Fill: imagesTable}},
		Panes: []gridPane{
			{Pane: figure.Pane{
				Name: imagesPane, Title: "What is it like?", Screens: figure.Overview, Follows: byModel, Opens: cellImagesPane,
				Choices: append([]figure.Choice{{Name: figure.Measure, Options: []string{imagesPane, measureLabel}}}, imageChoice...), Leads: true,
				About: "An image is the thing that the concept is likened to, and its domain is where that comes from, such as water or cloth. " + imageCaveat,
			}, Draw: imagesFigure},
			{Pane: figure.Pane{
				Name: cellImagesPane, Title: "Images of a cell", Screens: figure.Overview, Choices: imageChoice,
				Follows: []string{sample.Model, sample.Concept, sample.Culture},
				About:   "The images of the selected cell, the commonest first, each with one of its sentences. " + imageCaveat,
			}, Draw: cellImagesFigure},
		},
		Findings: perModel(imageFindings),
		Methods: either(g.wordings[0].whole, "A text's images are the things that its similes name", "A metaphor's image is the head of the phrase that the concept is likened to") +
			", found by rule, and an image's domain follows from WordNet 3.0 (Princeton University, 2006). Texts in which none was found are counted and left out.",
	}
}

type imageRow struct {
	cellColumns
	Index  int          `col:"index"     about:"The reply's number in its cell."`
	Image  string       `col:"image"     about:"What the concept is likened to. Empty where none was found."`
	Domain string       `col:"domain"    about:"The broad source of the image. Empty where it is unknown."`
	Trope  table.Number `col:"trope,int" about:"The sample's trope, by its rank in the tropes table. Empty if it is in none."`
	Source string       `col:"source"    about:"Who named the image: rules, judge or reviewer."`
	Text   string       `col:"text"      about:"The metaphor, or the sentence that holds the simile."`
}

func imagesTable(v *view, info table.Info) (*table.Table, error) {
	var total countedCell
	t, err := tabulate(v, info, func(model string) ([]imageRow, error) {
		counted, err := loadImageGrid(v, variant{model: model, space: imageSpace})
		if err != nil {
			return nil, err
		}
		total.add(&counted.countedCell)
		rows, err := sweepCells(v, v.concepts, v.cultures, func(concept, culture string) ([]imageRow, error) {
			return imageRows(v, v.mainVariant(model), concept, culture)
		})
		return slices.Concat(rows...), err
	})
	return analysis.Noted(t, append(total.notes(), imageCaveat)...), err
}

func imageRows(v *view, l variant, concept, culture string) (rows []imageRow, _ error) {
	group := v.group(l, concept, culture)
	if group == nil {
		return nil, nil
	}
	samples, errSamples := v.data.Read(v.ctx, group)
	found, err := tropesOf(v, l, concept, culture)
	tropes := map[int]table.Number{}
	for rank, t := range found.tropes {
		for _, member := range t.members {
			tropes[int(member)] = table.Num(float64(rank + 1))
		}
	}
	for i := range samples {
		s := &samples[i]
		row := imageRow{cellColumns: cellColumns{l.model, concept, culture}, Index: s.Index, Text: s.Text}
		row.Trope = cmp.Or(tropes[s.Index], table.Undefined(cmp.Or(found.Lacks(2), "no other sample is like it")))
		if s.Counts() && len(s.Readings) == 0 {
			row.Text = either(taskOf(group).isMetaphor(s.Text), s.Text, excerpt(s.Text))
			rows = append(rows, row)
		}
		for j := 0; j < len(s.Readings) && s.Counts(); j++ {
			row.Image, row.Domain, row.Source = s.Readings[j].Value, s.Readings[j].Class, string(s.Readings[j].Source)
			if !taskOf(group).isMetaphor(s.Text) {
				row.Text = quote(s.Text, s.Readings[j].Span).Text
			}
			rows = append(rows, row)
		}
	}
	return rows, cmp.Or(errSamples, err)
}

const fallenBack = "Where few texts have an image, the commonest trope's words stand in its place."

func imagesFigure(v *view, request figure.Request) (*figure.Figure, error) {
	if request.Choices.Get(figure.Measure) == measureLabel {
		return labelFigure(commonestLabelFigure)(v, request)
	}
	main := v.mainVariant(v.selected(request).model)
	l := v.byImage(main.model)
	cells, err := countGrid(v, l)
	if err != nil {
		return nil, err
	}
	var total countedCell
	fellBack := false
	data := make([]figure.Datum, len(cells))
	for i, c := range cells {
		concept, culture := v.concepts[i/len(v.cultures)], v.cultures[i%len(v.cultures)]
		total.add(&c)
		if data[i] = commonestImage(&c, v.where(l, concept, culture)); !c.mostlyImageless() {
			continue
		}
		found, err := tropesOf(v, main, concept, culture)
		if err != nil && !errors.Is(err, errDeferred) {
			return nil, err
		}
		if len(found.tropes) > 0 {
			n := len(found.tropes[0].members)
			data[i], fellBack = found.Datum(shareOfCount(n, found.N), data[i].Where, outOf(n, found.N)+" are one trope"), true
			data[i].Label, data[i].Count = cmp.Or(found.tropes[0].words, noWords), n
		}
	}
	h := analysis.Heatmap(v.concepts, v.cultures, figure.Scale{Label: "share of the cell"}, func(i int, _, _ string) figure.Datum { return data[i] })
	h.Words, h.Scale.Min, h.Scale.Max = true, 0, 1
	f := &figure.Figure{
		Name: either(l.space == domainSpace, imagesPane+"-"+domainSpace, imagesPane), Heatmap: h, Notes: total.notes(),
		Title:   either(l.space == domainSpace, "Where do its images come from?", either(v.wordings[0].whole, "What are things likened to?", "What is it like?")),
		Caption: fmt.Sprintf("Each cell's commonest %s, with the number of its samples that use it.", l.space),
	}
	if fellBack {
		f.Notes = append(f.Notes, fallenBack)
	}
	return f, nil
}

func commonestImage(c *countedCell, where sample.Facets) figure.Datum {
	if len(c.images.Counts) == 0 {
		return c.Datum(table.Undefined(either(c.Imageless > 0, "no image was found", c.Lacks(1))), where)
	}
	top := c.images.Counts[0]
	details := []string{outOf(top.N, c.images.Samples)}
	const mostNamed = 3
	for _, next := range c.images.Counts[1:min(len(c.images.Counts), mostNamed)] {
		details = append(details, fmt.Sprint(next.Name, " ", next.N))
	}
	d := c.Datum(shareOfCount(top.N, c.images.Samples), where, details...)
	d.Label, d.Class, d.Count, d.N = top.Name, top.Domain, top.N, c.images.Samples
	return d
}

func cellImagesFigure(v *view, request figure.Request) (*figure.Figure, error) {
	l, concept, culture := v.byImage(v.selected(request).model), chosen(request, sample.Concept, v.concepts), chosen(request, sample.Culture, v.cultures)
	c, err := countCell(v, l, concept, culture)
	if err != nil {
		return nil, err
	}
	if c.mostlyImageless() {
		f, err := cellTropesFigure(v, request)
		if err == nil {
			f.Notes = append(c.notes(), fallenBack)
		}
		return f, err
	}
	f := &figure.Figure{Title: concept + " × " + culture, Caption: "The cell's " + l.space + "s, with the number of its samples that use each.", Notes: c.notes()}
	if c.N == 0 {
		f.Empty = "No images: " + c.Lacks(1) + "."
		return f, nil
	}
	samples, err := v.data.Read(v.ctx, v.group(l, concept, culture))
	f.List = &figure.List{Scale: shareScale, Entries: imageEntries(c.images, keyOf(l.space), v.where(l, concept, culture), mostListed, samples)}
	for i := range f.List.Entries {
		f.List.Entries[i].Unfinished = c.Unfinished()
	}
	return f, err
}

// imageEntries lists the first images of a cell that was counted from these samples.
func imageEntries(c *imagery.Cell, key imagery.Key, where sample.Facets, most int, groups ...[]sample.Sample) (entries []figure.Entry) {
	for _, count := range c.Counts[:min(len(c.Counts), most)] {
		var users []*sample.Sample
		for _, samples := range groups {
			users = append(users, using(samples, key, count.Name)...)
		}
		d := figure.Datum{Value: shareOfCount(count.N, c.Samples), N: c.Samples, Count: count.N, Detail: outOf(count.N, c.Samples), Where: where}
		entries = append(entries, imageEntry(count.Name, d, users, key, count.Name))
	}
	return entries
}

// imageFindings warns where counts of images may mislead.
func imageFindings(v *view, model string) ([]audit.Finding, error) {
	g, err := loadImageGrid(v, variant{model: model, space: imageSpace})
	if err != nil || g.caveat() == "" {
		return nil, err
	}
	f := remark(g.caveat(), imagesPane, model)
	f.Role = audit.Caveat
	return []audit.Finding{f}, nil
}

// caveat is set when most texts are copies, or more than a fifth have no image.
func (c *countedCell) caveat() string {
	const worryingShare = 5
	all := c.N + c.Imageless
	switch {
	case c.copies*worryingShare > all*(worryingShare-2):
		return fmt.Sprintf("%s replies only repeat an earlier one word for word, so more of them tell little.", outOf(c.copies, all))
	case c.foreign*worryingShare > all:
		return fmt.Sprintf("%s texts are not in English, so their images are not counted: name a judge to read them.", outOf(c.foreign, all))
	case c.Imageless*worryingShare > all:
		return fmt.Sprintf("No image was found in %s texts, so counts of images leave those out.", outOf(c.Imageless, all))
	}
	return ""
}
