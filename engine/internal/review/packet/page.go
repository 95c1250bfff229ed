package packet

import (
	_ "embed" // the page
	"io"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/review/page"
)

var (
	//go:embed labels.html
	templates string
	//go:embed labels.js
	script string
)

// pageData is a packet as its page shows it, in the reviewer's words.
type pageData struct {
	Reviewer  string
	Metaphors bool
	Cultures  string
	Items     []pageItem
	Rubrics   []pageRubric
}

type pageItem struct {
	Code, Heading, Text string
	Rubric              int
	Background          []figure.Line
}

type pageRubric struct {
	Question string
	Labels   []pageLabel
}

// pageLabel is stored as Label, and shown as Name.
type pageLabel struct{ Label, Name, Meaning string }

// WritePage writes one HTML file that needs no network.
func (p *Packet) WritePage(w io.Writer) error {
	data := pageData{Reviewer: p.Reviewer, Metaphors: p.Metaphors, Cultures: p.cultures()}
	var identity strings.Builder
	for _, item := range p.Items {
		identity.WriteString(item.Code)
		data.Items = append(data.Items, pageItem{item.Code, p.heading(item), item.Text, item.Rubric, item.Background})
	}
	for _, rubric := range p.Rubrics {
		shown := pageRubric{Question: p.Words.For(rubric.Question)}
		for _, d := range rubric.Labels {
			shown.Labels = append(shown.Labels, pageLabel{d.Label, p.Words.For(d.Label), p.Words.For(d.Meaning)})
		}
		data.Rubrics = append(data.Rubrics, shown)
	}
	file := page.Page{
		Title: "Texts to label", Templates: templates, Script: script, Data: data, Identity: identity.String(), Words: p.Words,
	}
	return file.Write(w)
}
