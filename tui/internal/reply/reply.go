// Package reply puts samples into words and lines, the same on every screen.
package reply

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/talk"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// Place names a sample or a filter by its facets, less the model and any that are known already.
func Place(of *shown.Study, facets, known sample.Facets) string {
	var parts []string
	for i, facet := range facets {
		switch {
		case facet.Name == sample.Model || facet.Value == "" || slices.Equal(known.Only(facet.Name), facets[i:i+1]):
		case facet.Name == sample.People && slices.Contains(facets, sample.Facet{Name: sample.People}): // with the models' samples
		case len(parts) > 0 && facets[i-1].Name == facet.Name:
			parts[len(parts)-1] += ", " + of.Live.InWords(facet)
		case strings.Trim(facet.Value, "0123456789") == "":
			parts = append(parts, facet.Name+" "+facet.Value)
		default:
			parts = append(parts, of.Live.InWords(facet))
		}
	}
	return strings.Join(parts, " × ")
}

// Count says how many replies a search found.
func Count(hits views.Hits) string {
	if hits.More {
		return "over " + plain.Count(hits.Samples, "reply")
	}
	return plain.Count(hits.Samples, "reply")
}

// Margin is the mark beside a sample in a list.
func Margin(c *canvas.Canvas, s *sample.Sample) canvas.Span {
	if !s.Counts() {
		return c.Warning().Text("✗")
	}
	return c.Muted().Text("·")
}

// Summary is a hit in a list: how often it came, why it does not count, and its text.
func Summary(c *canvas.Canvas, hit *views.Hit, words Words, width int) (line canvas.Line) {
	if len(hit.Folded) > 0 {
		line = append(line, c.Accent().With(canvas.Bold).Text("×"+plain.Integer(len(hit.Folded)+1)+" "))
	}
	style := c.Plain()
	if !hit.Counts() {
		line, style = append(line, c.Warning().Text(Standing(&hit.Sample)+" ")), c.Muted()
	}
	return append(line, words.Excerpt(c, &hit.Sample, style, width)...)
}

// Answer is a hit in full: its subject, if it has one, and then its summary in at most limit lines.
func Answer(c *canvas.Canvas, hit *views.Hit, words Words, width, limit int) []canvas.Line {
	return append(c.Wrap(width, 2, c.Muted().Text(hit.Subject)), c.Wrap(width, limit, Summary(c, hit, words, width*limit)...)...)
}

// Standing is a sample's status, or "excluded".
func Standing(s *sample.Sample) string {
	if s.Excluded && s.Status == sample.OK {
		return "excluded"
	}
	return string(s.Status)
}

// Gist is the start of a sample's text, on one line.
func Gist(s *sample.Sample) string {
	const longest = 2000
	text := cmp.Or(s.Text, s.Reply.Text, s.Failure, "(no text)")
	text, _ = sample.Unformatted(strings.ToValidUTF8(text[:min(len(text), longest)], ""), nil)
	return strings.Join(strings.Fields(text), " ")
}

// Quoted puts any text in quotation marks.
func Quoted(text string) string {
	if text == "" {
		return ""
	}
	return "“" + text + "”"
}

// Verdict is a solid dot for a claim that a test supports, and a hollow one for any other.
func Verdict(c *canvas.Canvas, supported bool) canvas.Span {
	if supported {
		return c.Good().Text("●")
	}
	return c.Muted().Text("○")
}

// ServedAs leaves out of a served version what the model's name has said, and shortens a commit's hash.
func ServedAs(model, served string) string {
	const hashShown = 12
	name, commit, pinned := strings.Cut(served, "@")
	if cut := strings.IndexByte(commit, ':'); cut >= 0 { // as in @commit:int8
		name += commit[cut:]
	}
	switch {
	case !strings.HasSuffix(model, name):
		return served
	case pinned:
		return "@" + commit[:min(len(commit), hashShown)]
	}
	return ""
}

// Marked is a sample's text on one line, with its images picked out. Of a long text it is the part around that image.
func Marked(c *canvas.Canvas, s *sample.Sample, image string) canvas.Line {
	const paragraph = 400
	if len(s.Text) <= paragraph {
		image = ""
	}
	return Words{Image: image}.Excerpt(c, s, c.Plain(), paragraph/2)
}

// Actions copy a sample, add it to a talk, or go from its image to everywhere that it is used.
func Actions(of *shown.Study, s *sample.Sample, everywhere string) []ui.Action {
	return []ui.Action{
		ui.Bind(everywhere, "show everywhere that this image is used", func() {
			of.Lens = shown.Lens{Image: s.Images()[0].Value}
			of.UI.Post(ui.Press("1"))
		}).Hinted("everywhere").When(len(s.Images()) > 0),
		ui.Bind("Y y", "copy the reply", func() { of.UI.Copy("the reply", plain.Text(cmp.Or(s.Text, s.Reply.Text, s.Failure))) }).Hinted("copy"),
		ui.Bind("*", "add this reply to your talk", func() { of.UI.Post(talk.Slide{Title: Place(of, s.Facets, nil), Reply: s.ID}) }),
	}
}
