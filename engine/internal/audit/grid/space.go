package grid

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// A space is what stands for a sample when distances are taken. The paper's is the first.
const (
	sentenceSpace = "sentence"
	stemlessSpace = "stemless"
	imageSpace    = "image"
	domainSpace   = "domain"
)

// Spaces lists the spaces in which the grid's distances can be taken.
var Spaces = []string{sentenceSpace, stemlessSpace, imageSpace, domainSpace}

var spaceChoice = figure.Choice{Name: figure.Space, Options: Spaces}

// spaceNotes say what each space but the paper's does to the numbers.
var spaceNotes = map[string]string{
	stemlessSpace: "Each text is taken without its stem, so that naming the concept sets nothing apart.",
	imageSpace:    "Samples are alike only if they use the same image. Diversity is then the chance that two differ, and a corrected cosine is an overlap.",
	domainSpace:   "Samples are alike only if their images have the same domain. Diversity is then the chance that two differ, and a corrected cosine is an overlap.",
}

// stemNote warns beside numbers that compare concepts in the paper's space.
func (v *view) stemNote() string {
	return either(len(v.concepts) < 2 || v.wordings[0].whole || v.chosenVariant("").space != "", "",
		"Each sentence is embedded with its stem, as in the paper, and the stem alone sets the concepts apart: compare concepts in the stemless space.")
}

// inSpaces lets an analysis be made in any space, and says so wherever that is not the paper's.
func inSpaces(a gridAnalysis) gridAnalysis {
	for i, t := range a.Tables {
		a.Tables[i].Fill = func(v *view, info table.Info) (*table.Table, error) {
			filled, err := t.Fill(v, info)
			return analysis.Noted(filled, spaceNotes[v.space]), err
		}
	}
	for i, p := range a.Panes {
		a.Panes[i].Choices = append(slices.Clone(p.Choices), spaceChoice)
		a.Panes[i].Draw = func(v *view, request figure.Request) (*figure.Figure, error) {
			drawn, err := p.Draw(v, request)
			if err != nil || spaceNotes[v.space] == "" {
				return drawn, err
			}
			f := *drawn
			f.Name, f.Notes = cmp.Or(f.Name, p.Name)+"-"+v.space, append(slices.Clone(f.Notes), spaceNotes[v.space])
			f.Title = cmp.Or(f.Title, p.Title) + either(v.space == stemlessSpace, " · without the stem", " · by "+v.space)
			return &f, nil
		}
	}
	return a
}

// keyOf says what a space counts of an image. It is nil for a space of embeddings.
func keyOf(space string) imagery.Key {
	return map[string]imagery.Key{imageSpace: imagery.ByName, domainSpace: imagery.ByDomain}[space]
}

// stemlessVectors gives a text that has no stem its own vector, which may have come with an import.
func stemlessVectors(v *view, l variant, group *audit.Group, samples []sample.Sample) ([]audit.Vector, error) {
	vectors, err := v.data.SampleVectors(v.ctx, l.embedder, group, samples)
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(samples))
	for i := range samples {
		texts[i] = taskOf(group).stemless(samples[i].Text)
	}
	stemless, err := v.data.Vectors(v.ctx, l.embedder, group, texts)
	for i := range stemless {
		if texts[i] != samples[i].Text {
			vectors[i] = stemless[i]
		}
	}
	return vectors, err
}

// axes numbers every image, or every domain, of a wording's cells.
type axes struct {
	index map[string]int
	// one is zero but for its middle. Every sample with one image is a window on it, and takes no memory.
	one []float32
}

func axesOf(v *view, l variant) (*axes, error) {
	key := fmt.Sprintf("grid axes %q %s", l.wording, l.space)
	return audit.Memo(v.ctx, v.data.Memory(), key, v.wholeStamp(), func() (*axes, int, error) {
		names := map[string]int{}
		for _, model := range v.grid.models {
			cells, err := countGrid(v, variant{model: model, wording: l.wording, space: l.space})
			if err != nil {
				return nil, 0, err
			}
			for _, c := range cells {
				if !c.Computed {
					return nil, 0, errDeferred
				}
				for _, count := range c.images.Counts {
					names[count.Name] = 0
				}
			}
		}
		for i, name := range slices.Sorted(maps.Keys(names)) {
			names[name] = i
		}
		a := &axes{names, make([]float32, 2*len(names)+1)}
		a.one[len(names)] = 1
		return a, 64 * len(names), nil
	})
}

// indicator is the unit vector of a sample's images, or nil if it has none.
func (a *axes) indicator(key imagery.Key, images []sample.Reading) []float32 {
	var places []int
	for i := range images {
		if place, known := a.index[key(&images[i])]; known && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	switch n := len(a.index); len(places) {
	case 0:
		return nil
	case 1:
		return a.one[n-places[0] : 2*n-places[0]]
	}
	vector := make([]float32, len(a.index))
	for _, place := range places {
		vector[place] = float32(1 / math.Sqrt(float64(len(places))))
	}
	return vector
}
