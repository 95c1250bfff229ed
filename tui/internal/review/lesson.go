package review

import (
	"context"

	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/task"
)

// chooseLesson offers the lessons of a sample's concept. It shows the reviewer's own choice, and nobody else's.
func (r *Reviewer) chooseLesson(s *sample.Sample, basis sample.Basis) {
	view, id, own := r.store.Study.Live, s.ID, r.ownMark(s, sample.LessonChoice)
	concept, text := s.Facets.Get(sample.Concept), s.Text
	choose := func(lesson string) func() {
		return func() {
			r.save(id, sample.Mark{Reviewer: r.name, Kind: sample.LessonChoice, Value: lesson, Basis: basis})
		}
	}
	r.ui.Tasks.Go(func(ctx context.Context) task.Done {
		rubric, err := marks.LessonRubric(ctx, view, concept)
		return func() {
			if err != nil {
				r.ui.Fail(err)
				return
			}
			var items []dialog.Item
			for _, lesson := range rubric.Labels {
				name := lesson.Label
				items = append(items, dialog.Item{Label: name, Detail: lesson.Meaning, Current: name == own, Do: choose(name)})
			}
			if own != "" {
				items = append(items, dialog.Item{Label: "Take your choice back", Do: choose("")})
			}
			r.ui.Post(dialog.MenuAbout("What does it say of "+concept+"?", marks.Anonymous(view, text), items))
		}
	})
}
