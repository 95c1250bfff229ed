// Package report writes tables, figures and whole reports in forms fit to publish.
// Text from users and models stays text in every one of them.
package report

import (
	"time"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// Format is a kind of file.
type Format string

// SVG and PNG are for figures, LaTeX is for anything, and the others are for tables and reports.
const (
	Markdown Format = "md"
	CSV      Format = "csv"
	JSON     Format = "json"
	LaTeX    Format = "latex"
	HTML     Format = "html"
	SVG      Format = "svg"
	PNG      Format = "png"
)

// Document is everything that a report says.
type Document struct {
	// Title and Byline head a document that is not one study's report, which takes them from its Provenance.
	Title, Byline string
	Provenance    Provenance
	// Intro says what a study asks, which is its report's title.
	Intro   figure.Intro
	Summary []figure.Finding
	// Short, if set, stands in place of the findings, figures and tables.
	Short    *Short
	Findings []figure.Finding
	Figures  []*figure.Figure
	// Leading counts the figures that stand before the findings.
	Leading int
	// FigureOfFinding gives, by their places in the lists above, the figure that bears a finding out.
	FigureOfFinding map[int]int
	Tables          []*table.Table
	// Samples are what a reader of the HTML page can click through to. They may be fewer than
	// the study has; Provenance counts them all.
	Samples []sample.Sample
}

// Provenance says where the numbers came from.
type Provenance struct {
	Study, Kind string
	// Version is Troposcope's.
	Version string
	// First and Last are the times of the oldest and newest reply.
	First, Last time.Time
	Models      []Model
	Embedders   []string
	Seed        uint64
	// Prompts are the study's prompts, or the first of them; PromptCount counts them all.
	Prompts     []string
	PromptCount int
	Methods     string
	// Imports is the log of the files that replies came from: what was read, joined and skipped.
	Imports []string
	// Notes are caveats about the whole study.
	Notes []string
}

// Model is what one model contributed to a study.
type Model struct {
	Name string
	// Served lists the versions that its server reported.
	Served []string
	// Settings are those of its first prompt.
	Settings provider.Settings
	Tally    sample.Tally
	Usage    provider.Usage
	// Judge is set for a model that read the samples. Its replies are no samples themselves.
	Judge bool
}

// modelNames lists the models that wrote the samples.
func (p Provenance) modelNames() (names []string) {
	for _, m := range p.Models {
		if !m.Judge {
			names = append(names, m.Name)
		}
	}
	return names
}

// shortNames are the shortest that tell those models apart.
func (p Provenance) shortNames() (names []string) {
	all := p.modelNames()
	for _, model := range all {
		names = append(names, study.ShortestName(model, all))
	}
	return names
}

// Samples counts the study's samples, of all its models.
func (p Provenance) Samples() (total sample.Tally) {
	for _, m := range p.Models {
		if !m.Judge {
			total.Add(m.Tally)
		}
	}
	return total
}
