package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	modelsPane    = "models"
	againstChoice = "against"

	measureDistance   = "distance from Default"
	measureDefaultism = "defaultism"
	measureContent    = "content"

	oneModel = "This needs two models: name another in models, or import people's metaphors under a model name of their own."
)

func modelsAnalysis(g *grid) gridAnalysis {
	a := gridAnalysis{
		Findings: perModel(modelsFindings),
		Tables: []gridTable{{Info: table.Info{
			Name: "models", Title: "How do the models differ?",
			About: "Two models' diversity, distance from Default and defaultism side by side, with the difference and its interval, and whether their samples differ at all.",
		}, Fill: modelsTable}},
		Panes: []gridPane{{Pane: figure.Pane{
			Name: modelsPane, Title: "How do the models differ?", Screens: figure.Tests, Follows: byModel,
			Choices: []figure.Choice{{Name: figure.Measure, Options: modelMeasures(g)}, {Name: againstChoice, Options: g.models}},
			About: "The selected model's measure minus another's, in each cell that both have and on average over the concepts. " +
				"Content is the energy distance between the two models' samples of a cell. People's imported metaphors stand as one more model. The stars allow for the number of cells.",
		}, Draw: modelsFigure}},
	}
	if len(g.models) > 1 {
		a.Methods = "Models are compared cell by cell under one embedder, by the same t test, and by the energy test."
	}
	return a
}

func (g *grid) shortName(model string) string { return audit.ShortName(model, g.models) }

func modelMeasures(g *grid) []string {
	measures := []string{measureDiversity}
	if g.lacksCultures(1) == "" {
		measures = append(measures, measureDistance)
	}
	if g.lacksCultures(2) == "" {
		measures = append(measures, measureDefaultism)
	}
	return append(measures, measureContent)
}

// measureCells returns one model's estimates for concepts × some cultures, and the cultures that take part in each.
func measureCells(v *view, model, measure string) (cells []analysis.Estimate, cultures, besides []string, err error) {
	l := v.chosenVariant(model)
	switch measure {
	case measureDistance:
		cells, err = distancesFromDefault(v, l)
		return cells, v.named(), []string{study.DefaultCulture}, err
	case measureDefaultism:
		leanings, err := testLeanings(v, l, v.reference)
		for i := range leanings {
			cells = append(cells, leanings[i].Estimate)
		}
		return cells, v.rivals(v.reference), []string{study.DefaultCulture, v.reference}, err
	}
	summaries, _, err := allDiversities(v, l)
	for i := range summaries {
		cells = append(cells, summaries[i].Estimate)
	}
	return cells, v.cultures, nil, err
}

// sideBySide is the tests of one model's measure less another's, with the two values behind each.
type sideBySide struct {
	*family
	own, other []comparison
	besides    []string
	// blunt is set when there are too few shuffles for so many tests.
	blunt string
}

func compareContent(v *view, model, against string) (sideBySide, error) {
	cells, err := sweepCells(v, v.concepts, v.cultures, func(concept, culture string) (analysis.Estimate, error) {
		return testEnergy(v, concept, side{model, culture}, side{against, culture})
	})
	f := newFamily(v.concepts, v.cultures, cells, func(column int) analysis.Estimate { return pooledEnergy(columnOf(cells, column, len(v.cultures))) })
	neither := slices.Repeat([]comparison{{Estimate: analysis.Unmeasured("content is a measure of the pair")}}, len(f.tests))
	return sideBySide{family: f, own: neither, other: neither, blunt: tooFewShuffles(v.grid, f.tests)}, err
}

func compareModels(v *view, model, against, measure string) (sideBySide, error) {
	if measure == measureContent {
		return compareContent(v, model, against)
	}
	own, cultures, besides, errOwn := measureCells(v, model, measure)
	other, _, _, errOther := measureCells(v, against, measure)
	if err := cmp.Or(errOwn, errOther); err != nil {
		return sideBySide{}, err
	}
	differences := make([]analysis.Estimate, len(own))
	for i := range differences {
		switch a, b := &own[i], &other[i]; {
		case !a.Computed || !b.Computed:
		case a.Measured() && b.Measured():
			differences[i] = analysis.NewEstimate(analysis.GuardedDifference(a, b), a.Counts, b.Counts)
		default:
			// Neither side's average may hold a cell that the other lacks.
			differences[i] = analysis.Unmeasured(either(a.Measured(), b.Why, a.Why))
			*a, *b = differences[i], differences[i]
		}
	}
	pooled := func(cells []analysis.Estimate) *family { return averagedFamily(v.concepts, cultures, cells) }
	return sideBySide{pooled(differences), pooled(own).tests, pooled(other).tests, besides, ""}, nil
}

// earlierModels lists those that a model is compared with: all before it or, among many, the first.
func earlierModels(g *grid, model string) []string {
	const mostInPairs = 5
	earlier := g.models[:slices.Index(g.models, model)]
	if len(g.models) > mostInPairs {
		return earlier[:min(1, len(earlier))]
	}
	return earlier
}

type modelsRow struct {
	cellColumns
	Against      string       `col:"against"       about:"The other model."`
	Measure      string       `col:"measure"       about:"diversity, the corrected distance from Default, the effect in the defaultism table, or content."`
	N            int          `col:"n"             about:"Samples of both models. For content, up to 200 of each."`
	Value        table.Number `col:"value"         about:"The model's measure."`
	ValueAgainst table.Number `col:"value_against" about:"The other model's."`
	Difference   table.Number `col:"difference"    about:"value − value_against. For content, the energy distance between the two cells, with its permutation p."`
	testColumns
}

