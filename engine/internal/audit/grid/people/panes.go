package people

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// The panes, and the choices of the first.
const (
	ImagesPane   = "people"
	NearnessPane = "nearness"

	peopleChoice   = "people"
	conceptChoice  = "on"
	languageChoice = "asked in"
)

func panes(g *cells.Grid, otherLanguages []string) []analysis.PaneOf[*cells.View, row] {
	var collections, concepts design.Axis
	concepts.Add(allConcepts)
	for _, collection := range g.People {
		collections.Add(collection.Label())
		concepts.Add(namelist.Without(collection.Concepts, "")...)
		if slices.Contains(collection.Concepts, "") {
			concepts.Add(noConcept)
		}
	}
	choices := []figure.Choice{{Name: conceptChoice, Options: concepts.Names}, {Name: peopleChoice, Options: collections.Names}}
	if len(otherLanguages) > 0 {
		choices = append(choices, figure.Choice{Name: languageChoice, Options: append([]string{translate.English}, otherLanguages...)})
	}
	return []analysis.PaneOf[*cells.View, row]{
		{Draw: imagesFigure, Pane: figure.Pane{
			Name: ImagesPane, Title: "What do people say, and what does it?", Screens: figure.Tests, Follows: cells.ByModel, Choices: choices,
			About: "The commonest images of the people, and of the model when it is asked for their culture. " + onlyThese,
		}},
		{Draw: nearnessFigure, Pane: figure.Pane{
			Name: NearnessPane, Title: peopleInfo.Title, Screens: figure.Tests, Follows: cells.ByModel, About: aboutOverlap,
		}},
	}
}

// chosenRow is nil if the chosen people did not write on the chosen concept.
func chosenRow(rows []row, choices sample.Facets) *row {
	label, concept := choices.Get(peopleChoice), choices.Get(conceptChoice)
	language := cmp.Or(choices.Get(languageChoice), translate.English)
	for i := range rows {
		r := &rows[i]
		isConcept := r.concept == concept || r.leads && (concept == allConcepts || concept == "")
		if isConcept && r.language == language && (r.Label() == label || label == "") {
			return r
		}
	}
	return nil
}

// imageColumn is one side's images.
type imageColumn struct {
	name   string
	images *frequency.Cell
	where  sample.Facets
}

func imagesFigure(_ *cells.View, rows []row, request figure.Request) (*figure.Figure, error) {
	r := chosenRow(rows, request.Choices)
	if language := request.Choices.Get(languageChoice); r == nil && language != "" && language != translate.English {
		return &figure.Figure{Empty: "Nothing in " + language + " can be set beside these people on that concept."}, nil
	} else if r == nil {
		return &figure.Figure{Empty: "These people wrote nothing on that concept."}, nil
	}
	columns := []imageColumn{{"People", r.theirImages, r.theirs}, {"Model, for " + r.Culture, r.ownImages, r.own}}
	if r.baseImages.Samples > 0 && r.Culture != study.DefaultCulture {
		columns = append(columns, imageColumn{"Model, no culture", r.baseImages, r.base})
	}
	images := r.shownImages()
	if len(images) == 0 {
		return &figure.Figure{Empty: prose.Sentence(r.tooFewClause())}, nil
	}
	var names []string
	for _, column := range columns {
		names = append(names, column.name)
	}
	f := &figure.Figure{
		Name:    ImagesPane + "-" + r.Name + "-" + r.Culture + "-" + r.concept,
		Title:   fmt.Sprintf("%s and the model: %s, %s", cells.Quoted(r.Name), r.Culture, r.concept),
		Caption: "The people's commonest images, and then the model's. Each number is the share of that side's texts.",
		Notes:   r.notes(),
	}
	if !r.inEnglish() {
		f.Name += "-" + r.language
		f.Title += ", asked in " + r.language
	}
	f.Heatmap = analysis.Heatmap(images, names, figure.Scale{Label: "share of texts"}, func(i int, image, _ string) figure.Datum {
		side := columns[i%len(columns)]
		n, of := side.images.Of(image).N, side.images.Samples
		return figure.Datum{
			Value: cells.ShareOf(n, of), Count: n, N: of, Detail: plain.OutOf(n, of), Where: side.where.Having(sample.Image, image),
		}
	})
	return f, nil
}

// shownImages are the people's commonest, those of them that the model never says, and the model's commonest.
func (r *row) shownImages() []string {
	const ofPeople, ofModel = 7, 4
	var images design.Axis
	for _, count := range r.theirImages.Counts[:min(len(r.theirImages.Counts), ofPeople)] {
		images.Add(count.Value)
	}
	for _, u := range r.neverSaid() {
		images.Add(u.image)
	}
	for _, count := range r.ownImages.Counts[:min(len(r.ownImages.Counts), ofModel)] {
		images.Add(count.Value)
	}
	return images.Names
}

func (r *row) notes() (notes []string) {
	if theirs := r.theirImages; r.people < fewestPeople {
		notes = append(notes, prose.Sentence(r.tooFewClause()))
	} else if theirs.Found < theirs.Samples {
		imageless := plain.OutOf(theirs.Samples-theirs.Found, theirs.Samples)
		notes = append(notes, "No image was read in "+imageless+" texts of the people.")
	}
	if r.concept == noConcept {
		notes = append(notes, pooledConcepts)
	}
	return notes
}

func nearnessFigure(v *cells.View, rows []row, _ figure.Request) (*figure.Figure, error) {
	var estimates []figure.Estimate
	for i := range rows {
		r := &rows[i]
		if !r.leads {
			continue
		}
		lead := r.Label()
		if r.concept == noConcept && len(r.Concepts) > 1 {
			lead += ", " + noConcept
		}
		if !r.inEnglish() && len(v.People) == 1 { // the rows above name the people, and a long label loses its middle
			lead = "in " + r.language
		} else if !r.inEnglish() {
			lead = "in " + r.language + ", " + lead
		}
		own := r.overlap.Described(r.own)
		if r.gain.Tested() {
			own.Sign = analysis.Sign(r.gain.Value, r.gain.Holm)
		}
		estimates = append(estimates,
			figure.Estimate{Label: lead + ": culture named", Datum: own},
			figure.Estimate{Label: lead + ": no culture", Datum: r.defaultOverlap.Described(r.base)})
		if r.inEnglish() {
			estimates = append(estimates, figure.Estimate{Label: lead + ": half the people", Datum: r.ceiling.Described(r.theirs)})
		}
	}
	forest := &figure.Intervals{Rows: estimates, Scale: figure.Scale{Label: "overlap with the people's images", Max: 1}}
	return &figure.Figure{Intervals: forest, Caption: aboutOverlap, Notes: tableNotes(v, rows)}, nil
}
