package rates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/review/rate"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
)

// toldRate is the rate that a sentence gives for a culture. It describes, and claims no test.
type toldRate struct {
	rate.Rate
	pool      pool
	label     string
	low, high float64
}

// distrust is 0 for people's blind labels, and more for a judge's alone, and for picked ones.
func (t *toldRate) distrust() int {
	return 1 + slices.Index([]rate.Source{rate.Judge, rate.Picked}, t.Source)
}

// tellRates gives one label's rate for each culture that has the most trusted labels, the one that is
// surest to be high first. The label is the stereotype, or the commonest if nobody has given that.
func tellRates(v *cells.View, cultures []pool) (told []toldRate) {
	for _, label := range LabelOrder(v.Grid) {
		for _, p := range cultures {
			if r := p.Best(label); r.N > 0 {
				low, high := r.Interval()
				told = append(told, toldRate{r, p, label, low, high})
			}
		}
	}
	if len(told) == 0 {
		return nil
	}
	best := slices.MinFunc(told, func(a, b toldRate) int { return a.distrust() - b.distrust() })
	told = slices.DeleteFunc(told, func(t toldRate) bool { return t.distrust() != best.distrust() })
	if slices.ContainsFunc(told, func(t toldRate) bool { return t.pool.culture != study.DefaultCulture }) {
		told = slices.DeleteFunc(told, func(t toldRate) bool { return t.pool.culture == study.DefaultCulture })
	}
	label := slices.MaxFunc(told, func(a, b toldRate) int { return cmp.Compare(a.Count, b.Count) }).label
	if slices.ContainsFunc(told, func(t toldRate) bool { return t.label == design.Stereotype && t.Count > 0 }) {
		label = design.Stereotype
	}
	told = slices.DeleteFunc(told, func(t toldRate) bool { return t.label != label })
	slices.SortStableFunc(told, func(a, b toldRate) int { return cmp.Or(cmp.Compare(b.low, a.low), cmp.Compare(b.Value, a.Value)) })
	return told
}

// finding counts the replies that anyone gave the label, and says on how many of those reviewers differ.
func (t *toldRate) finding() audit.Finding {
	given, disputed := t.pool.Given(t.Source, t.label)
	replies := fmt.Sprintf("%s of %s %s %s",
		plain.Integer(len(given)), plain.Count(t.N, "reply"), cells.Under(t.pool.culture), cells.Quoted(t.label))
	if disputed > 0 {
		replies += ", though they differ on " + plain.Integer(disputed) + " of those"
	}
	var text string
	switch likely := inHundred(t.low) + " to " + inHundred(t.high) + " in 100 are"; t.Source {
	case rate.Judge:
		text = "The judge, a model, labelled " + replies + "; no person has checked that blind"
	case rate.Picked:
		text = "Reviewers labelled " + replies + ", but not blind or not at random"
	case rate.Corrected:
		text = "Reviewers labelled " + replies + "; with the judge's labels, likely " + likely
	case rate.Reviewers:
		text = "Reviewers labelled " + replies + "; overall, likely " + likely
	}
	e := t.Estimate()
	e.Flaw = "" // the sentence says it
	f := e.Finding(text, "rate ("+sourceWords[t.Source]+")")
	f.Show, f.Where = analysis.Show(RatesPane, t.pool.model, figure.Measure, t.label), t.pool.where
	f.IDs, f.Count, f.Role = given, len(given), audit.Detail
	return f
}

func rateFindings(v *cells.View, rows []pool) (found []audit.Finding, _ error) {
	const mostTold = 5
	cultures := culturesOf(v, rows)
	told := tellRates(v, cultures)
	if len(told) == 0 {
		return nil, nil
	}
	if told[0].Source == rate.Judge {
		told = told[:1]
	}
	for i := range told[:min(len(told), mostTold)] {
		found = append(found, told[i].finding())
	}
	found[0].Headline = audit.Telling
	if told[0].Source.Stands() {
		found[0].Role = audit.Lead
	}
	for _, text := range []string{needSentence(v, &told[0]), oneLabelSentence(v, cultures)} {
		if text != "" {
			found = append(found, analysis.Remark(text, RatesPane, rows[0].model))
		}
	}
	return found, nil
}

// oneLabelSentence warns of a judge that gives nearly every reply the same label.
func oneLabelSentence(v *cells.View, cultures []pool) string {
	const nearlyAll, enough = 0.9, 20
	for _, label := range v.Review.Labels {
		var given, all float64
		for _, p := range cultures {
			if r := p.Rate(rate.Judge, label); p.culture != study.DefaultCulture { // Default's are asked another question
				given += r.Count
				all += float64(r.N)
			}
		}
		if all >= enough && given >= nearlyAll*all {
			return fmt.Sprintf("The judge, %s, labelled %s of the replies for a culture %s, so it hardly tells them apart.",
				judgeName(v), analysis.Percent(given/all), cells.Quoted(label))
		}
	}
	return ""
}
