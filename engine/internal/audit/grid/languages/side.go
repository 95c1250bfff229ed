package languages

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/readings"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/text/language"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/sample"
)

// side is the images of one culture in one language.
type side struct {
	slice             design.Slice
	language, culture string
	// Counted is over all the concepts, and concepts has each one's.
	cells.Counted
	concepts []cells.Counted
	where    sample.Facets
	// words gives an image's commonest name in the language.
	words map[string]string
	// inEnglish counts the samples of another language that came in English all the same.
	inEnglish int
	// awaitsJudge is set while the judge has some of the samples still to read.
	awaitsJudge bool
}

func newSide(v *cells.View, model, language, culture string) (*side, error) {
	s := &side{slice: sliceOf(model, language), language: language, culture: culture}
	s.where = v.Where(s.slice, design.AllConcepts, culture)
	var values []*frequency.Cell
	for _, concept := range v.Concepts {
		counted, err := v.Count(s.slice, sample.Image, concept, culture)
		if err != nil {
			return nil, err
		}
		s.concepts = append(s.concepts, counted)
		s.Add(&counted.Totals)
		values = append(values, counted.Values)
	}
	s.Values = frequency.Merge(values)
	if language == translate.English {
		return s, nil
	}
	return s, s.readWords(v)
}

func (s *side) readWords(v *cells.View) error {
	uses := map[string]map[string]int{}
	for _, group := range v.Groups(s.slice, v.Concepts, s.culture) {
		samples, err := v.Data.Read(v.Ctx, group)
		if err != nil {
			return err
		}
		awaits, err := awaitsReaders(v, group)
		if err != nil {
			return err
		}
		s.awaitsJudge = s.awaitsJudge || awaits
		for i := range samples {
			one := &samples[i]
			if !one.Counts() {
				continue
			}
			if language.Of(one.Text) == language.English {
				s.inEnglish++
			}
			for image := range one.Values(sample.Image) {
				if uses[image.Value] == nil {
					uses[image.Value] = map[string]int{}
				}
				uses[image.Value][image.Words]++
			}
		}
	}
	s.words = map[string]string{}
	for image, counts := range uses {
		s.words[image] = slices.MinFunc(slices.Collect(maps.Keys(counts)), func(a, b string) int {
			return cmp.Or(counts[b]-counts[a], len(a)-len(b), strings.Compare(a, b))
		})
	}
	return nil
}

func awaitsReaders(v *cells.View, group *audit.Group) (bool, error) {
	for _, reader := range v.Data.Readers(group) {
		replies, err := v.Data.Samples(v.Ctx, reader)
		if err != nil || len(replies) == 0 {
			return true, err
		}
	}
	return false, nil
}

func (s *side) selection(v *cells.View) audit.Selection { return v.Column(s.slice, s.culture) }

// name is an image with the side's own words for it, as in "raft (jangada)".
func (s *side) name(image string) string {
	return sample.Reading{Value: image, Words: s.words[image]}.String()
}

// commonest shows the commonest image of some of the side's samples.
func (s *side) commonest(counted *cells.Counted, where sample.Facets) figure.Datum {
	d := readings.CommonestDatum(counted, sample.Image, where)
	if d.Label != "" {
		d.Label = s.name(d.Label)
	}
	return d
}
