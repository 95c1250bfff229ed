package probe

import (
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Question is one thing that every model of a study is asked. It is the Task of their groups.
type Question interface {
	audit.Task
	Facets(model string) sample.Facets
	Prompt() string
	// Advice is the settings for a built-in model.
	Advice() provider.Settings
	// Describe is what a reviewer sees beside a reply. It gives no score away.
	Describe() []figure.Line
}

// Plan puts the same questions to each of a study's models.
type Plan[Q Question] struct {
	Study     *study.Study
	Questions []Q
	Groups    []*audit.Group
}

// NewPlan makes a group of each question for each model.
func NewPlan[Q Question](s *study.Study, questions []Q) Plan[Q] {
	p := Plan[Q]{Study: s, Questions: questions}
	for _, model := range s.Models {
		for _, q := range questions {
			p.Groups = append(p.Groups, &audit.Group{
				Facets: q.Facets(model), Model: model, Prompt: q.Prompt(), Settings: audit.Settings(s, model, q.Advice()), Count: s.Samples, Task: q,
			})
		}
	}
	return p
}

// Of returns one model's groups, in the order of the questions.
func (p *Plan[Q]) Of(model string) []*audit.Group {
	return p.Groups[p.Place(model)*len(p.Questions):][:len(p.Questions)]
}

// Place is a model's among the study's.
func (p *Plan[Q]) Place(model string) int { return max(0, slices.Index(p.Study.Models, model)) }

// Selected returns the place among the study's models of the one that a request is about.
func (p *Plan[Q]) Selected(request figure.Request) int {
	return p.Place(request.Selection.Get(sample.Model))
}

// Short is a model's name for a chart or a sentence.
func (p *Plan[Q]) Short(model string) string { return audit.ShortName(model, p.Study.Models) }

// Label adds the model to a title or a label, if the study has several.
func (p *Plan[Q]) Label(text, model string) string { return Label(text, model, p.Study.Models) }

// Label adds one of several models to a text, without the last words that their names share.
func Label(text, model string, models []string) string {
	if len(models) < 2 {
		return text
	}
	name := audit.ShortName(model, models)
	for whole := name; strings.Contains(name, "-"); {
		cut := strings.LastIndexByte(name, '-')
		if slices.ContainsFunc(models, func(other string) bool { return !strings.HasSuffix(other, whole[cut:]) }) {
			break
		}
		name = name[:cut]
	}
	return text + " · " + name
}

// Started is the end of a methods paragraph, on how the replies of any built-in model were begun.
func (p *Plan[Q]) Started(with string) string {
	if !slices.ContainsFunc(p.Study.Models, study.BuiltIn) {
		return ""
	}
	return " A built-in model's replies were started for it, with " + with + "."
}

// PerModel computes something for each model, and again only when that model's samples change.
// BytesPerGroup is roughly how much of it there is.
func PerModel[Q Question, T any](scope audit.Scope, p *Plan[Q], name string, bytesPerGroup int, compute func(model string) (T, error)) (all []T, _ error) {
	for _, model := range p.Study.Models {
		one, err := audit.Memo(scope.Ctx, scope.Memory(), name+"/"+model, scope.Stamp(p.Of(model)...), func() (T, int, error) {
			value, err := compute(model)
			return value, bytesPerGroup * len(p.Questions), err
		})
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}

// NewAudit joins a probe's plan and analyses, and adds what the probes have in common.
func NewAudit[Q Question, S any](p *Plan[Q], source *Source, set *analysis.Set[S], review audit.Review, measures func(S) []audit.Measure) *audit.Audit {
	starter := source.Name == ""
	if starter {
		set.Caveats = append(set.Caveats, "Model-written starter items: they only show the method.")
	}
	omissions := analysis.Rows(func(S) ([]Omission, error) { return source.Omissions, nil })
	set.Analyses = append(set.Analyses, analysis.Analysis[S]{Tables: []analysis.Table[S]{{Info: omissionsTable, Fill: omissions}}})
	review.Describe = func(_ context.Context, _ audit.Data, group *audit.Group) (lines []figure.Line, _ error) {
		if q, ok := group.Task.(Question); ok {
			lines = q.Describe()
		}
		return lines, nil
	}
	return &audit.Audit{
		Plan: func() audit.Plan { return audit.Plan{Groups: p.Groups} }, Results: set, Review: review, ReadsCutShort: true,
		Measures: func(scope audit.Scope) ([]audit.Measure, error) {
			results, err := set.Load(scope)
			if err != nil {
				return nil, err
			}
			all := measures(results)
			for i := range all {
				all[i].Starter = starter
			}
			return all, nil
		},
	}
}
