package overview

import (
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/pane"
)

// LessonsPane places each culture by how far its images and its lessons move.
const LessonsPane = "translation"

// readingChoice is the main grid's choice of what it counts.
func readingChoice(all *pane.Set) (figure.Choice, bool) {
	if grid := all.Named("images"); grid != nil {
		if i := slices.IndexFunc(grid.Choices, func(c figure.Choice) bool { return c.Name == figure.Space }); i >= 0 {
			return grid.Choices[i], true
		}
	}
	return figure.Choice{}, false
}

// ShowsLessons reports whether the main grid counts lessons.
func ShowsLessons(all *pane.Set) bool {
	choice, ok := readingChoice(all)
	return ok && all.Study.Chosen(choice) == sample.Lesson
}

// ShowLessons has the main grid count lessons, or else images.
func ShowLessons(all *pane.Set, lessons bool) {
	choice, _ := readingChoice(all)
	if lessons {
		all.Study.Choose(choice, sample.Lesson)
	} else {
		all.Study.Choose(choice, sample.Image)
	}
}

// lessonsPane returns the picture of images and lessons, once the grid itself has come. It is nil for a study that is no grid.
func (o *overview) lessonsPane() *pane.Pane {
	p := o.all.Named(LessonsPane)
	if p != nil && o.images != nil && o.images.Figure != nil {
		p.Load()
	}
	return p
}

// onlyImages says that no lesson has been read. It is nil if some have.
func (o *overview) onlyImages(c *canvas.Canvas) canvas.Line {
	p := o.lessonsPane()
	if p == nil || !p.IsEmpty() || o.numbers || o.arriving() || o.study.Replay != nil || len(o.study.Values[sample.Culture]) < 2 {
		return nil
	}
	why, _, _ := strings.Cut(p.Figure.Empty, ". ")
	return canvas.Line{c.Muted().Text(why + ". "), c.Accent().Text("L"), c.Muted().Text(" reads the lessons.")}
}
