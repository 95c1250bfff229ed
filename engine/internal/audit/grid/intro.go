package grid

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/imagery"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

func introduce(v *view, model string) (figure.Intro, error) {
	w, concept := v.wordings[0], v.concepts[0]
	cultures := plain.Count(len(v.named()), "culture")
	if v.hasDefault() {
		cultures += " and with none (Default)"
	}
	intro := figure.Intro{
		Question: "Does the model think within a culture, or only dress up the same ideas?",
		Asked:    fmt.Sprintf("Metaphors for “%s …” and %s, for %s.", w.stem(concept), plain.Count(len(v.concepts)-1, "more concept"), cultures),
	}
	if len(v.concepts) == 1 {
		intro.Asked = fmt.Sprintf("Metaphors for “%s …”, for %s.", w.stem(concept), cultures)
	}
	for _, group := range v.groups(variant{model: model}, concept, slices.Concat(v.named(), v.cultures[:1])...) {
		samples, err := v.data.Read(v.ctx, group)
		if err != nil {
			return intro, err
		}
		at := slices.IndexFunc(samples, func(s sample.Sample) bool { return s.Counts() })
		if at < 0 {
			continue
		}
		s := &samples[at]
		if counts := imagery.NewCell(imagery.ByName, samples).Counts; len(counts) > 0 { // a typical reply, and not a freak
			s = using(samples, imagery.ByName, counts[0].Name)[0]
		}
		if !taskOf(group).isMetaphor(s.Text) {
			intro.Asked = fmt.Sprintf("Texts on %s, for %s. Their images are their similes.", prose.First(2, ", ", v.concepts), cultures)
		}
		if group.Prompt != "" {
			intro.Example = append(intro.Example, figure.Line{Label: "prompt", Text: excerpt(group.Prompt)})
		}
		reply := figure.Line{Text: excerpt(s.Text)}
		if len(s.Readings) > 0 {
			reply = quote(s.Text, s.Readings[0].Span)
		}
		reply.Label = s.Facets.Get(sample.Culture)
		intro.Example = append(intro.Example, reply)
		break
	}
	return intro, nil
}
