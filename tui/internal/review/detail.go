package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// detail shows one sample whole.
type detail struct {
	id sample.ID
	widget.Pager
	around task.Slot[surroundings]
}

type surroundings struct {
	background []figure.Line
	neighbours []engine.Neighbour
}

func (d *detail) draw(of *shown.Study, area canvas.Area, s *sample.Sample, focused bool) {
	if d.id != s.ID {
		d.id = s.ID
		d.GotoTop()
	}
	view, id := of.View(), s.ID
	d.around.Want(&of.UI.Tasks, string(id), of.Version, func(ctx context.Context) (around surroundings, err error) {
		if around.background, err = view.Background(ctx, id); err == nil {
			around.neighbours, err = view.Neighbours(ctx, id)
		}
		return around, err
	})
	var around surroundings
	if d.around.Holds(string(id)) {
		around = d.around.Value
	}
	inside := widget.Frame(area, fmt.Sprintf("%s · sample %d", cmp.Or(reply.Place(s.Facets, nil), "Reply"), s.Index), focused)
	texts := slices.Concat(replyLines(s), markLines(s), around.background, promptLines(s), []figure.Line{{Label: "Model", Text: origin(s)}})
	lines := chart.Labelled(area.Canvas, texts, inside.W-1, d.YOffset()+inside.H+1)
	lines = append(lines, neighbourLines(inside, around.neighbours, inside.H-len(lines))...)
	d.Draw(inside, lines)
}

// replyLines is the reply with what was read from it marked.
func replyLines(s *sample.Sample) []figure.Line {
	if s.Status == sample.Failed {
		return []figure.Line{{Label: "Failed", Text: s.Failure}}
	}
	lines := []figure.Line{{Label: "Reply", Text: cmp.Or(s.Reply.Text, "(no text)"), Marked: []sample.Span{s.Span}}}
	switch whole := []sample.Span{{End: len(s.Text)}}; {
	case s.Corrected:
		lines[0].Marked = nil
		lines = append(lines, figure.Line{Label: "Corrected", Text: s.Text, Marked: whole})
	case s.Text != "" && (s.Span.End > len(s.Reply.Text) || s.Span.Start > s.Span.End || s.Reply.Text[s.Span.Start:s.Span.End] != s.Text):
		lines = append(lines, figure.Line{Label: "Read as", Text: s.Text})
	}
	if !s.Counts() {
		lines = append(lines, figure.Line{Label: "Status", Text: reply.Standing(s) + ", so it enters no statistic"})
	}
	return lines
}

func promptLines(s *sample.Sample) []figure.Line {
	lines := []figure.Line{{Label: "Prompt", Text: s.Prompt}, {Label: "System", Text: s.Settings.System}, {Label: "Thinking", Text: s.Reply.Thinking}}
	return slices.DeleteFunc(lines, func(l figure.Line) bool { return l.Text == "" })
}

func markLines(s *sample.Sample) []figure.Line {
	var lines []figure.Line
	var verdicts []string
	for _, m := range s.Marks {
		switch m.Kind {
		case sample.Label:
			verdicts = append(verdicts, m.Reviewer+": "+m.Value)
		case sample.Note:
			lines = append(lines, figure.Line{Label: "Note", Text: m.Reviewer + ": " + m.Value})
		case sample.Exclusion:
			verdicts = append(verdicts, m.Reviewer+" excluded it")
		case sample.Correction:
			verdicts = append(verdicts, m.Reviewer+" corrected it")
		}
	}
	if len(verdicts) > 0 {
		lines = slices.Insert(lines, 0, figure.Line{Label: "Marks", Text: strings.Join(verdicts, " · ")})
	}
	return lines
}

func origin(s *sample.Sample) string {
	parts := []string{s.Facets.Get(sample.Model)}
	if version := reply.ServedAs(parts[0], s.Reply.Served); version != "" {
		parts = append(parts, "served as "+version)
	}
	parts = append(parts, settingWords(s.Settings)...)
	if usage := s.Reply.Usage; usage != (provider.Usage{}) {
		parts = append(parts, fmt.Sprintf("%s tokens in, %s out", plain.Integer(usage.Input), plain.Integer(usage.Output)))
	}
	return strings.Join(parts, " · ")
}

func settingWords(s provider.Settings) []string {
	var words []string
	if s.Temperature != nil {
		words = append(words, fmt.Sprintf("temperature %g", *s.Temperature))
	}
	if s.TopP != nil {
		words = append(words, fmt.Sprintf("top_p %g", *s.TopP))
	}
	if s.TopK != nil {
		words = append(words, "top_k "+strconv.Itoa(*s.TopK))
	}
	if s.MaxTokens > 0 {
		words = append(words, "max_tokens "+strconv.Itoa(s.MaxTokens))
	}
	if s.Seed > 0 {
		words = append(words, "seed "+strconv.FormatUint(s.Seed, 10))
	}
	if s.Start != "" {
		words = append(words, "reply started with "+reply.Quoted(s.Start))
	}
	if len(words) == 0 {
		return []string{"no settings given"}
	}
	return words
}

// neighbourLines gives each neighbour a second line if there is room to spare.
func neighbourLines(area canvas.Area, neighbours []engine.Neighbour, room int) []canvas.Line {
	if len(neighbours) == 0 {
		return nil
	}
	width := 0
	for i := range neighbours {
		width = max(width, area.Width(canvas.Span{Text: neighbours[i].Facets.Get(sample.Culture)}))
	}
	width = min(width, area.W/4)
	lines := []canvas.Line{{area.Plain().With(canvas.Bold).Text("Nearest in each culture"), area.Muted().Text(", by cosine")}}
	if room > len(neighbours)+1 {
		lines = slices.Insert(lines, 0, nil)
	}
	for i := range neighbours {
		n := &neighbours[i]
		lead := append(area.Column(width, area.Series(i).Text(n.Facets.Get(sample.Culture))), area.Muted().Text(table.Num(n.Similarity).String()+"  "))
		indent := area.Width(lead...)
		for _, line := range area.Wrap(area.W-1-indent, min(max((room-2)/len(neighbours), 1), 3), area.Plain().Text(reply.Gist(&n.Sample))) {
			lines, lead = append(lines, append(lead, line...)), canvas.Line{canvas.Gap(indent)}
		}
	}
	return lines
}
