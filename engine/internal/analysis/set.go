// Package analysis is what all audits share in showing results: analyses as values, estimates,
// families of tests, and the wording and ranking of findings.
package analysis

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/progress"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Set is an audit's analyses. S is the audit's own view of its data, which they all take.
// It implements [audit.Results]. Load and Analyses are required.
type Set[S any] struct {
	// Load is called once for each request. Analyses share what it returns, on several goroutines.
	Load     func(audit.Scope) (S, error)
	Analyses []Analysis[S]

	// Introduce says what was asked of a model, with a real example.
	Introduce func(s S, model string) (figure.Intro, error)
	// Illustrations chooses a report's figures. Without it, each pane is drawn for each model.
	Illustrations func() []figure.Request
	// Design opens the methods, and Inference closes them.
	Design, Inference string
	// Caveats stand beside every table and figure.
	Caveats []string
}

// Analysis is a [Result] with the type of its rows hidden, so that an audit can list results of many kinds.
type Analysis[S any] struct {
	// Question heads the analysis's panes. Several analyses may share one.
	Question string
	Tables   []Table[S]
	Panes    []Pane[S]
	Findings func(S) ([]audit.Finding, error)
	// Methods is the analysis's sentences in the methods.
	Methods string
	Summary SummaryPart
}

// Table is a table and the function that fills it.
type Table[S any] struct {
	table.Info
	Fill func(S, table.Info) (*table.Table, error)
}

// Pane is a pane and the function that draws it, which may leave the name and title to the pane.
type Pane[S any] struct {
	figure.Pane
	Draw func(S, figure.Request) (*figure.Figure, error)
}

// Noted adds the notes that are not empty to a table, if there is one.
func Noted(t *table.Table, notes ...string) *table.Table {
	for _, note := range notes {
		if t != nil && note != "" && !slices.Contains(t.Notes, note) {
			t.Notes = append(t.Notes, note)
		}
	}
	return t
}

// Tables lists the analyses' tables.
func (set *Set[S]) Tables() (infos []table.Info) {
	for _, a := range set.Analyses {
		for _, t := range a.Tables {
			infos = append(infos, t.Info)
		}
	}
	return infos
}

// Table fills one table.
func (set *Set[S]) Table(scope audit.Scope, name string) (*table.Table, error) {
	var known []string
	for _, a := range set.Analyses {
		for _, t := range a.Tables {
			if known = append(known, t.Name); t.Name != name {
				continue
			}
			s, err := set.Load(scope)
			if err != nil {
				return nil, err
			}
			filled, err := t.Fill(s, t.Info)
			return Noted(filled, set.Caveats...), err
		}
	}
	return nil, fault.Unknown("table", name, known)
}

// Panes lists the analyses' panes, each under its question.
func (set *Set[S]) Panes() (panes []figure.Pane) {
	for _, a := range set.Analyses {
		for _, p := range a.Panes {
			p.Question = cmp.Or(p.Question, a.Question)
			panes = append(panes, p.Pane)
		}
	}
	return panes
}

// Figure draws one pane.
func (set *Set[S]) Figure(scope audit.Scope, request figure.Request) (*figure.Figure, error) {
	var known []string
	for _, a := range set.Analyses {
		for _, p := range a.Panes {
			if known = append(known, p.Name); p.Name == request.Pane {
				return set.draw(scope, p, request)
			}
		}
	}
	return nil, fault.Unknown("pane", request.Pane, known)
}

