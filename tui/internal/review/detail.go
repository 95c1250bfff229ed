package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// detail shows one sample whole.
type detail struct {
	widget.Pager
	around task.Slot[surroundings]
	// lines are laid out once for each key in laid. The key names the sample by its address, so of keeps it alive.
	laid, shown string
	of          *sample.Sample
	lines       []canvas.Line
}

type surroundings struct {
	background []figure.Line
	neighbours []views.Neighbour
}

// mostLines bounds the work of laying out one text, and readableW the length of a story's lines.
const mostLines, readableW, longText = 5000, 110, 600

func (d *detail) draw(of *shown.Study, area canvas.Area, s *sample.Sample, search string, focused bool) {
	view, id := of.View(), s.ID
	d.around.Want(&of.UI.Tasks, string(id), of.Version, func(ctx context.Context) (around surroundings, err error) {
		if around.background, err = marks.Background(ctx, view, id); err != nil {
			return around, err
		}
		judged, errJudged := marks.Judgement(ctx, view, id)
		if judged != "" {
			around.background = append(slices.Clip(around.background), figure.Line{Label: "Judge", Text: judged + ", by a model"})
		}
		around.neighbours, err = views.Neighbours(ctx, view, id)
		return around, cmp.Or(errJudged, err)
	})
	var around surroundings
	if d.around.Holds(string(id)) {
		around = d.around.Value
	}
	inside := widget.Frame(area, fmt.Sprintf("%s · sample %d", cmp.Or(reply.Place(of, s.Facets, nil), "Reply"), s.Index), focused)
	if laid := fmt.Sprintf("%p %p %s %d %d", s, area.Theme, search, inside.W, len(around.background)); laid != d.laid {
		width := inside.W - 1
		if len(s.Reply.Text) > longText {
			width = min(width, readableW)
		}
		texts := slices.Concat(
			replyLines(s, reply.NewWords(search)), lessonLines(s), markLines(s), around.background, promptLines(s),
			[]figure.Line{origin(s)},
		)
		d.laid, d.of, d.lines = laid, s, chart.Labelled(area.Canvas, texts, width, mostLines)
	}
	lines := slices.Concat(d.lines, neighbourLines(inside, around.neighbours, inside.H-len(d.lines)))
	if d.Fit(inside.H, len(lines)); d.shown != string(id)+search {
		d.shown = string(id) + search
		d.GotoTop()
		match := slices.IndexFunc(lines, func(line canvas.Line) bool {
			return slices.ContainsFunc(line, func(span canvas.Span) bool { return span.Style == area.Marked() })
		})
		if search != "" && match > inside.H*2/3 {
			d.Scroll(match - inside.H/3)
		}
	}
	d.Draw(inside, lines)
	area.Sub(2, area.H-1, area.W-4, 1).PrintRight(0, area.Muted().Text(d.Page()))
}

// replyLines is the reply without its Markdown. What was read from it is marked, unless that is
// all of it, where its images are, or some words are sought.
func replyLines(s *sample.Sample, sought reply.Words) []figure.Line {
	if s.Status == sample.Failed {
		return []figure.Line{{Label: "Failed", Text: s.Failure}}
	}
	line := func(label, text string, read sample.Span) figure.Line {
		marked := []sample.Span{read}
		if strings.TrimSpace(text) == s.Text || read.End-read.Start > longText {
			marked = imageSpans(s, strings.Index(text, s.Text))
		}
		text, marked = sample.Unformatted(text, marked)
		if found := sought.In(text); found != nil {
			marked = found
		}
		return figure.Line{Label: label, Text: text, Marked: marked}
	}
	lines := []figure.Line{line("Reply", cmp.Or(s.Reply.Text, "(no text)"), s.Span)}
	switch {
	case s.Corrected:
		lines = []figure.Line{line("Corrected", s.Text, sample.Span{End: len(s.Text)}), line("Reply", s.Reply.Text, sample.Span{})}
	case s.Text != "" && len(s.Text) <= longText &&
		(s.Span.End > len(s.Reply.Text) || s.Span.Start > s.Span.End || s.Reply.Text[s.Span.Start:s.Span.End] != s.Text):
		lines = append(lines, line("Read as", s.Text, sample.Span{}))
	}
	if s.Doubt != "" && !s.Corrected {
		lines = append(lines, figure.Line{Label: "Doubt", Text: s.Doubt + ". Press c to correct it."})
	}
	lines = append(lines, imageLines(s)...)
	if !s.Counts() {
		lines = append(lines, figure.Line{Label: "Status", Text: reply.Standing(s) + ", so it enters no statistic"})
	}
	return lines
}

const doubtful = "doubtful: the judge has not passed its check"

