package lessons

import (
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
)

// Unread says in one line where only images have been compared. Its rows are the models that have no lessons.
func Unread() cells.Analysis {
	return analysis.Result[*cells.View, string]{
		Rows: withoutLessons, Once: true, Findings: unreadFindings, Summary: analysis.Describes,
	}.Analysis()
}

func withoutLessons(v *cells.View, _ figure.Request) (models []string, _ error) {
	if len(v.Cultures) < 2 {
		return nil, nil
	}
	for _, model := range v.Models() {
		var total progress
		if slice := (design.Slice{Model: model}); isBegun(v, slice) {
			var err error
			if total, err = progressOver(v, slice, v.Cultures...); err != nil {
				return nil, err
			}
		}
		if total.read()+total.doubtful == 0 {
			models = append(models, model)
		}
	}
	return models, nil
}

func unreadFindings(v *cells.View, models []string) ([]audit.Finding, error) {
	f := audit.Finding{Role: audit.Detail, Headline: audit.Warning}
	f.Text, f.Show = OnlyImages, analysis.Show(Pane, models[0])
	if v.Study.Judges(study.JudgeLessons) {
		f.Text = "Only the images have been compared so far: the judge has not chosen any lesson."
	}
	if len(models) < len(v.Models()) {
		var names []string
		for _, model := range models {
			names = append(names, v.ShortName(model))
		}
		f.Text = "For " + prose.List(names) + ", only the images have been compared, and not their lessons."
		f.Headline = audit.NoHeadline
	}
	return []audit.Finding{f}, nil
}