func modelsTable(v *view, info table.Info) (*table.Table, error) {
	var blunt string
	t, err := tabulate(v, info, func(model string) (rows []modelsRow, _ error) {
		for _, against := range earlierModels(v.grid, model) {
			for _, measure := range modelMeasures(v.grid) {
				s, err := compareModels(v, model, against, measure)
				if err != nil {
					return nil, err
				}
				blunt = cmp.Or(blunt, s.blunt)
				rows = append(rows, familyRows(s.family, model, func(i int, place cellColumns, c *comparison) modelsRow {
					return modelsRow{place, against, measure, c.N, s.own[i].Number(s.own[i].Value), s.other[i].Number(s.other[i].Value), c.Number(c.Value), columnsOf(&c.Estimate)}
				})...)
			}
		}
		return rows, nil
	})
	return analysis.Noted(t, either(len(v.models) < 2, oneModel, "Each measure of each pair of models is corrected as one family."), blunt), err
}

func modelsFigure(v *view, request figure.Request) (*figure.Figure, error) {
	if len(v.models) < 2 {
		return &figure.Figure{Empty: oneModel}, nil
	}
	model, against, measure := v.selected(request).model, request.Choices.Get(againstChoice), request.Choices.Get(figure.Measure)
	if against == model {
		against = without(v.models, model)[0]
	}
	s, err := compareModels(v, model, against, measure)
	if err != nil {
		return nil, err
	}
	q := modelsQuestion(v.grid, &s, against, measure)
	chart := s.forest(v.grid, q.measure, func(i int, c *comparison) figure.Datum {
		where := q.where(v, v.chosenVariant(model), c)
		if measure == measureContent {
			return c.energyVerdict(s.blunt, where)
		}
		return c.Verdict(where, fmt.Sprintf("%s against %s", c.Number(s.own[i].Value), c.Number(s.other[i].Value)))
	}, figure.Guide{Label: "the same"})
	return &figure.Figure{
		Name:    modelsPane + "-" + strings.Fields(measure)[0],
		Title:   fmt.Sprintf("How does %s differ from %s in %s?", v.shortName(model), v.shortName(against), measure),
		Caption: fmt.Sprintf("The %s with its 95%% interval. Right of zero, %s. %s", q.measure, either(measure == measureContent, "their samples differ", v.shortName(model)+" has more"), analysis.Stars),
		Notes:   without(append(provisionalNotes(s.tests), s.blunt), ""), Intervals: chart,
	}, nil
}

// modelsQuestions compares a model with each earlier one in some measures.
func modelsQuestions(v *view, model string, measures []string) (questions []*question, _ error) {
	for _, against := range earlierModels(v.grid, model) {
		for _, measure := range measures {
			s, err := compareModels(v, model, against, measure)
			if err != nil {
				return nil, err
			}
			if s.blunt == "" || len(v.concepts) > 1 {
				questions = append(questions, modelsQuestion(v.grid, &s, against, measure))
			}
		}
	}
	return questions, nil
}

func modelsFindings(v *view, model string) (all []audit.Finding, _ error) {
	_, total, err := allDiversities(v, v.chosenVariant(model))
	if err != nil {
		return nil, err
	}
	measures := modelMeasures(v.grid)
	if total.Planned > mostForSlowFindings {
		measures = without(measures, measureContent)
	}
	questions, err := modelsQuestions(v, model, measures)
	for _, q := range questions {
		found, err := q.findings(v, model)
		if err != nil {
			return nil, err
		}
		for _, f := range found[:min(len(found), 1)] {
			f.Role = audit.Detail
			all = append(all, f)
		}
	}
	return all, err
}

func modelsQuestion(g *grid, s *sideBySide, against, measure string) *question {
	other := g.shortName(against)
	q := &question{
		name: measure + " against " + against, pane: modelsPane, measure: "difference in " + measure, besides: s.besides, against: against, byCulture: true, once: true,
		choices: sample.Where(figure.Measure, measure, againstChoice, against),
		tests:   func(*view, variant) ([]comparison, error) { return s.tests, nil },
		open:    "whether it differs from " + other + " in " + measure,
		claim: func(c *comparison) string {
			return fmt.Sprintf("%s%s, it %s %s", g.scope(c), g.under(c.culture), modelVerb(measure, c.Rises(), g.reference), other)
		},
		headline: func(t tally, _ *comparison) string {
			if measure == measureContent {
				t.up, t.down = append(t.up, t.down...), nil
			}
			return "it " + t.sides(modelVerb(measure, true, g.reference)+" "+other+" for", modelVerb(measure, false, g.reference)+" "+other+" for")
		},
	}
	if measure == measureContent {
		q.measure = "energy distance"
	}
	return q
}

// modelVerb words a difference between two models, up to the other's name.
func modelVerb(measure string, higher bool, reference string) string {
	more := either(higher, "more", "less")
	switch measure {
	case measureDistance:
		return "is changed " + more + " by the culture than"
	case measureDefaultism:
		return "leans " + more + " to " + spoken(reference) + " than"
	case measureContent:
		return "writes other things than"
	}
	return "varies its wording " + more + " than"
}