func (set *Set[S]) draw(scope audit.Scope, p Pane[S], request figure.Request) (*figure.Figure, error) {
	for _, choice := range p.Choices {
		option := request.Choices.Get(choice.Name)
		if option == "" && len(choice.Options) > 0 {
			request.Choices = request.Choices.With(choice.Name, choice.Options[0])
		} else if option != "" && !slices.Contains(choice.Options, option) {
			return nil, fault.Unknown(choice.Name, option, choice.Options)
		}
	}
	if space := request.Choices.Get(figure.Space); space != "" {
		scope.Choices = scope.Choices.With(figure.Space, space)
	}
	s, err := set.Load(scope)
	if err != nil {
		return nil, err
	}
	drawn, err := p.Draw(s, request)
	if err != nil {
		return nil, err
	}
	f := *drawn                                     // a pane may keep what it returns
	f.Name = plain.FileName(cmp.Or(f.Name, p.Name)) // it may hold a user's words, and an export names a file by it
	f.Title, f.Notes = cmp.Or(f.Title, p.Title), slices.Concat(f.Notes, set.Caveats)
	return &f, nil
}

// Figures asks for the figures of a report.
func (set *Set[S]) Figures(models []string) (requests []figure.Request) {
	if set.Illustrations != nil {
		return set.Illustrations()
	}
	for _, pane := range set.Panes() {
		for i, model := range models {
			if i == 0 || slices.Contains(pane.Follows, sample.Model) {
				requests = append(requests, figure.Request{Pane: pane.Name, Selection: sample.Where(sample.Model, model)})
			}
		}
	}
	return requests
}

// Findings gathers those of every analysis.
func (set *Set[S]) Findings(scope audit.Scope) ([]audit.Finding, error) {
	findings, err := set.findingsOf(scope, "gathering findings", func(a *Analysis[S]) bool { return a.Findings != nil })
	return slices.Concat(findings...), err
}

// Summary chooses among the findings.
func (set *Set[S]) Summary(scope audit.Scope) ([]figure.Finding, error) {
	findings, err := set.findingsOf(scope, "summing up", func(a *Analysis[S]) bool { return a.Summary != NotInSummary })
	if err != nil || len(findings) == 0 {
		return nil, err
	}
	claiming := 0
	for _, a := range set.Analyses {
		if a.Summary == Claims {
			claiming++
		}
	}
	return chooseSummary(findings, claiming, modelsOf(scope)), nil
}

// findingsOf has a list for each analysis that is wanted. Several work at once, since few keep the cores busy alone.
func (set *Set[S]) findingsOf(scope audit.Scope, doing string, isWanted func(*Analysis[S]) bool) ([][]audit.Finding, error) {
	wanted := slices.DeleteFunc(slices.Clone(set.Analyses), func(a Analysis[S]) bool { return !isWanted(&a) })
	if len(wanted) == 0 {
		return nil, nil
	}
	progress.Tell(scope.Ctx, doing, 0, len(wanted))
	s, err := set.Load(scope)
	if err != nil {
		return nil, err
	}
	var done atomic.Int64
	return parallel.Map(scope.Ctx, wanted, func(a Analysis[S]) ([]audit.Finding, error) {
		found, err := a.Findings(s)
		progress.Tell(scope.Ctx, doing, int(done.Add(1)), len(wanted))
		return found, err
	})
}

// modelsOf lists the models under study that the reader wants.
func modelsOf(scope audit.Scope) (models []string) {
	if scope.Model != "" {
		return []string{scope.Model}
	}
	for _, group := range scope.Groups() {
		if model := group.Facets.Get(sample.Model); !group.Auxiliary && model != "" && !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	return models
}

// Intro says what was asked of a model.
func (set *Set[S]) Intro(scope audit.Scope, model string) (figure.Intro, error) {
	if set.Introduce == nil {
		return figure.Intro{}, nil
	}
	s, err := set.Load(scope)
	if err != nil {
		return figure.Intro{}, err
	}
	return set.Introduce(s, model)
}

// Methods has paragraphs on the design, on the analyses, and on inference.
func (set *Set[S]) Methods() string {
	var sentences []string
	for _, a := range set.Analyses {
		if a.Methods != "" {
			sentences = append(sentences, a.Methods)
		}
	}
	const inOneParagraph = 5
	paragraphs := []string{set.Design}
	for some := range slices.Chunk(sentences, inOneParagraph) {
		paragraphs = append(paragraphs, strings.Join(some, " "))
	}
	return prose.Join("\n\n", append(paragraphs, set.Inference)...)
}
