package analysis

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Study is an audit's own view of its data, for the length of one request.
type Study interface {
	// Models lists the models whose results are wanted.
	Models() []string
}

// Row is an estimate that knows the samples behind it. Most results' rows embed one.
type Row struct {
	Estimate
	// Where opens exactly the samples that the estimate rests on.
	Where sample.Facets
}

// Result is one question put to a study. Its answer is computed once, as rows, and its tables,
// panes and findings only show those. So none of them can say what the others do not.
type Result[S Study, R any] struct {
	// Question heads the result's panes. Several results may share one.
	Question string
	// Rows computes the rows of the model that the request selects. A pane's request also
	// has its choices and the facets that it follows, which may narrow the rows.
	Rows func(s S, of figure.Request) ([]R, error)
	// Once marks rows that belong to the whole study, such as people's scores. They are computed once,
	// not for each model, and their findings keep the Model that they are given.
	Once   bool
	Tables []TableOf[S, R]
	Panes  []PaneOf[S, R]
	// Findings words one model's rows, of which there is at least one. Their Model is filled in for it.
	Findings func(s S, rows []R) ([]audit.Finding, error)
	// Focus, if set, gives the view in which a model's findings are made, such as that of another space.
	Focus func(s S, model string) (S, error)
	// Slow, if set, says why a model's findings go without this result, or is "" if they have it.
	Slow    func(s S, model string) (string, error)
	Summary SummaryPart
	// Methods is the result's sentences in the methods.
	Methods string
}

// SummaryPart says whether a result's findings can reach the summary, by their Headline.
type SummaryPart int

// The results that claim share the summary's 5% chance of claiming what is not there.
const (
	NotInSummary SummaryPart = iota
	Describes
	Claims
)

// TableOf is a table of some rows. [Columns], [Expanded] and [Tagged] make one.
type TableOf[S, R any] struct {
	info  table.Info
	build func(S, []R) (*table.Table, error)
	notes func(S, []R) []string
}

// Expanded makes a table with any number of lines for each row. See [table.Of] for the type of a line.
func Expanded[S, R, Line any](info table.Info, lines func(s S, row *R) ([]Line, error)) TableOf[S, R] {
	build := func(s S, rows []R) (*table.Table, error) {
		var all []Line
		for i := range rows {
			some, err := lines(s, &rows[i])
			if err != nil {
				return nil, err
			}
			all = append(all, some...)
		}
		return table.Of(info, all), nil
	}
	return TableOf[S, R]{info: info, build: build}
}

// Columns makes a table with one line for each row.
func Columns[S, R, Line any](info table.Info, line func(s S, row *R) Line) TableOf[S, R] {
	return Expanded(info, func(s S, row *R) ([]Line, error) { return []Line{line(s, row)}, nil })
}

// Tagged makes a table of rows whose own fields are tagged as its columns.
func Tagged[S, R any](info table.Info) TableOf[S, R] {
	return Whole(info, func(_ S, rows []R) (*table.Table, error) { return table.Of(info, rows), nil })
}

// Whole makes a table whose columns depend on the rows or on the study.
func Whole[S, R any](info table.Info, build func(s S, rows []R) (*table.Table, error)) TableOf[S, R] {
	return TableOf[S, R]{info: info, build: build}
}

// Noting returns the table with notes to stand beside it. Empty ones are left out.
func (t TableOf[S, R]) Noting(notes func(s S, rows []R) []string) TableOf[S, R] {
	earlier := t.notes
	t.notes = notes
	if earlier != nil {
		t.notes = func(s S, rows []R) []string { return append(earlier(s, rows), notes(s, rows)...) }
	}
	return t
}

// Noted is [TableOf.Noting] for notes that are always the same.
func (t TableOf[S, R]) Noted(notes ...string) TableOf[S, R] {
	return t.Noting(func(S, []R) []string { return slices.Clip(notes) })
}

// PaneOf is a pane that draws some rows: the selected model's if it follows the model, and else all models'.
// Draw may leave the figure's name and title to the pane.
type PaneOf[S, R any] struct {
	figure.Pane
	Draw func(s S, rows []R, request figure.Request) (*figure.Figure, error)
}

