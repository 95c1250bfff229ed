package values

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/design"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/sample"
)

// fitRow is the share of people's differences between languages that a model shows too.
type fitRow struct {
	analysis.Row
	// moved is set if any score is shown to change with the language, and steady if all are shown not to.
	moved, steady bool
}

func fitResult() analysis.Analysis[*view] {
	return analysis.Result[*view, fitRow]{
		Rows:     fitRows,
		Findings: findFit,
		Summary:  analysis.Claims,
		Methods: "Whether a model follows the language is the slope of its scores on people's across languages, " +
			"within dimensions, with a t test clustered by question.",
	}.Analysis()
}

func fitRows(v *view, request figure.Request) ([]fitRow, error) {
	// smallShift is the most that a score may change and be called the same.
	const smallShift = 0.1
	all := v.requested(request).Asked().As(design.NoPersona)
	fitted := all.Fitted()
	if len(fitted) == 0 || !fitted[0].Fit.Tested() {
		return nil, nil
	}
	r := fitRow{steady: len(all.Sound()) == len(all)}
	r.Estimate = *fitted[0].Fit
	r.Where = fitted[0].Where.Only(sample.Model, design.PersonaFacet)
	for _, o := range fitted {
		r.Counts = r.Plus(o.Counts())
		r.Where = append(r.Where, sample.Facet{Name: sample.Language, Value: o.Language})
	}
	r.Where = slices.Clip(r.Where)
	for _, o := range all.Shifted() {
		for d := range hofstede.Dimensions {
			shift := newShiftRow(o, d)
			r.moved = r.moved || shift.Significant() && shift.Flaw == ""
			r.steady = r.steady && shift.Low >= -smallShift && shift.High <= smallShift
		}
	}
	return []fitRow{r}, nil
}

func findFit(_ *view, rows []fitRow) ([]audit.Finding, error) {
	const (
		little  = 0.5
		opening = "when the language changes, the model "
		measure = "share of people's differences between languages that it shows"
	)
	r := &rows[0]
	var claim string
	switch {
	case r.Significant() && r.Rises():
		claim = opening + "moves toward the values of that language's speakers"
	case r.Significant():
		claim = opening + "moves away from the values of that language's speakers"
	case r.High < little && r.moved:
		claim = opening + "answers differently, but goes less than half way toward that language's speakers"
	case r.High < little && r.steady:
		claim = "the model holds much the same values in every language, though their speakers differ"
	case r.High < little:
		claim = opening + "goes less than half way toward that language's speakers, if at all"
	}
	f := r.Claim(claim, measure, analysis.Show(nearestPane, r.Where.Get(sample.Model)))
	if claim == "" {
		f.Open = "whether a language moves it toward that language's speakers"
		return []audit.Finding{f}, nil
	}
	f.Headline = audit.Supporting
	if !f.Supported {
		f.Role = audit.Lead
	}
	return []audit.Finding{f}, nil
}
