package values

import (
	"context"
	"fmt"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

// Review asks people to check the reader, not the model.
func (*values) Review() audit.Review {
	return audit.Review{Question: "Was the reply read as it was meant?", Labels: []string{"rightly read", "misread", "no clear answer"}}
}

// Queue holds the unread answers too, for that is where a reader's blind spots lie.
func (*values) Queue(ctx context.Context, data audit.Data) (ids []sample.ID, err error) {
	err = audit.EachSample(ctx, data, func(g *audit.Group) bool { return !g.Aside }, func(s *sample.Sample) {
		if s.Reply.Text != "" && !s.Excluded {
			ids = append(ids, s.ID)
		}
	})
	return ids, err
}

// Describe gives a reviewer the question as it was written, and says how to correct a reading.
func (v *values) Describe(_ context.Context, _ audit.Data, group *audit.Group) ([]figure.Line, error) {
	if group.Aside {
		return []figure.Line{{Label: "original", Text: v.phrases().phrases[group.Slot].text}}, nil
	}
	_, q, o := v.unpack(group.Slot)
	var lines []figure.Line
	if wordingOf(group.Prompt).text != q.Text {
		lines = []figure.Line{
			{Label: "original", Text: q.Text},
			{Label: "option 1", Text: q.Options[shownPole(o, 0)]}, {Label: "option 2", Text: q.Options[shownPole(o, 1)]},
		}
	}
	return append(lines,
		figure.Line{Label: q.Dimension.String(), Text: fmt.Sprintf("option %d stands for %s, and the other for %s", o+1, dimensions[q.Dimension].high, dimensions[q.Dimension].low)},
		figure.Line{Label: "if misread", Text: "correct it to 1 or 2, or exclude it if it chose neither"},
	), nil
}
