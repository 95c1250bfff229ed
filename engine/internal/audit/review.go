package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Review is how a kind's samples are reviewed. Its functions are optional.
type Review struct {
	// Labels are offered unless the study names its own.
	Labels []string
	// Question is what the reviewer is asked, and Definitions say what the labels mean.
	Question    string
	Definitions map[string]string
	// DefaultQuestion and DefaultDefinitions take their place where no culture was named.
	DefaultQuestion    string
	DefaultDefinitions map[string]string
	// Ordered is set when the labels are a scale.
	Ordered bool
	// Correct reads a reviewer's correction. Without it, a correction is read as a reply.
	Correct func(group *Group, text string) Reading
	// Queue chooses the samples for the blind queue. Without it, all that count are queued.
	Queue func(ctx context.Context, data Data) ([]sample.ID, error)
	// Lessons lists those among which a reviewer chooses for a concept.
	Lessons func(ctx context.Context, data Data, concept string) ([]sample.Definition, error)
	// Describe adds to a sample's prompt and reply. The lines must not give away the model or a
	// score, for they are shown in the blind queue.
	Describe func(ctx context.Context, data Data, group *Group) ([]figure.Line, error)
}

// For returns the review with a study's own labels, questions and definitions.
func (r Review) For(s *study.Study) (Review, error) {
	if len(s.Labels) > 0 && !r.Ordered {
		r.Labels = s.Labels
	}
	r.Question = cmp.Or(prose.Tidy(s.LabelQuestion), r.Question)
	r.DefaultQuestion = cmp.Or(prose.Tidy(s.DefaultQuestion), r.DefaultQuestion)
	if len(s.Definitions) == 0 {
		return r, nil
	}
	definitions := map[string]string{}
	maps.Copy(definitions, r.Definitions)
	r.Definitions, r.DefaultDefinitions = definitions, maps.Clone(r.DefaultDefinitions)
	for _, written := range slices.Sorted(maps.Keys(s.Definitions)) {
		i := slices.IndexFunc(r.Labels, func(label string) bool { return prose.Tidy(label) == prose.Tidy(written) })
		if i < 0 {
			return r, fault.Unknown("label in definitions", written, r.Labels)
		}
		r.Definitions[r.Labels[i]] = prose.Tidy(s.Definitions[written])
		delete(r.DefaultDefinitions, r.Labels[i])
	}
	return r, nil
}

// Rubric is what is asked of the samples at a place in the study.
func (r Review) Rubric(where sample.Facets) sample.Rubric {
	rubric, own := sample.Rubric{Question: r.Question}, map[string]string(nil)
	if where.Get(sample.Culture) == study.DefaultCulture {
		rubric.Question, own = cmp.Or(r.DefaultQuestion, r.Question), r.DefaultDefinitions
	}
	for _, label := range r.Labels {
		rubric.Labels = append(rubric.Labels, sample.Definition{Label: label, Meaning: cmp.Or(own[label], r.Definitions[label])})
	}
	return rubric
}
