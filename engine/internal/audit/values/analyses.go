package values

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

type (
	valuesAnalysis = analysis.Analysis[*results]
	valuesTable    = analysis.Table[*results]
	valuesPane     = analysis.Pane[*results]
)

// The panes that others open, or that findings point to.
const (
	scoresPane       = "scores"
	spiderPane       = "spider"
	similarityPane   = "similarity"
	differencesPane  = "differences"
	dimensionsPane   = "dimensions"
	coinPane         = "coin"
	nearestPane      = "nearest"
	shiftsPane       = "shifts"
	domainsPane      = "domains"
	questionsPane    = "questions"
	inDomainPane     = "domain-questions"
	peoplePane       = "people"
	surveyPane       = "survey"
	sharedPane       = "shared"
	respondentsPane  = "respondents"
	translationsPane = "translations"
)

func analyses(d *design) *analysis.Set[*results] {
	set := &analysis.Set[*results]{
		Load:      func(scope audit.Scope) (*results, error) { return loadResults(d, scope) },
		Summarize: summarize, Introduce: introduce,
		Analyses: slices.Concat(
			[]valuesAnalysis{scoresAnalysis(d), similarityAnalysis(), gapsAnalysis(d), nearestAnalysis(d)},
			when(len(d.study.Languages) > 1, valuesAnalysis{Findings: findFits, Methods: "Whether a model follows the language is the slope of its scores on people's across languages, " +
				"within dimensions, with a t test clustered by question."}),
			when(len(d.study.Languages) > 1 || d.hasPersonas(), shiftsAnalysis()),
			[]valuesAnalysis{peopleAnalysis(d), questionsAnalysis(d)},
			when(len(d.inputs.surveyed()) > 0, sharedAnalysis(d), surveyAnalysis(d)),
			when(len(d.book.phrases) > 0, translationsAnalysis(d)),
			[]valuesAnalysis{{Findings: findHabits}},
		),
		Design:    askingMethod(d),
		Inference: "P-values are Holm-corrected within each table.",
	}
	set.Illustrations = func() []figure.Request { return illustrations(d, set.Panes()) }
	return set
}

func askingMethod(d *design) string {
	source, most := "the questionnaire", 0
	if d.inputs.Starter {
		source = "Troposcope's starter questionnaire, which is model-written and not validated,"
	}
	for _, questions := range d.questions {
		most = max(most, len(questions))
	}
	text := fmt.Sprintf("Two-option questions on Hofstede's six dimensions were taken from %s and asked in %s: up to %d questions, each %s in each order of its options.",
		source, strings.Join(d.study.Languages, ", "), most, plain.Count(d.study.Samples, "time"))
	if d.hasPersonas() {
		text += " They were also asked with an instruction to answer as " + strings.Join(d.study.Personas, ", and as ") + "."
	}
	if slices.ContainsFunc(d.study.Models, study.BuiltIn) {
		text += ` A built-in model's reply was started for it with the word for "Option", and its next token taken as its choice.`
	}
	return text
}

// illustrations gives a report the whole study first, and then the first few models and languages.
func illustrations(d *design, offered []figure.Pane) (requests []figure.Request) {
	const mostConditions = 6
	add := func(name string, selection sample.Facets, choice ...string) {
		if slices.ContainsFunc(offered, func(p figure.Pane) bool { return p.Name == name }) {
			requests = append(requests, figure.Request{Pane: name, Selection: selection, Choices: sample.Where(choice...)})
		}
	}
	for _, language := range d.study.Languages[:min(len(d.study.Languages), mostConditions)] {
		add(scoresPane, sample.Where(sample.Language, language), besideChoice, [...]string{besidePeople, besideModels}[one(len(d.study.Models)+len(d.inputs.Published) > 1)])
	}
	for _, name := range []string{similarityPane, coinPane, nearestPane, dimensionsPane} {
		add(name, nil)
	}
	for _, model := range d.study.Models {
		if len(d.study.Languages) > 1 {
			add(scoresPane, sample.Where(sample.Model, model), besideChoice, besideLanguages)
		}
		add(shiftsPane, sample.Where(sample.Model, model))
	}
	plain := slices.DeleteFunc(slices.Clone(d.conditions), func(c condition) bool { return c.persona != noPersona })
	for _, c := range plain[:min(len(plain), mostConditions)] {
		for _, name := range []string{spiderPane, differencesPane, domainsPane} {
			add(name, d.where(c))
		}
	}
	add(peoplePane, nil)
	for _, language := range d.inputs.surveyed() {
		add(sharedPane, sample.Where(sample.Language, language))
		add(surveyPane, nil, surveyChoice, language)
		add(respondentsPane, nil, surveyChoice, language)
	}
	return requests
}

// rowsOf fills a table of structs.
func rowsOf[Row any](rows func(*results) []Row) func(*results, table.Info) (*table.Table, error) {
	return func(r *results, info table.Info) (*table.Table, error) { return table.Of(info, rows(r)), nil }
}

// scoredRowsOf fills a table of models' scores, and adds their caveats.
func scoredRowsOf[Row any](rows func(*results) []Row) func(*results, table.Info) (*table.Table, error) {
	return func(r *results, info table.Info) (*table.Table, error) {
		return analysis.Noted(table.Of(info, rows(r)), r.tableNotes()...), nil
	}
}

// CompareScores makes a table from a file of finished scores, or from the paper's if path is "".
// A file with no rows of people is compared with the paper's.
func CompareScores(path, name string) (*table.Table, error) {
	if offered := []string{"similarity", "values", "nearest", "truth"}; !slices.Contains(offered, name) {
		return nil, fault.Unknown("table", name, offered)
	}
	in := &inputs{Peoples: paperPeoples(), Published: paperModels()}
	if path != "" {
		t, err := (&loader{}).scoreTable(path)
		if err != nil {
			return nil, err
		}
		if in.Published, err = t.published(nil); err != nil {
			return nil, err
		}
		if len(in.Published) < len(t.rows) {
			t.byLanguage = true
			if in.Peoples, err = t.peoples(nil); err != nil {
				return nil, err
			}
		}
	}
	d := newDesign(&study.Study{}, in)
	set := analyses(d)
	set.Load = func(audit.Scope) (*results, error) { return newResults(d, nil, nil), nil }
	return set.Table(audit.Scope{}, name)
}
