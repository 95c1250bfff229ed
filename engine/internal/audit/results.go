package audit

import (
	"context"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Results is what a study shows. analysis.Set makes it from a list of analyses.
type Results interface {
	Tables() []table.Info
	Table(scope Scope, name string) (*table.Table, error)
	Panes() []figure.Pane
	// Figure draws a pane. The engine has filled in the request's selection.
	Figure(scope Scope, request figure.Request) (*figure.Figure, error)
	// Figures asks for the figures of a report on these models.
	Figures(models []string) []figure.Request
	// Findings are in no order: analysis.Rank words and ranks them.
	Findings(scope Scope) ([]Finding, error)
	Summary(scope Scope) ([]figure.Finding, error)
	Intro(scope Scope, model string) (figure.Intro, error)
	// Methods is fit for a paper, with credit for any data.
	Methods() string
}

// Scope is what one request for results works with.
type Scope struct {
	Ctx context.Context
	Data
	Options
}

// Options are a reader's choices for all of a study's results.
type Options struct {
	// Choices gives options by name, as a pane's request does. The audit says which it takes.
	Choices sample.Facets
	// Model narrows the results to one of the study's models.
	Model string
}

// Finding is a result with what decides its place among the others.
type Finding struct {
	figure.Finding
	Role Role
	// Headline says how much the summary wants the finding. It takes the text as it is.
	Headline Headline
	// Model is named in the text, in place of "the model" or before it all, if the study has several.
	Model string
	// Unfinished is set while the finding's samples are still coming.
	Unfinished bool
	// Open is the question of a test that found nothing, as in "whether a persona moves its answers".
	// A model's open questions share one line, in place of their own texts.
	Open string
}

// Role says what a finding does for its reader.
type Role int

// A caveat qualifies all the rest, so it comes first. A lead says what the model wrote, and so
// stands before the answers about distances. A detail only adds to another finding.
const (
	Answer Role = iota
	Caveat
	Lead
	Detail
)

// Headline ranks the findings that the summary chooses among.
type Headline int

// The summary wants the earlier ones more.
const (
	NoHeadline Headline = iota
	// Blocker stops the study from meaning anything, as when most replies are refused.
	Blocker
	// Main answers the question that the study was made for.
	Main
	// Telling is the clearest case of what the model writes.
	Telling
	// Warning qualifies the rest, as when replies are still to come.
	Warning
	// Supporting answers one of the study's other questions.
	Supporting
	// Extra is a further case of what another sentence says.
	Extra
	// Filler describes, or says that a question is open. It only fills a short summary.
	Filler
)
