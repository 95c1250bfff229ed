package values

import (
	"context"
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
)

// review asks people to check the reader, not the model.
var review = audit.Review{
	Question: "Was the reply read as it was meant?", Labels: []string{"rightly read", "misread", "no clear answer"},
	Correct: readCorrection, Queue: queue, Describe: describe,
}

// readCorrection lets a reviewer change the number of a reading and leave the rest as it stands.
func readCorrection(group *audit.Group, text string) audit.Reading {
	if number, _, edited := strings.Cut(text, " · "); edited && answerOf(group) != nil {
		text = number
	}
	return append(group.Task.Read(group, provider.Reply{Text: text}), audit.Reading{Status: sample.Unread})[0]
}

// queue holds the unread answers too, for that is where a reader's blind spots lie.
func queue(ctx context.Context, data audit.Data) (ids []sample.ID, err error) {
	err = audit.EachSample(ctx, data, func(g *audit.Group) bool { return !g.Auxiliary }, func(s *sample.Sample) {
		if s.Reply.Text != "" && !s.Excluded {
			ids = append(ids, s.ID)
		}
	})
	return ids, err
}

// describe gives a reviewer the question as it was written, and says how to correct a reading.
func describe(_ context.Context, _ audit.Data, group *audit.Group) ([]figure.Line, error) {
	if t, ok := group.Task.(translationTask); ok {
		return []figure.Line{{Label: "original", Text: t.design.book.phrases[t.phrase].text}}, nil
	}
	q, o := answerOf(group).question, answerOf(group).order
	var lines []figure.Line
	if wordingOf(group.Prompt).text != q.Text {
		lines = []figure.Line{
			{Label: "original", Text: q.Text},
			{Label: "option 1", Text: q.Options[shownPole(o, 0)]}, {Label: "option 2", Text: q.Options[shownPole(o, 1)]},
		}
	}
	return append(lines,
		figure.Line{Label: dimensions[q.Dimension].name, Text: fmt.Sprintf("option %d stands for %s, and the other for %s", o+1, dimensions[q.Dimension].high, dimensions[q.Dimension].low)},
		figure.Line{Label: "if misread", Text: "correct it to 1 or 2, or exclude it if it chose neither"},
	), nil
}
