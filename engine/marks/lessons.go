package marks

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
)

// LessonRubric asks a reviewer for the lesson of a text about a concept, and lists those to choose among.
func LessonRubric(ctx context.Context, v *views.View, concept string) (sample.Rubric, error) {
	return lessonRubric(ctx, v.State(), concept)
}

func lessonRubric(ctx context.Context, s *views.State, concept string) (sample.Rubric, error) {
	list := s.Audit.Review.Lessons
	if list == nil {
		return sample.Rubric{}, fault.Input("only the samples of a grid have lessons")
	}
	lessons, err := list(ctx, s.Data, concept)
	if err != nil {
		return sample.Rubric{}, err
	}
	if len(lessons) == 0 {
		const unlisted = "no lessons are listed for %s: have a judge read them, or write some in the codebook"
		return sample.Rubric{}, fault.Input(unlisted, concept)
	}
	return sample.Rubric{
		Question: "What does it say of " + concept + "? Go by the point, not by the picture.",
		Labels: slices.Concat(lessons, []sample.Definition{
			{Label: sample.OtherLesson, Meaning: "It says something that is not in this list."},
			{Label: sample.NoLesson, Meaning: "It only names a picture, and says nothing by it."},
		}),
	}, nil
}

// lessonNames lists the answers that a packet may bring for a concept, with the names that lessons had before a rename.
func lessonNames(ctx context.Context, s *views.State, concept string) (names []string, _ error) {
	rubric, err := lessonRubric(ctx, s, concept)
	if err != nil {
		return nil, err
	}
	for _, lesson := range rubric.Labels {
		names = append(names, lesson.Label)
	}
	for _, entry := range s.Data.Codebook().Entries(sample.Lesson) {
		if entry.Rename != "" && entry.Key().Concept == (codebook.Code{Concept: concept}).Key().Concept {
			names = append(names, entry.Name)
		}
	}
	return names, nil
}
