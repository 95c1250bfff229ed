package distance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

type modelLine struct {
	cells.Place
	Against      string       `col:"against"       about:"The other model."`
	Measure      string       `col:"measure"       about:"diversity, the corrected distance from Default, the effect in the defaultism table, content, or images."`
	N            int          `col:"n"             about:"Samples of both models. For content, up to 200 of each."`
	Value        table.Number `col:"value"         about:"The model's measure."`
	ValueAgainst table.Number `col:"value_against" about:"The other model's."`
	Difference   table.Number `col:"difference"    about:"value − value_against. For content, the energy distance, with its permutation p. For images, their overlap."`
	testColumns
}

func modelLines(_ *cells.View, r *modelRow) ([]modelLine, error) {
	return lineIf(&r.test, modelLine{r.place(), r.against, r.measure, r.N, r.own, r.other, r.Number(r.Value), r.columns()})
}

func modelNotes(v *cells.View, rows []modelRow) []string {
	if len(v.AllModels) < 2 {
		return []string{oneModel}
	}
	notes := []string{"Each measure of each pair of models is corrected as one family."}
	for family := range modelFamilies(rows) {
		notes = append(notes, lacksShuffles(v, family))
	}
	return notes
}

func modelsFigure(v *cells.View, rows []modelRow, _ figure.Request) (*figure.Figure, error) {
	switch {
	case len(v.AllModels) < 2:
		return &figure.Figure{Empty: oneModel}, nil
	case len(rows) == 0:
		return &figure.Figure{Empty: "These two models share no culture."}, nil
	}
	model, other, measure := v.ShortName(rows[0].model), v.ShortName(rows[0].against), rows[0].measure
	tests, tooFew := testsOf(rows, modelTest), lacksShuffles(v, rows)
	label, guide := modelsQuestion(v, &rows[0]).measure, figure.Guide{Label: "the same"}
	reading := "Right of zero, " + model + " has more. " + analysis.Stars
	datum := func(i int) figure.Datum {
		return rows[i].Verdict(rows[i].Where, fmt.Sprintf("%s against %s", rows[i].own, rows[i].other))
	}
	switch measure {
	case measureContent:
		reading = "Right of zero, their samples differ. " + analysis.Stars
		datum = func(i int) figure.Datum { return rows[i].energyVerdict(tooFew) }
	case measureImages:
		reading, guide = "At 1 they use the same images as often, and at 0 they share none.", figure.Guide{Label: "half", Value: frequency.Half}
		datum = func(i int) figure.Datum { return rows[i].Described(rows[i].Where) }
	}
	return &figure.Figure{
		Name:      ModelsPane + "-" + strings.Fields(measure)[0],
		Title:     fmt.Sprintf("How does %s differ from %s in %s?", model, other, measure),
		Caption:   fmt.Sprintf("The %s with its 95%% interval. %s", label, reading),
		Notes:     namelist.Without(append(provisionalNotes(tests), tooFew), ""),
		Intervals: forestOf(v, tests, label, guide, datum),
	}, nil
}

func modelsFindings(v *cells.View, rows []modelRow) (all []audit.Finding, _ error) {
	for family := range modelFamilies(rows) {
		if family[0].measure == measureImages {
			all = append(all, otherImagesFinding(v, family)...)
			continue
		}
		if lacksShuffles(v, family) != "" && len(v.Concepts) == 1 {
			continue
		}
		found, err := modelsQuestion(v, &family[0]).firstFinding(v, testsOf(family, modelTest))
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	for i := range all {
		all[i].Role = audit.Detail
	}
	return all, nil
}

// otherImagesFinding names the cultures for which two models' images are shown to be apart.
func otherImagesFinding(v *cells.View, rows []modelRow) []audit.Finding {
	apart := slices.DeleteFunc(slices.Clone(rows), func(r modelRow) bool { return !(&compare.Overlap{Estimate: r.Estimate}).Apart() })
	if len(apart) == 0 {
		return nil
	}
	cultures := make([]string, len(apart))
	for i := range apart {
		cultures[i] = apart[i].culture
	}
	weakest := slices.MaxFunc(apart, func(a, b modelRow) int { return cmp.Compare(a.High, b.High) })
	claim := "the model mostly uses other images than " + v.ShortName(weakest.against) + " for " + cells.SpokenList(cultures)
	show := analysis.Show(ModelsPane, weakest.model, figure.Measure, measureImages, figure.Against, weakest.against)
	f := weakest.Claim(claim, weakest.culture+": overlap of images", show)
	f.Supported = true
	return []audit.Finding{f}
}

func modelsQuestion(v *cells.View, of *modelRow) *question {
	other, measure := v.ShortName(of.against), of.measure
	verb := func(more string) string { return modelVerb(measure, more, v.Reference) + " " + other }
	q := &question{
		name: measure + " against " + of.against, pane: ModelsPane, measure: "difference in " + measure, byCulture: true,
		choices: sample.Where(figure.Measure, measure, figure.Against, of.against),
		open:    "whether it differs from " + other + " in " + measure,
		claim: func(t *test) string {
			return v.On(t.concept) + cells.Under(t.culture) + ", the model " + verb(t.bySign("more", "less"))
		},
		headline: func(o outcomes, _ *test) string {
			if measure == measureContent {
				o.up, o.down = append(o.up, o.down...), nil
			}
			return "the model " + o.sides(verb("more")+" for", verb("less")+" for")
		},
	}
	switch measure {
	case measureContent:
		q.measure = "energy distance"
	case measureImages:
		q.measure = "overlap of images"
	}
	return q
}

// modelVerb words a difference between two models, up to the other's name.
func modelVerb(measure, more, reference string) string {
	switch measure {
	case measureDistance:
		return "is changed " + more + " by the culture than"
	case measureDefaultism:
		return "leans " + more + " to " + cells.Spoken(reference) + " than"
	case measureContent:
		return "writes other things than"
	}
	return "varies its wording " + more + " than"
}
