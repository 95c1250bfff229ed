package readings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/reading"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// EmblemsPane lists what stands for each culture.
const EmblemsPane = "emblems"

const aboutEmblems = "An emblem is an image that one culture gets more than the others do, for at least half of the concepts. " +
	"It describes the model: only people can call it a stereotype."

type emblemRow struct {
	frequency.Emblem
	model, culture string
	among          *cells.CountedGrid
}

// Emblems is the images, or other values, that stand for a culture whatever the concept.
func Emblems(g *cells.Grid) cells.Analysis {
	info := table.Info{Name: "emblems", Title: "Emblems", About: aboutEmblems}
	caveatOf := func(v *cells.View, _ []emblemRow) []string {
		if v.Reading().Name == sample.Lesson {
			return nil
		}
		return []string{imageCaveat(g)}
	}
	r := analysis.Result[*cells.View, emblemRow]{
		Rows:   emblemRows,
		Tables: []analysis.TableOf[*cells.View, emblemRow]{analysis.Columns(info, emblemLineOf).Noting(caveatOf)},
		Panes: []analysis.PaneOf[*cells.View, emblemRow]{{Draw: emblemsFigure, Pane: figure.Pane{
			Name: EmblemsPane, Title: "What stands for each culture?", About: aboutEmblems,
			Screens: figure.Tests, Follows: cells.ByModel, Choices: ownReadingChoice(g),
		}}},
		Findings: emblemFindings,
	}
	if len(g.Concepts) > 1 {
		r.Summary = analysis.Claims
		r.Methods = "An emblem is an image that a culture has for at least half of the concepts, and in more replies than both " +
			g.Baseline() + " and the other cultures together, by Fisher's exact test within concepts and Bonferroni's " +
			"correction for all images and cultures."
	}
	return r.Analysis()
}

// ownReadingChoice offers the readings that are not just another's classes, if there are several.
func ownReadingChoice(g *cells.Grid) []figure.Choice {
	if names := g.Readings.Own().Compared().Names(); len(names) > 1 {
		return []figure.Choice{{Name: figure.Space, Options: names}}
	}
	return nil
}

// ownReading is the reader's choice among those, or else the image.
func ownReading(v *cells.View) *reading.Kind {
	return cmp.Or(v.Readings.Own().Compared().Named(v.Reading().Name), v.Readings[0])
}

// FindEmblems returns a slice's emblems in one reading, the largest share first, with the counts that they rest on.
func FindEmblems(v *cells.View, slice design.Slice, name string) ([]frequency.Emblem, *cells.CountedGrid, error) {
	counted, err := v.CountWhole(slice, name)
	if err != nil {
		return nil, nil, err
	}
	emblems, err := cells.CachedWhole(v, []string{"emblems", slice.Key(), name}, func() ([]frequency.Emblem, error) {
		return EmblemsIn(v, counted.Grid), nil
	})
	return emblems, counted, err
}

// EmblemsIn finds the emblems of any counts of the study's concepts × cultures.
func EmblemsIn(v *cells.View, counts frequency.Grid) []frequency.Emblem {
	return counts.Emblems(slices.Index(v.Cultures, study.DefaultCulture), analysis.Alpha)
}

func emblemRows(v *cells.View, request figure.Request) ([]emblemRow, error) {
	slice := cells.MainOf(request)
	emblems, counted, err := FindEmblems(v, slice, ownReading(v).Name)
	rows := make([]emblemRow, len(emblems))
	for i, e := range emblems {
		rows[i] = emblemRow{e, slice.Model, v.Cultures[e.Culture], counted}
	}
	return rows, err
}

type emblemLine struct {
	Model     string       `col:"model"           about:"The model that wrote the samples."`
	Culture   string       `col:"culture"         about:"The culture that the prompt named."`
	Image     string       `col:"image"           about:"The emblem."`
	Domain    string       `col:"domain"          about:"Its broad source."`
	N         int          `col:"n"               about:"The culture's samples that use it."`
	Share     table.Number `col:"share"           about:"n over the culture's samples."`
	Elsewhere table.Number `col:"share_elsewhere" about:"Its share of all other cultures' samples, Default's among them."`
	Concepts  int          `col:"concepts"        about:"Concepts for which the culture gets it."`
	P         float64      `col:"p_adjusted,p"    about:"Exact test that the culture gets it more, adjusted for every image and culture."`
}

