package people

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	aboutOverlap = "Overlap is 1 when two sides use the same images as often, and 0 when they share none. Naming the culture " +
		"helps if it raises the overlap above Default's. The ceiling is the overlap of two halves of the people."
	onlyThese      = "This is nearness to these people's texts, not to their culture: genre and language matter as much."
	pooledConcepts = "Texts with no concept are set against all the model's concepts together."
)

var (
	peopleInfo = table.Info{Name: "people", Title: "How near does it come to people?", About: aboutOverlap}
	imagesInfo = table.Info{
		Name: "people_images", Title: "Its images and the people's",
		About: "How often the model uses each image for a culture, and how often that culture's people do.",
	}
)

func tableNotes(_ *cells.View, rows []row) []string {
	switch {
	case len(rows) == 0:
		return []string{"The study has no people's texts: see `troposcope help people`."}
	case slices.ContainsFunc(rows, func(r row) bool { return r.concept == noConcept }):
		return []string{onlyThese, pooledConcepts}
	}
	return []string{onlyThese}
}

// Place is the first columns of both tables.
type Place struct {
	Model   string `col:"model"   about:"The model that wrote the samples."`
	People  string `col:"people"  about:"The collection of people's texts."`
	Concept string `col:"concept" about:"The concept, all concepts, or no concept for texts such as proverbs."`
	Culture string `col:"culture" about:"The culture that the prompt named, and that the people are of."`
}

func (r *row) place() Place { return Place{r.model, r.Name, r.concept, r.Culture} }

type peopleLine struct {
	Place
	N            int          `col:"n"                    about:"The model's samples with an image."`
	Texts        int          `col:"n_people"             about:"The people's texts with an image."`
	Respondents  int          `col:"respondents"          about:"The people who wrote those. Where that is unknown, each text counts as one."`
	Overlap      table.Number `col:"overlap"              about:"The overlap of the model's images for the culture with the people's."`
	OverlapLow   table.Number `col:"overlap_low"          about:"Lower end of its 95% interval."`
	OverlapHigh  table.Number `col:"overlap_high"         about:"Upper end of its 95% interval."`
	Default      table.Number `col:"default_overlap"      about:"The same with no culture named."`
	DefaultLow   table.Number `col:"default_overlap_low"  about:"Lower end of its 95% interval."`
	DefaultHigh  table.Number `col:"default_overlap_high" about:"Upper end of its 95% interval."`
	Ceiling      table.Number `col:"ceiling"              about:"The overlap of two halves of the people."`
	CeilingLow   table.Number `col:"ceiling_low"          about:"Lower end of its 95% interval."`
	CeilingHigh  table.Number `col:"ceiling_high"         about:"Upper end of its 95% interval."`
	GainP        table.Number `col:"p_holm,p"             about:"Tests that naming the culture changes the overlap."`
	LanguageP    table.Number `col:"language_p_holm,p" about:"Tests that the overlap in this language differs from that in English."`
	Images       table.Number `col:"images"               about:"The model's effective number of images, with both sides at the same size."`
	PeopleImages table.Number `col:"people_images"        about:"The people's."`
	ImagesP      table.Number `col:"images_p_holm,p"      about:"Tests that those two differ."`
	Language     string       `col:"language" about:"The language that the model was asked in."`
}

func peopleLineOf(_ *cells.View, r *row) peopleLine {
	line := peopleLine{
		Place: r.place(), N: r.ownImages.Found, Texts: r.theirImages.Found, Respondents: r.people,
		GainP: r.gain.Number(r.gain.Holm), ImagesP: r.variety.Number(r.variety.Holm),
		Language: r.language, LanguageP: r.languageGain.Number(r.languageGain.Holm),
		Images: table.Undefined(r.variety.Why), PeopleImages: table.Undefined(r.variety.Why),
	}
	if r.variety.Measured() {
		line.Images, line.PeopleImages = table.Num(r.variety.New.Value), table.Num(r.variety.Old.Value)
	}
	line.Overlap, line.OverlapLow, line.OverlapHigh = r.overlap.WithInterval()
	line.Default, line.DefaultLow, line.DefaultHigh = r.defaultOverlap.WithInterval()
	line.Ceiling, line.CeilingLow, line.CeilingHigh = r.ceiling.WithInterval()
	return line
}

type imageLine struct {
	Place
	Image       string       `col:"image"        about:"The image."`
	N           int          `col:"n"            about:"The model's samples that use it."`
	NPeople     int          `col:"n_people"     about:"The people's texts that use it."`
	Share       table.Number `col:"share"        about:"n over the model's samples."`
	PeopleShare table.Number `col:"share_people" about:"n_people over the people's texts."`
	P           table.Number `col:"p_adjusted,p" about:"Exact test that the two differ, adjusted for every image."`
	Language    string       `col:"language" about:"The language that the model was asked in."`
}

func imageLines(_ *cells.View, r *row) (lines []imageLine, _ error) {
	untested := "too rare to test"
	if r.people < fewestPeople || r.ownImages.Samples == 0 {
		untested = cmp.Or(r.overlap.Why, untested)
	}
	for _, u := range r.uses {
		lines = append(lines, imageLine{
			Place: r.place(), Image: u.image, N: u.own, NPeople: u.theirs, P: table.NumOr(u.p, untested), Language: r.language,
			Share: cells.ShareOf(u.own, r.ownImages.Samples), PeopleShare: cells.ShareOf(u.theirs, r.theirImages.Samples),
		})
	}
	return lines, nil
}
