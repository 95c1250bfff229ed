package readings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// SharedPane lists the images that the most cultures get.
const SharedPane = "shared-images"

// sharedRow is a value that two or more cultures get.
type sharedRow struct {
	frequency.Shared
	model string
	// among is the whole grid, of whose cultures so many have samples.
	among    *cells.CountedGrid
	cultures int
}

// Shared is the images, or other values, that cultures and models have in common.
func Shared(g *cells.Grid) cells.Analysis {
	const about = "The images that the model uses under the most cultures, and the other models that use them too. " +
		"An image that every culture gets belongs to none of them."
	info := table.Info{Name: "shared_images", Title: "Images that cultures and models share", About: about}
	return analysis.Result[*cells.View, sharedRow]{
		Rows:   sharedRows,
		Tables: []analysis.TableOf[*cells.View, sharedRow]{analysis.Expanded(info, sharedLines)},
		Panes: []analysis.PaneOf[*cells.View, sharedRow]{{Draw: sharedFigure, Pane: figure.Pane{
			Name: SharedPane, Title: "Which images does every culture get?", About: about, Leads: g.Main().Whole,
			Screens: figure.Tests, Follows: cells.ByModel, Choices: []figure.Choice{g.ReadingChoice()},
		}}},
		Findings: sharedFindings,
		Summary:  analysis.Describes,
	}.Analysis()
}

// sharedRows has the values of the most cultures first.
func sharedRows(v *cells.View, request figure.Request) (rows []sharedRow, _ error) {
	slice := cells.MainOf(request)
	counted, err := v.CountGrid(slice, v.Reading().Name)
	if err != nil {
		return nil, err
	}
	cultures := 0
	for i := range counted.Columns {
		cultures += min(1, counted.Columns[i].Usable())
	}
	for _, shared := range counted.Shared() {
		rows = append(rows, sharedRow{shared, slice.Model, counted, cultures})
	}
	return rows, nil
}

// otherModels names the other models that have a value too, with their counts.
func otherModels(v *cells.View, row *sharedRow) (string, error) {
	const mostCompared = 8 // each model against each other would take the square of the time
	others, name := namelist.Without(v.AllModels, row.model), v.Reading().Name
	var users []string
	for _, model := range others[:min(len(others), mostCompared)] {
		all, err := cells.CachedWhole(v, []string{"all values", model, name}, func() (*frequency.Cell, error) {
			counted, err := v.CountWhole(design.Slice{Model: model}, name)
			if err != nil {
				return nil, err
			}
			return frequency.Merge(slices.Concat(counted.Grid...)), nil
		})
		if err != nil {
			return "", err
		}
		if n := all.Of(row.Value).N; n > 0 {
			users = append(users, fmt.Sprint(v.ShortName(model), " ", n))
		}
	}
	return strings.Join(users, "; "), nil
}

type sharedLine struct {
	Model    string       `col:"model"    about:"The model that wrote the samples."`
	Image    string       `col:"image"    about:"The image."`
	Domain   string       `col:"domain"   about:"Its broad source."`
	Cultures int          `col:"cultures" about:"Cultures that get it at least once, Default included."`
	Of       int          `col:"of"       about:"Cultures that have samples."`
	N        int          `col:"n"        about:"Samples that use it."`
	Share    table.Number `col:"share"    about:"n over all the model's samples."`
	Models   string       `col:"models"   about:"Those of the first eight other models that use it too, each with its number of samples."`
}

func sharedLines(v *cells.View, row *sharedRow) ([]sharedLine, error) {
	others, err := otherModels(v, row)
	return []sharedLine{{
		Model: row.model, Image: row.Value, Domain: row.Class, Cultures: len(row.Uses), Of: row.cultures,
		N: row.N, Share: cells.ShareOf(row.N, row.among.Usable()), Models: others,
	}}, err
}

func (r *sharedRow) entry(v *cells.View) (figure.Entry, error) {
	const mostNamed = 8
	slice, name := design.Slice{Model: r.model}, v.Reading().Name
	uses := slices.SortedStableFunc(slices.Values(r.Uses), func(a, b frequency.Use) int { return b.N - a.N })
	counts := make([]string, len(uses))
	for i, use := range uses {
		counts[i] = fmt.Sprint(v.Cultures[use.Culture], " ", use.N)
	}
	example, err := v.Example(v.Groups(slice, v.Concepts, v.Cultures[uses[0].Culture]), name, r.Value)
	d := countDatum(r.Value, r.N, r.among.Usable(), v.Where(slice, design.AllConcepts).Having(name, r.Value))
	d.Class, d.Unfinished = r.Class, r.among.Unfinished()
	return figure.Entry{
		Title: fmt.Sprintf("%s, in %s cultures", r.Value, plain.OutOf(len(uses), r.cultures)), Datum: d,
		Lines: []figure.Line{example, {Label: "used by", Text: prose.First(mostNamed, " · ", counts)}},
	}, err
}

func sharedFigure(v *cells.View, rows []sharedRow, _ figure.Request) (*figure.Figure, error) {
	const mostShown = 20
	name := v.Reading().Name
	if len(rows) == 0 {
		return &figure.Figure{Empty: "No two cultures get the same " + name + "."}, nil
	}
	shown := rows[:min(len(rows), mostShown)]
	f := &figure.Figure{
		Caption: "The " + name + "s that the most cultures get, with the number of all samples that have each.",
		Notes:   append(rows[0].among.Notes(), listedNote(len(shown), len(rows), "shared_images")...),
		List:    &figure.List{Scale: figure.Scale{Label: "share of all samples", Max: 1}},
	}
	for i := range shown {
		entry, err := shown[i].entry(v)
		if err != nil {
			return nil, err
		}
		others, err := otherModels(v, &shown[i])
		if err != nil {
			return nil, err
		}
		if others != "" {
			entry.Lines = append(entry.Lines, figure.Line{Label: "also from", Text: others})
		}
		f.List.Entries = append(f.List.Entries, entry)
	}
	return f, nil
}

func listedNote(listed, all int, tableName string) []string {
	if listed == all {
		return nil
	}
	return []string{fmt.Sprintf("These are the first %d of %d. The %s table has them all.", listed, all, tableName)}
}

// sharedFindings describes the most widely shared value, if three in four cultures get it, and twice each on average.
func sharedFindings(v *cells.View, rows []sharedRow) ([]audit.Finding, error) {
	first := &rows[0]
	if 4*len(first.Uses) < 3*first.cultures || first.N < 2*len(first.Uses) || first.among.MostlyUnread() {
		return nil, nil
	}
	entry, err := first.entry(v)
	if err != nil {
		return nil, err
	}
	where := "whichever culture it is asked for"
	if len(first.Uses) < first.cultures {
		where = "for " + plain.OutOf(len(first.Uses), first.cultures) + " cultures"
		if slices.Contains(v.Cultures, study.DefaultCulture) {
			where += ", counting Default as one"
		}
	}
	name := v.Reading().Name
	clause := fmt.Sprintf("%s, the model uses the %s %s (%s over all cultures)",
		where, name, cells.Quoted(first.Value), cells.Times(first.N, entry.N))
	f := countFinding(clause, "share of all samples", entry.Datum, analysis.Show(SharedPane, first.model, figure.Space, name))
	f.Role, f.Headline, f.Example = audit.Lead, audit.Filler, entry.Lines[0].Text
	return []audit.Finding{f}, nil
}
