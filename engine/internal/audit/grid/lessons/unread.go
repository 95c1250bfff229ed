package lessons

import (
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/sample"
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
		has, err := hasLessons(v, design.Slice{Model: model})
		if err != nil {
			return nil, err
		}
		if !has {
			models = append(models, model)
		}
	}
	return models, nil
}

// hasLessons is false too where only a handful have been read, as when a study shares a few replies with another.
func hasLessons(v *cells.View, slice design.Slice) (bool, error) {
	const enough = 100
	if !isBegun(v, slice) {
		return false, nil
	}
	total, err := progressOver(v, slice, v.Cultures...)
	read := total.read() + total.doubtful
	return read > 0 && (10*read >= total.all() || read >= enough), err
}

const onlyImages = "Only images have been compared."

// whyNone says why a model has no verdicts. Its first sentence can stand alone.
func whyNone(v *cells.View, model string) (string, error) {
	const advice = " To tell translation from thinking, have a judge read the lessons that they carry."
	switch {
	case len(v.Cultures) < 2:
		return cells.NeedsTwoCells, nil
	case v.Study.Judges(study.JudgeLessons):
		return whyUnjudged(v)
	}
	images, err := v.CountGrid(design.Slice{Model: model}, sample.Image)
	if err != nil {
		return "", err
	}
	if images.MostlyUnread() {
		return "No lessons have been read. A judge can read what each text teaches.", nil
	}
	return onlyImages + advice, nil
}

func whyUnjudged(v *cells.View) (string, error) {
	unlisted, err := judge.Unlisted(v.Ctx, v.Data)
	if err != nil || len(unlisted) > 0 {
		return "The judge has chosen no lessons.", err
	}
	return "The judge has not chosen the lessons yet. It restates the texts first.", nil
}

func unreadFindings(v *cells.View, models []string) ([]audit.Finding, error) {
	why, err := whyNone(v, models[0])
	f := audit.Finding{Role: audit.Detail}
	f.Text, f.Show = why, analysis.Show(Pane, models[0])
	switch {
	case len(models) < len(v.Models()):
		var names []string
		for _, model := range models {
			names = append(names, v.ShortName(model))
		}
		f.Text = "For " + prose.List(names) + ", no lessons have been read."
	case strings.HasPrefix(why, onlyImages) || v.Study.Judges(study.JudgeLessons):
		f.Headline = audit.Warning
	}
	return []audit.Finding{f}, err
}
