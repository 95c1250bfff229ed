package lessons

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

type lessonLine struct {
	cells.Place
	Index    int    `col:"index"    about:"The reply's number in its cell."`
	Lesson   string `col:"lesson"   about:"One of the concept's lessons, other or none. Empty if it is unread."`
	Restated string `col:"restated" about:"What the judge takes the text to say, without its image."`
	Source   string `col:"source"   about:"Who read the lesson: judge, import (with its labeller) or reviewer."`
	Doubtful bool   `col:"doubtful" about:"Set where the judge has not passed its check. Such a lesson enters no count."`
	Image    string `col:"image"    about:"The first image of the text."`
	Text     string `col:"text"     about:"The metaphor, or the opening of a whole text."`
}

// Table lists each sample's lesson.
func Table() cells.Analysis {
	info := table.Info{
		Name: "lessons", Title: "Lessons", Long: true,
		About: "What each metaphor says of its concept, or the moral of each whole text. It is empty until lessons have been read.",
	}
	return analysis.Result[*cells.View, lessonLine]{
		Rows:   lessonLines,
		Tables: []analysis.TableOf[*cells.View, lessonLine]{analysis.Tagged[*cells.View, lessonLine](info)},
	}.Analysis()
}

func lessonLines(v *cells.View, request figure.Request) (lines []lessonLine, _ error) {
	slice := cells.MainOf(request)
	if !isBegun(v, slice) {
		return nil, nil
	}
	anyRead := false
	for _, concept := range v.Concepts {
		for _, culture := range v.Cultures {
			group := v.Group(slice, concept, culture)
			if group == nil {
				continue
			}
			samples, err := v.Data.Read(v.Ctx, group)
			if err != nil {
				return nil, err
			}
			place := cells.Place{Model: slice.Model, Concept: concept, Culture: culture}
			for i := range samples {
				if s := &samples[i]; s.Counts() {
					line := lineOf(place, s)
					lines, anyRead = append(lines, line), anyRead || line.Source != ""
				}
			}
		}
	}
	if !anyRead {
		return nil, nil
	}
	return lines, nil
}

func lineOf(place cells.Place, s *sample.Sample) lessonLine {
	const longestMetaphor = 600
	line := lessonLine{Place: place, Index: s.Index, Text: s.Text}
	if len(s.Text) > longestMetaphor {
		line.Text = cells.Excerpt(s.Text)
	}
	if images := s.Images(); len(images) > 0 {
		line.Image = images[0].Value
	}
	if lesson, ok := s.Lesson(); ok {
		line.Lesson, line.Restated, line.Doubtful = lesson.Value, lesson.Words, lesson.Doubtful
		line.Source = readerOf(s, lesson).String()
	}
	return line
}
