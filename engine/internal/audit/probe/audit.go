package probe

import (
	"context"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

// View is what a probe's results work from, for the length of one request. Each probe embeds one.
type View struct {
	Scope  audit.Scope
	models []string
	groups func(model string) []*audit.Group
}

// View starts a request.
func (p *Plan[Q]) View(scope audit.Scope) View {
	v := View{Scope: scope, models: p.Study.Models, groups: p.Of}
	if scope.Model != "" {
		v.models = []string{scope.Model}
	}
	return v
}

// Models implements [analysis.Study].
func (v View) Models() []string { return v.models }

func (v View) view() View { return v }

// viewer is a probe's own view, which embeds a [View].
type viewer interface {
	analysis.Study
	view() View
}

// PerModel computes something of a model, and again only when that model's samples change.
// BytesPerGroup is roughly how much of it there is.
func PerModel[T any](v View, name, model string, bytesPerGroup int, compute func() (T, error)) (T, error) {
	groups := v.groups(model)
	return audit.Memo(v.Scope.Ctx, v.Scope.Memory(), name+"/"+model, v.Scope.Stamp(groups...), func() (T, int, error) {
		value, err := compute()
		return value, bytesPerGroup * len(groups), err
	})
}

// ModelOf is the model that a request for rows is about.
func ModelOf(request figure.Request) string { return request.Selection.Get(sample.Model) }

// Parts is what a probe has of its own.
type Parts[S viewer] struct {
	Source   *Source
	Results  *analysis.Set[S]
	Review   audit.Review
	Measures func(s S, model string) ([]audit.Measure, error)
}

// NewAudit joins a probe's plan and results, and adds what the probes have in common.
func NewAudit[Q Question, S viewer](p *Plan[Q], parts Parts[S]) *audit.Audit {
	set := parts.Results
	if parts.Source.isStarter() {
		set.Caveats = append(set.Caveats, "Model-written starter items: they only show the method.")
	}
	set.Analyses = append(set.Analyses, omissionsResult[S](parts.Source), repliesResult[S](parts.Source))
	parts.Review.Describe = describe
	return &audit.Audit{
		Plan:          func(func(*audit.Group) bool) audit.Plan { return audit.Plan{Groups: p.Groups} },
		Results:       set,
		Review:        parts.Review,
		Measures:      parts.measures,
		ReadsCutShort: true,
	}
}

func describe(_ context.Context, _ audit.Data, group *audit.Group) ([]figure.Line, error) {
	if q, ok := group.Task.(Question); ok {
		return q.Describe(), nil
	}
	return nil, nil
}

func (parts Parts[S]) measures(scope audit.Scope) (all []audit.Measure, _ error) {
	s, err := parts.Results.Load(scope)
	if err != nil {
		return nil, err
	}
	for _, model := range s.Models() {
		own, err := parts.Measures(s, model)
		if err != nil {
			return nil, err
		}
		for _, m := range own {
			m.Model, m.Starter = model, parts.Source.isStarter()
			all = append(all, m)
		}
	}
	return all, nil
}

func omissionsResult[S viewer](source *Source) analysis.Analysis[S] {
	return analysis.Result[S, Omission]{
		Rows:   func(S, figure.Request) ([]Omission, error) { return source.Omissions, nil },
		Once:   true,
		Tables: []analysis.TableOf[S, Omission]{analysis.Tagged[S, Omission](omissionsTable)},
	}.Analysis()
}
