package probe

import (
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Fixed is a plan that never changes, with each model's groups together.
type Fixed struct {
	Study  *study.Study
	Groups []*audit.Group
}

// Plan lists the groups.
func (p *Fixed) Plan() audit.Plan { return audit.Plan{Groups: p.Groups} }

// Of returns one model's groups.
func (p *Fixed) Of(model string) []*audit.Group {
	each := len(p.Groups) / len(p.Study.Models)
	place := max(0, slices.Index(p.Study.Models, model))
	return p.Groups[place*each : (place+1)*each]
}

// Short is a model's name for a chart or a sentence.
func (p *Fixed) Short(model string) string { return audit.ShortName(model, p.Study.Models) }

// Titled is a pane's title, with the model if the study has several.
func (p *Fixed) Titled(pane figure.Pane, model string, more ...string) string {
	parts := append([]string{pane.Title}, more...)
	if len(p.Study.Models) > 1 {
		parts = append(parts, p.Short(model))
	}
	return strings.Join(parts, " · ")
}

// Started is the end of a methods paragraph, on how the replies of any built-in model were begun.
func (p *Fixed) Started(with string) string {
	if !slices.ContainsFunc(p.Study.Models, study.BuiltIn) {
		return ""
	}
	return " A built-in model's replies were started for it, with " + with + "."
}

// Selected returns the place among the study's models of the one that a request is about.
func (p *Fixed) Selected(request figure.Request) int {
	return max(0, slices.Index(p.Study.Models, request.Selection.Get(sample.Model)))
}

// PerModel computes something for each model, and again only when that model's samples change.
// BytesPerGroup is roughly how much of it there is.
func PerModel[T any](ctx context.Context, p *Fixed, data audit.Data, name string, bytesPerGroup int, compute func(model string) (T, error)) ([]T, error) {
	all := make([]T, len(p.Study.Models))
	for i, model := range p.Study.Models {
		groups := p.Of(model)
		var err error
		all[i], err = audit.Memo(ctx, data.Memory(), name+"/"+model, data.Stamp(groups...), func() (T, int, error) {
			value, err := compute(model)
			return value, bytesPerGroup * len(groups), err
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}
