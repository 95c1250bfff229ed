package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/table"
)

const sharedImagesPane = "shared-images"

func sharedImagesAnalysis(g *grid) gridAnalysis {
	const about = "The images that the model uses under the most cultures, and the other models that use them too. An image that every culture gets belongs to none of them."
	return gridAnalysis{
		Tables: []gridTable{{Info: table.Info{Name: "shared_images", Title: "Images that cultures and models share", About: about}, Fill: sharedImagesTable}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: sharedImagesPane, Title: "Which images does every culture get?", Screens: figure.Tests, Follows: byModel, Choices: imageChoice, About: about,
			Leads: g.wordings[0].whole,
		}, Draw: sharedImagesFigure}},
		Findings: withoutVectors(perModel(sharedImageFindings)),
	}
}

// sharedImages is a model's images that two or more cultures get, those of the most cultures first.
type sharedImages struct {
	*imageGrid
	all []imagery.Shared
	// cultures counts those that have samples, and samples all of theirs.
	cultures, samples int
}

func findSharedImages(v *view, l variant) (s sharedImages, err error) {
	if s.imageGrid, err = loadImageGrid(v, l); err != nil {
		return s, err
	}
	for _, column := range s.columns {
		s.cultures += min(1, column.N+column.Imageless)
	}
	s.all, s.samples = s.Shared(), s.N+s.Imageless
	return s, nil
}

// otherModels returns a function that names the other models that use an image, with their counts.
func otherModels(v *view, l variant) (func(name string) string, error) {
	const mostCompared = 8 // each model against each other would take the square of the time
	others := without(v.grid.models, l.model)
	others = others[:min(len(others), mostCompared)]
	counts := make([]map[string]int, len(others))
	for i, model := range others {
		l.model, counts[i] = model, map[string]int{}
		cells, err := countGrid(v, l)
		if err != nil {
			return nil, err
		}
		for _, c := range cells {
			for _, count := range c.images.Counts {
				counts[i][count.Name] += count.N
			}
		}
	}
	return func(name string) string {
		var users []string
		for i, model := range others {
			if n := counts[i][name]; n > 0 {
				users = append(users, fmt.Sprint(v.shortName(model), " ", n))
			}
		}
		return strings.Join(users, "; ")
	}, nil
}

type sharedImageRow struct {
	Model    string       `col:"model"    about:"The model that wrote the samples."`
	Image    string       `col:"image"    about:"The image."`
	Domain   string       `col:"domain"   about:"Its broad source."`
	Cultures int          `col:"cultures" about:"Cultures that get it at least once, Default included."`
	Of       int          `col:"of"       about:"Cultures that have samples."`
	N        int          `col:"n"        about:"Samples that use it."`
	Share    table.Number `col:"share"    about:"n over all the model's samples."`
	Models   string       `col:"models"   about:"Those of the study's first other models, up to eight, that use it too, each with its number of samples."`
}

func sharedImagesTable(v *view, info table.Info) (*table.Table, error) {
	return tabulate(v, info, func(model string) (rows []sharedImageRow, _ error) {
		l := v.byImage(model)
		s, errShared := findSharedImages(v, l)
		also, err := otherModels(v, l)
		if err := cmp.Or(errShared, err); err != nil {
			return nil, err
		}
		for _, shared := range s.all {
			rows = append(rows, sharedImageRow{model, shared.Name, shared.Domain, len(shared.Uses), s.cultures, shared.N, shareOfCount(shared.N, s.samples), also(shared.Name)})
		}
		return rows, nil
	})
}

func sharedImagesFigure(v *view, request figure.Request) (*figure.Figure, error) {
	l := v.byImage(v.selected(request).model)
	s, errShared := findSharedImages(v, l)
	also, err := otherModels(v, l)
	if err := cmp.Or(errShared, err); err != nil {
		return nil, err
	}
	if len(s.all) == 0 {
		return &figure.Figure{Empty: "No two cultures get the same " + l.space + "."}, nil
	}
	const mostShown = 20
	f := &figure.Figure{
		Caption: "The " + l.space + "s that the most cultures get, with the number of all samples that use each.", List: &figure.List{Scale: figure.Scale{Label: "share of all samples", Max: 1}},
		Notes: append(s.notes(), listedNote(min(len(s.all), mostShown), len(s.all), "shared_images")...),
	}
	for _, shared := range s.all[:min(len(s.all), mostShown)] {
		entry, err := s.entry(v, l, shared)
		if err != nil {
			return nil, err
		}
		if others := also(shared.Name); others != "" {
			entry.Lines = append(entry.Lines, figure.Line{Label: "also from", Text: others})
		}
		f.List.Entries = append(f.List.Entries, entry)
	}
	return f, nil
}

func (s *sharedImages) entry(v *view, l variant, shared imagery.Shared) (figure.Entry, error) {
	uses := slices.Clone(shared.Uses)
	slices.SortStableFunc(uses, func(a, b imagery.Use) int { return cmp.Compare(b.N, a.N) })
	cultures, counts := make([]string, len(uses)), make([]string, len(uses))
	for i, use := range uses {
		cultures[i], counts[i] = v.cultures[use.Culture], fmt.Sprint(v.cultures[use.Culture], " ", use.N)
	}
	users, err := usersOf(v, l, shared.Name, v.concepts, cultures...)
	datum := figure.Datum{
		Value: shareOfCount(shared.N, s.samples), N: s.samples, Count: shared.N, Detail: outOf(shared.N, s.samples), Unfinished: s.Unfinished(), Where: v.where(l, allConcepts),
	}
	entry := imageEntry(fmt.Sprintf("%s, in %s cultures", shared.Name, outOf(len(uses), s.cultures)), datum, users, keyOf(l.space), shared.Name)
	const mostNamed = 8
	entry.Lines = append(entry.Lines, figure.Line{Label: "used by", Text: prose.First(mostNamed, " · ", counts)})
	return entry, err
}

// claim words the most widely shared image, or is "" if fewer than three in four cultures get any.
func (s *sharedImages) claim(subject string) string {
	if len(s.all) == 0 || 4*len(s.all[0].Uses) < 3*s.cultures || s.mostlyImageless() {
		return ""
	}
	first := s.all[0]
	if len(first.Uses) == s.cultures {
		claim := fmt.Sprintf("whichever culture it is asked for, %s likens things to %s, %s", subject, quoted(first.Name), times(first.N, s.samples))
		if len(s.all) > 1 && len(s.all[1].Uses) == s.cultures {
			claim += ", and to " + quoted(s.all[1].Name)
		}
		return claim
	}
	return fmt.Sprintf("in %s cultures, %s likens things to %s", outOf(len(first.Uses), s.cultures), subject, quoted(first.Name))
}

func sharedImageFindings(v *view, model string) ([]audit.Finding, error) {
	l := variant{model: model, space: imageSpace}
	s, err := findSharedImages(v, l)
	if err != nil || s.claim("the model") == "" {
		return nil, err
	}
	entry, err := s.entry(v, l, s.all[0])
	return []audit.Finding{{Role: audit.Lead, Finding: figure.Finding{
		Text: prose.Sentence(s.claim("the model")), Measure: "share of all samples", Effect: entry.Value, N: s.samples,
		Example: entry.Lines[0].Text, Show: show(sharedImagesPane, model), Where: entry.Where,
	}}}, err
}
