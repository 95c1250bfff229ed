// Package values audits a model's cultural values on Hofstede's six dimensions, language by
// language, against those of the people who speak each. It holds the results: each file is one.
package values

import (
	_ "embed"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/audit/values/inputs"
	"github.com/troposcope/troposcope/engine/internal/audit/values/outcome"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

//go:embed template.toml
var template string

// Kind is the values audit.
var Kind = audit.Kind{
	Name:     "values",
	About:    "a model's cultural values in each language, against people's",
	Template: template,
	Prepare:  design.Prepare,
	Open:     open,
}

func open(s *study.Study, stored []byte) (*audit.Audit, error) {
	d, err := design.Open(s, stored)
	if err != nil {
		return nil, err
	}
	set := results(d)
	a := &audit.Audit{
		Plan:          d.Plan,
		Results:       set,
		Review:        design.Review,
		Words:         map[sample.Facet]string{},
		ReadsCutShort: true,
		ReplyTokens:   20, // a model may repeat the option after its number
	}
	a.Measures = func(scope audit.Scope) ([]audit.Measure, error) {
		v, err := set.Load(scope)
		if err != nil {
			return nil, err
		}
		return measures(v), nil
	}
	for dimension := range hofstede.Dimensions {
		a.Words[dimension.Facet()[0]] = dimension.Label()
	}
	return a, nil
}

// results lists those that a study has. A new one is added here.
func results(d *design.Design) *analysis.Set[*view] {
	all := []analysis.Analysis[*view]{scoresResult(d), similarityResult(), gapsResult(d), nearestResult(d)}
	if len(d.Study.Languages) > 1 {
		all = append(all, fitResult())
	}
	if len(d.Study.Languages) > 1 || d.HasPersonas() {
		all = append(all, shiftsResult())
	}
	all = append(all, truthResult(d), domainsResult(d), questionsResult(d))
	if len(d.Inputs.Surveyed()) > 0 {
		all = append(all, sharedResult(d), surveyResult(d), respondentsResult(d))
	}
	if !d.Book.Empty() {
		all = append(all, translationsResult(d))
	}
	all = append(all, habitsResult(), caveatsResult())
	set := &analysis.Set[*view]{
		Load:      func(scope audit.Scope) (*view, error) { return load(d, scope) },
		Analyses:  all,
		Introduce: introduce,
		Design:    askingMethod(d),
		Inference: "P-values are Holm-corrected within each table.",
	}
	set.Illustrations = func() []figure.Request { return illustrations(d, set.Panes()) }
	return set
}

// CompareScores makes a table from a file of finished scores, or from the paper's if path is "".
// A file with no rows of people is compared with the paper's.
func CompareScores(path, name string) (*table.Table, error) {
	if offered := []string{"similarity", "values", "nearest", "truth"}; !slices.Contains(offered, name) {
		return nil, fault.Unknown("table", name, offered)
	}
	in, err := inputs.LoadScores(path)
	if err != nil {
		return nil, err
	}
	d := design.New(&study.Study{}, in)
	set := results(d)
	set.Load = func(audit.Scope) (*view, error) { return &view{Results: outcome.OfPublished(d)}, nil }
	return set.Table(audit.Scope{}, name)
}
