// Package lessons answers the grid's own question. A metaphor has an image, and a lesson that the image
// carries. A model that gives a culture other images with the same lessons only translates.
package lessons

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/internal/reading"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/sample"
)

// Kind is what a metaphor says of its concept, or the moral of a whole text.
func Kind(*design.Design) *reading.Kind {
	return &reading.Kind{
		Name: sample.Lesson, Title: "What does it teach?",
		About:   "A lesson is what the image says: a wave and a broken pot may both teach that death rejoins the whole.",
		Readers: []reading.Reader{judge.LessonReader},
		Parse:   func(typed string) []sample.Reading { return []sample.Reading{{Value: strings.ToLower(typed)}} },
		None:    sample.NoLesson,
	}
}

// List gives a concept's lessons, under the names that they are counted by: those that the judge
// proposed, those that the codebook defines, and any others that its samples have.
func List(ctx context.Context, data audit.Data, concept string) (list []sample.Definition, _ error) {
	entries, err := judge.Proposed(ctx, data)
	if err != nil {
		return nil, err
	}
	book := data.Codebook()
	entries = append(entries, book.Entries(sample.Lesson)...)
	for _, group := range data.Groups() {
		if group.Auxiliary || group.Facets.Get(sample.Concept) != concept || !data.Marked(group) {
			continue
		}
		samples, err := data.Read(ctx, group)
		if err != nil {
			return nil, err
		}
		for i := range samples {
			if lesson, _ := samples[i].Lesson(); lesson.Value != "" {
				code := codebook.Code{Reading: sample.Lesson, Concept: concept, Name: lesson.Value}
				entries = append(entries, codebook.Entry{Code: code})
			}
		}
	}
	for _, entry := range entries {
		final := book.Resolve(entry.Code)
		listed := slices.ContainsFunc(list, func(d sample.Definition) bool { return strings.EqualFold(d.Label, final.Name) })
		if listed || !strings.EqualFold(entry.Concept, concept) || final.Name == sample.NoLesson || final.Name == sample.OtherLesson {
			continue
		}
		meaning := cmp.Or(final.Definition, book.Entry(entry.Code).Definition, entry.Definition)
		list = append(list, sample.Definition{Label: final.Name, Meaning: meaning})
	}
	return list, nil
}

// Proposed gives, by concept, the sorted names that the judge's lessons are counted under.
func Proposed(ctx context.Context, data audit.Data) (map[string][]string, error) {
	entries, err := judge.Proposed(ctx, data)
	names := map[string][]string{}
	for _, entry := range entries {
		name := strings.ToLower(data.Codebook().Resolve(entry.Code).Name)
		if at, listed := slices.BinarySearch(names[entry.Concept], name); !listed && name != sample.OtherLesson {
			names[entry.Concept] = slices.Insert(names[entry.Concept], at, name)
		}
	}
	return names, err
}
