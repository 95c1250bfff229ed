package chart

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

// Pick is a mark on a chart.
type Pick struct {
	Title string
	figure.Datum
	// Text is set for a mark that is a sample or a region rather than a number.
	Text string
	// Copy is an entry's own text for the clipboard.
	Copy string
	// IDs, when set, lists the mark's samples. It may be slow, and is safe on any goroutine.
	IDs func() []sample.ID
}

// Readout says in words what is known of a mark, most important first.
func (p Pick) Readout(c *canvas.Canvas) canvas.Line {
	line := canvas.Line{c.Plain().With(canvas.Bold).Text(p.Title)}
	add := func(style canvas.Style, text string) {
		if text != "" {
			line = append(line, style.Text("  "+text))
		}
	}
	if p.Text != "" {
		add(c.Plain(), p.Text)
		return line
	}
	switch {
	case p.Count > 0 && (p.Label != "" || p.IsCount()):
		add(c.Accent().With(canvas.Bold), p.counted())
		p.N, p.Detail = 0, p.beyondCount()
	case !p.Value.Defined && p.Value.Why == "":
		add(c.Accent().With(canvas.Bold), p.Label)
	case p.Value.Defined:
		if !strings.Contains(p.Title, p.Label) {
			add(c.Accent().With(canvas.Bold), p.Label)
		}
		add(c.Accent().With(canvas.Bold), p.Rounded(p.Value))
		add(c.Muted(), interval(&p.Datum))
		add(c.Plain(), p.Sign)
	default:
		add(c.Warning(), table.Dash+" "+p.Value.Why)
	}
	if p.Warning != "" {
		add(c.Warning(), "! "+p.Warning)
	}
	if p.Unfinished {
		add(c.Warning(), "unfinished")
	}
	if p.N > 0 {
		add(c.Muted(), "n "+strconv.Itoa(p.N))
	}
	add(c.Muted(), p.Detail)
	for i := range line[1:] {
		line[i+1].Text = Unbroken(line[i+1].Text)
	}
	return line
}

var beforeNumber = regexp.MustCompile(`(\b(?:n|p|Holm)|\*|<|\d,) ([<\d.-])`)

// Unbroken keeps a statistic on one line with its name, and an interval whole. It takes two passes, as
// the matches in "* < .05" overlap.
func Unbroken(text string) string {
	const joined = "$1" + canvas.NoBreak + "$2"
	return beforeNumber.ReplaceAllString(beforeNumber.ReplaceAllString(text, joined), joined)
}

// beyondCount is the detail, less the count that it may start with.
func (p Pick) beyondCount() string {
	if rest, ok := strings.CutPrefix(p.Detail, p.CountText()); ok {
		return strings.TrimLeft(rest, " ·,")
	}
	return p.Detail
}

// counted is the reading of a mark that is an image.
func (p Pick) counted() string {
	text := p.Label
	if strings.Contains(p.Title, p.Label) {
		text = ""
	}
	return strings.TrimSpace(text + " in " + p.CountText())
}

// InWords spells a mark's readout out, for someone who has not met its signs.
func (p Pick) InWords() string {
	switch {
	case p.Title == "":
		return ""
	case p.Text != "":
		return "Under the cursor, " + p.Title + ": " + p.Text
	}
	sentences := slices.Concat([]string{"Under the cursor is " + p.Title}, p.valueInWords(), p.doubtsInWords())
	for i, sentence := range sentences {
		sentences[i] = strings.TrimSuffix(sentence, ".") + "."
	}
	return strings.Join(sentences, " ")
}

func (p Pick) valueInWords() (sentences []string) {
	switch {
	case p.Count > 0 && strings.Contains(p.Title, p.Label):
		sentences = append(sentences, "It is "+p.counted())
	case p.Count > 0:
		sentences = append(sentences, "It has "+p.counted())
	case p.Value.Defined:
		sentences = append(sentences, "Its value is "+p.Rounded(p.Value))
	case p.Label != "":
		sentences = append(sentences, "It has "+p.Label)
	}
	if !p.Value.Defined && p.Value.Why != "" {
		sentences = append(sentences, "It has no value: "+p.Value.Why)
	}
	if p.N > 0 && p.Count == 0 {
		sentences = append(sentences, "Samples behind it: "+strconv.Itoa(p.N))
	}
	return sentences
}

func (p Pick) doubtsInWords() (sentences []string) {
	if p.HasInterval() {
		span := p.Rounded(p.Low) + " to " + p.Rounded(p.High)
		sentences = append(sentences, "Allowing for the luck of the draw, it may lie anywhere from "+span)
	}
	if strings.Contains(p.Sign, "*") {
		sentences = append(sentences, "The stars in "+p.Sign+" say that chance alone would rarely give it; more stars, more rarely")
	}
	if p.Sign == figure.NoEvidence {
		sentences = append(sentences, "n.s. means that chance could have given it, not that there is no effect")
	}
	if p.Unfinished {
		sentences = append(sentences, "Samples are still to come, so it will change")
	}
	if p.Warning != "" {
		sentences = append(sentences, "Take care: "+p.Warning)
	}
	if detail := p.beyondCount(); detail != "" {
		sentences = append(sentences, "Also: "+detail)
	}
	return sentences
}