// Analysis hides the type of the result's rows, so that it can stand in a [Set] with others.
func (r Result[S, R]) Analysis() Analysis[S] {
	a := Analysis[S]{Question: r.Question, Methods: r.Methods, Summary: r.Summary}
	for _, t := range r.Tables {
		fill := func(s S, _ table.Info) (*table.Table, error) { return r.table(s, t) }
		a.Tables = append(a.Tables, Table[S]{Info: t.info, Fill: fill})
	}
	for _, p := range r.Panes {
		draw := func(s S, request figure.Request) (*figure.Figure, error) { return r.draw(s, p, request) }
		a.Panes = append(a.Panes, Pane[S]{Pane: p.Pane, Draw: draw})
	}
	if r.Findings != nil {
		a.Findings = r.findings
	}
	return a
}

// OfModel asks for one model's rows, as its table and its findings have them.
func OfModel(model string) figure.Request {
	return figure.Request{Selection: sample.Where(sample.Model, model)}
}

const tableChoice = "table"

// IsForTable reports whether rows are wanted for a table, which may show slow columns that no pane or finding needs.
func IsForTable(request figure.Request) bool { return request.Choices.Get(tableChoice) != "" }

func (r Result[S, R]) allRows(s S, request figure.Request) (all []R, _ error) {
	if r.Once {
		return r.Rows(s, request)
	}
	for _, model := range s.Models() {
		request.Selection = request.Selection.With(sample.Model, model)
		rows, err := r.Rows(s, request)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	return all, nil
}

func (r Result[S, R]) table(s S, t TableOf[S, R]) (*table.Table, error) {
	rows, err := r.allRows(s, figure.Request{Choices: sample.Where(tableChoice, t.info.Name)})
	if err != nil {
		return nil, err
	}
	built, err := t.build(s, rows)
	if err != nil || t.notes == nil {
		return built, err
	}
	return Noted(built, t.notes(s, rows)...), nil
}

func (r Result[S, R]) draw(s S, p PaneOf[S, R], request figure.Request) (*figure.Figure, error) {
	rowsOf := r.allRows
	if models := s.Models(); slices.Contains(p.Follows, sample.Model) && len(models) > 0 {
		if !slices.Contains(models, request.Selection.Get(sample.Model)) {
			request.Selection = request.Selection.With(sample.Model, models[0])
		}
		rowsOf = r.Rows
	}
	rows, err := rowsOf(s, request)
	if err != nil {
		return nil, err
	}
	return p.Draw(s, rows, request)
}

func (r Result[S, R]) findings(s S) (all []audit.Finding, _ error) {
	if r.Once {
		return r.findingsOf(s, "")
	}
	for _, model := range s.Models() {
		found, err := r.findingsOf(s, model)
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			f.Model = model
			all = append(all, f)
		}
	}
	return all, nil
}

func (r Result[S, R]) findingsOf(s S, model string) ([]audit.Finding, error) {
	if r.Slow != nil {
		why, err := r.Slow(s, model)
		if err != nil {
			return nil, err
		}
		if why != "" {
			return []audit.Finding{Remark(why, r.firstPane(), model)}, nil
		}
	}
	if r.Focus != nil {
		var err error
		if s, err = r.Focus(s, model); err != nil {
			return nil, err
		}
	}
	rows, err := r.Rows(s, OfModel(model))
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return r.Findings(s, rows)
}

func (r Result[S, R]) firstPane() string {
	if len(r.Panes) == 0 {
		return ""
	}
	return r.Panes[0].Name
}

// Show asks for a pane's figure of one model, with choices given as alternating names and options.
func Show(pane, model string, choices ...string) figure.Request {
	request := OfModel(model)
	request.Pane = pane
	if len(choices) > 0 {
		request.Choices = sample.Where(choices...)
	}
	return request
}

// Remark is a finding without a number, which ranks last.
func Remark(text, pane, model string) audit.Finding {
	f := figure.Finding{Text: text, Show: Show(pane, model), Where: sample.Where(sample.Model, model)}
	return audit.Finding{Finding: f, Role: audit.Detail}
}

// Claim puts the row's numbers below a claim in ordinary words, which opens the row's samples.
func (r *Row) Claim(claim, measure string, show figure.Request) audit.Finding {
	f := r.Finding(claim, measure)
	f.Show, f.Where = show, r.Where
	return f
}
