package design

import (
	"context"
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
)

// Review asks people to check the reader, not the model.
var Review = audit.Review{
	Question: "Was the reply read as it was meant?",
	Labels:   []string{"rightly read", "misread", "no clear answer"},
	Correct:  readCorrection,
	Queue:    queue,
	Describe: describe,
}

// readCorrection lets a reviewer change the number of a reading and leave the rest as it stands.
func readCorrection(group *audit.Group, text string) audit.Reading {
	if number, _, edited := strings.Cut(text, " · "); edited && TaskOf(group) != nil {
		text = number
	}
	readings := group.Task.Read(group, provider.Reply{Text: text})
	if len(readings) == 0 {
		return audit.Reading{Status: sample.Unread}
	}
	return readings[0]
}

// queue holds the unread answers too, for that is where a reader's blind spots lie.
func queue(ctx context.Context, data audit.Data) (ids []sample.ID, err error) {
	asksQuestion := func(group *audit.Group) bool { return TaskOf(group) != nil }
	err = audit.EachSample(ctx, data, asksQuestion, func(s *sample.Sample) {
		if s.Reply.Text != "" && !s.Excluded {
			ids = append(ids, s.ID)
		}
	})
	return ids, err
}

// describe gives a reviewer the question as it was written, and says how to correct a reading.
func describe(_ context.Context, _ audit.Data, group *audit.Group) (lines []figure.Line, _ error) {
	if original, ok := translate.Original(group); ok {
		return []figure.Line{{Label: "original", Text: original}}, nil
	}
	task := TaskOf(group)
	q, order := task.Question, task.Order
	if WordingOf(group.Prompt).Text != q.Text {
		lines = []figure.Line{
			{Label: "original", Text: q.Text},
			{Label: "option 1", Text: q.Options[order.PoleAt(0)]},
			{Label: "option 2", Text: q.Options[order.PoleAt(1)]},
		}
	}
	high, low := q.Dimension.Value(hofstede.High), q.Dimension.Value(hofstede.Low)
	meaning := fmt.Sprintf("option %d stands for %s, and the other for %s", int(order)+1, high, low)
	return append(lines,
		figure.Line{Label: q.Dimension.Name(), Text: meaning},
		figure.Line{Label: "if misread", Text: "correct it to 1 or 2, or exclude it if it chose neither"},
	), nil
}