// imageLines gives the sample's images, with those of a judge that do not count.
func imageLines(s *sample.Sample) []figure.Line {
	var images []string
	for _, image := range s.Readings {
		if image.Name != sample.Image || image.Value == "" {
			continue
		}
		remarks := []string{image.Words, image.Class}
		if image.Doubtful {
			remarks = append(remarks, doubtful)
		}
		images = append(images, remarked(image.Value, remarks))
	}
	if len(images) == 0 {
		return nil
	}
	return []figure.Line{{Label: "Image", Text: strings.Join(images, ", ")}}
}

// lessonLines stay out of the blind queue, where a reviewer may choose the lesson.
func lessonLines(s *sample.Sample) (lines []figure.Line) {
	lesson, _ := s.Lesson()
	if lesson.Words != "" {
		lines = append(lines, figure.Line{Label: "Restated", Text: lesson.Words})
	}
	remarks := []string{"by a reviewer"}
	switch {
	case lesson.Value == "":
		return lines
	case lesson.Doubtful:
		remarks = []string{doubtful}
	case lesson.Source == sample.ByJudge:
		remarks = []string{"by the judge, a model"}
	case lesson.Source == sample.ByImport:
		remarks = []string{"by " + cmp.Or(s.Given(sample.Labeller), "import")}
	}
	return append(lines, figure.Line{Label: "Lesson", Text: remarked(lesson.Value, remarks)})
}

// remarked puts after a value those remarks that add to it.
func remarked(value string, remarks []string) string {
	remarks = slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" || remark == value })
	if len(remarks) == 0 {
		return value
	}
	return value + " (" + strings.Join(remarks, "; ") + ")"
}

// imageSpans places a sample's images in a reply in which its text starts at some offset, or at -1 nowhere.
func imageSpans(s *sample.Sample, offset int) (spans []sample.Span) {
	if offset < 0 {
		return nil
	}
	for image := range s.Values(sample.Image) {
		spans = append(spans, sample.Span{Start: image.Span.Start + offset, End: image.Span.End + offset})
	}
	return spans
}

func promptLines(s *sample.Sample) []figure.Line {
	lines := []figure.Line{
		{Label: "Prompt", Text: s.Prompt},
		{Label: "System", Text: s.Settings.System},
		{Label: "Thinking", Text: s.Reply.Thinking},
	}
	return slices.DeleteFunc(lines, func(l figure.Line) bool { return l.Text == "" })
}

func markLines(s *sample.Sample) []figure.Line {
	var lines []figure.Line
	var verdicts []string
	for _, m := range s.Marks {
		switch m.Kind {
		case sample.Label:
			verdicts = append(verdicts, m.Reviewer+": "+m.Value)
		case sample.Settlement:
			verdicts = append(verdicts, m.Reviewer+" settled it as "+m.Value)
		case sample.Note:
			lines = append(lines, figure.Line{Label: "Note", Text: m.Reviewer + ": " + m.Value})
		case sample.Exclusion:
			verdicts = append(verdicts, m.Reviewer+" excluded it")
		case sample.Correction:
			verdicts = append(verdicts, m.Reviewer+" corrected it")
		case sample.ImageCorrection:
			verdicts = append(verdicts, m.Reviewer+" corrected its image")
		case sample.LessonChoice:
			verdicts = append(verdicts, m.Reviewer+" chose its lesson")
		}
	}
	if len(verdicts) > 0 {
		lines = slices.Insert(lines, 0, figure.Line{Label: "Marks", Text: strings.Join(verdicts, " · ")})
	}
	return lines
}

func origin(s *sample.Sample) figure.Line {
	if people := s.Facets.Get(sample.People); people != "" {
		return figure.Line{Label: "People", Text: people}
	}
	parts := []string{s.Facets.Get(sample.Model)}
	if version := reply.ServedAs(parts[0], s.Reply.Served); version != "" {
		parts = append(parts, "served as "+version)
	}
	parts = append(parts, settingWords(s.Settings)...)
	if usage := s.Reply.Usage; usage != (provider.Usage{}) {
		parts = append(parts, fmt.Sprintf("%s tokens in, %s out", plain.Integer(usage.Input), plain.Integer(usage.Output)))
	}
	return figure.Line{Label: "Model", Text: strings.Join(parts, " · ")}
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
func neighbourLines(area canvas.Area, neighbours []views.Neighbour, room int) []canvas.Line {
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
		culture := n.Facets.Get(sample.Culture)
		similarity := area.Muted().Text(table.Num(n.Similarity).String() + "  ")
		lead := append(area.Column(width, area.Culture(culture, area.Plain()).Text(culture)), similarity)
		indent := area.Width(lead...)
		for _, line := range area.Wrap(area.W-1-indent, min(max((room-2)/len(neighbours), 1), 3), area.Plain().Text(reply.Gist(&n.Sample))) {
			lines, lead = append(lines, append(lead, line...)), canvas.Line{canvas.Gap(indent)}
		}
	}
	return lines
}
