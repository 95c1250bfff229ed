package readings

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// Introduce says what was asked of a model, with a typical reply.
func Introduce(v *cells.View, model string) (figure.Intro, error) {
	concept, cultures := v.Concepts[0], plain.Count(len(v.Named()), "culture")
	if v.HasDefault() {
		cultures += " and with none (Default)"
	}
	stems := cells.Quoted(v.Main().StemOf(concept) + " …")
	if len(v.Concepts) > 1 {
		stems += " and " + plain.Count(len(v.Concepts)-1, "more concept")
	}
	intro := figure.Intro{
		Question: "Does the model think within a culture, or only dress up the same ideas?",
		Asked:    fmt.Sprintf("Metaphors for %s, for %s.", stems, cultures),
	}
	for _, group := range v.Groups(design.Slice{Model: model}, v.Concepts[:1], slices.Concat(v.Named(), v.Cultures[:1])...) {
		samples, err := v.Data.Read(v.Ctx, group)
		if err != nil {
			return intro, err
		}
		s, image := typicalSample(samples)
		if s == nil {
			continue
		}
		if !design.TaskOf(group).IsMetaphor(s.Text) {
			intro.Asked = fmt.Sprintf("Texts on %s, for %s. Their images are their similes.", prose.First(2, ", ", v.Concepts), cultures)
		}
		if s.Prompt != "" {
			intro.Example = append(intro.Example, figure.Line{Label: "prompt", Text: cells.Excerpt(s.Prompt)})
		}
		reply := cells.Quote(s.Text, image.Span)
		reply.Label = s.Facets.Get(sample.Culture)
		intro.Example = append(intro.Example, reply)
		break
	}
	return intro, nil
}

// typicalSample is the first with the commonest image, or else the first that counts. It may be nil.
func typicalSample(samples []sample.Sample) (*sample.Sample, sample.Reading) {
	counts := frequency.NewCell(sample.Image, samples).Counts
	for i := range samples {
		s := &samples[i]
		if !s.Counts() {
			continue
		}
		if len(counts) == 0 {
			return s, sample.Reading{}
		}
		if found, ok := s.Find(sample.Image, counts[0].Value); ok {
			return s, found
		}
	}
	return nil, sample.Reading{}
}