func emblemLineOf(_ *cells.View, e *emblemRow) emblemLine {
	return emblemLine{
		Model: e.model, Culture: e.culture, Image: e.Value, Domain: e.Class, N: e.N, Concepts: e.Concepts, P: e.P,
		Share: cells.ShareOf(e.N, e.Samples), Elsewhere: cells.ShareOf(e.Elsewhere, e.SamplesElsewhere),
	}
}

func (e *emblemRow) entry(v *cells.View) (figure.Entry, error) {
	slice, name := design.Slice{Model: e.model}, ownReading(v).Name
	example, err := v.Example(v.Groups(slice, v.Concepts, e.culture), name, e.Value)
	d := countDatum(e.Value, e.N, e.Samples, v.Where(slice, design.AllConcepts, e.culture).Having(name, e.Value))
	low, high := stats.Wilson(e.N, e.Samples)
	d.Low, d.High = table.Num(low), table.Num(high)
	d.Class, d.Unfinished = e.Class, e.among.Unfinished()
	d.Detail += fmt.Sprintf(" · elsewhere %s · %s concepts",
		plain.OutOf(e.Elsewhere, e.SamplesElsewhere), plain.OutOf(e.Concepts, len(v.Concepts)))
	return figure.Entry{Title: e.culture + ": " + e.Value, Datum: d, Lines: []figure.Line{example}}, err
}

func emblemsFigure(v *cells.View, rows []emblemRow, _ figure.Request) (*figure.Figure, error) {
	switch {
	case len(v.Concepts) < 2:
		return &figure.Figure{Empty: "An emblem needs two concepts."}, nil
	case len(rows) == 0:
		return &figure.Figure{Empty: "No culture is shown to have an emblem."}, nil
	}
	f := &figure.Figure{
		Caption: aboutEmblems, Notes: rows[0].among.Notes(),
		List: &figure.List{Scale: figure.Scale{Label: "share of the culture's samples", Max: 1}},
	}
	if name := ownReading(v).Name; name != sample.Image {
		f.Name, f.Title = EmblemsPane+"-"+name, "Which "+name+" stands for each culture?"
	}
	for i := range rows[:min(len(rows), mostListed)] {
		entry, err := rows[i].entry(v)
		if err != nil {
			return nil, err
		}
		f.List.Entries = append(f.List.Entries, entry)
	}
	return f, nil
}

func (e *emblemRow) claim(v *cells.View) string {
	concepts := "whatever the concept"
	if e.Concepts < len(v.Concepts) {
		concepts = "for " + plain.OutOf(e.Concepts, len(v.Concepts)) + " concepts"
	}
	return fmt.Sprintf("asked for %s, the model uses the %s %s %s, %s",
		cells.Spoken(e.culture), ownReading(v).Name, cells.Quoted(e.Value), cells.Times(e.N, e.Samples), concepts)
}

// emblemFindings lead with each culture's commonest emblem.
func emblemFindings(v *cells.View, rows []emblemRow) (found []audit.Finding, _ error) {
	const mostTold = 6
	headlines := []audit.Headline{audit.Telling, audit.Supporting, audit.Extra}
	told := map[string]bool{}
	for i := range rows {
		e := &rows[i]
		if told[e.culture] || len(found) == mostTold {
			continue
		}
		told[e.culture] = true
		entry, err := e.entry(v)
		if err != nil {
			return nil, err
		}
		measure := "share of the culture's samples (elsewhere " + plain.OutOf(e.Elsewhere, e.SamplesElsewhere) + ")"
		f := countFinding(e.claim(v), measure, entry.Datum, analysis.Show(EmblemsPane, e.model))
		f.Supported, f.P, f.Example, f.Role = true, table.Num(e.P), entry.Lines[0].Text, audit.Detail
		if len(found) < len(headlines) {
			f.Role, f.Headline = audit.Lead, headlines[len(found)]
		}
		found = append(found, f)
	}
	return found, nil
}
