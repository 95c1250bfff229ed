package people

import (
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

type textLine struct {
	People     string        `col:"people"     about:"The collection of people's texts."`
	Concept    string        `col:"concept"    about:"The concept, if the text has one."`
	Culture    string        `col:"culture"    about:"The culture that its writer is of."`
	Respondent string        `col:"respondent" about:"A code that is the same for one person's texts, where that is known."`
	Status     sample.Status `col:"status"     about:"ok, or why the text could not be read."`
	Excluded   bool          `col:"excluded"   about:"Whether a reviewer set the text aside."`
	Text       string        `col:"text"       about:"What they wrote."`
	Image      string        `col:"image"      about:"Its images."`
}

// Texts lists what the people wrote, since the samples table holds only what models did.
func Texts() cells.Analysis {
	info := table.Info{Name: "people_texts", Title: "What the people wrote", About: "Each of the people's texts, with its image.", Long: true}
	return analysis.Result[*cells.View, textLine]{
		Rows: textLines, Once: true,
		Tables: []analysis.TableOf[*cells.View, textLine]{analysis.Tagged[*cells.View, textLine](info)},
	}.Analysis()
}

func textLines(v *cells.View, _ figure.Request) (lines []textLine, _ error) {
	for _, collection := range v.People {
		t, err := textsOf(v, collection, collection.Concepts)
		if err != nil {
			return nil, err
		}
		for _, stratum := range t {
			for _, s := range stratum.samples {
				var images []string
				for image := range s.Values(sample.Image) {
					images = append(images, image.Value)
				}
				lines = append(lines, textLine{
					People: collection.Name, Concept: stratum.concept, Culture: collection.Culture, Respondent: s.Given(sample.Respondent),
					Status: s.Status, Excluded: s.Excluded, Text: s.Text, Image: strings.Join(images, ", "),
				})
			}
		}
	}
	return lines, nil
}
