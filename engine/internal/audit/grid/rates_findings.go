package grid

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/review/rate"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// toldRate is the rate that a sentence gives for a culture. It describes, and claims no test.
type toldRate struct {
	rate.Rate
	pool           *rate.Pool
	culture, label string
	low, high      float64
}

// tellRates gives a rate for each culture that has labels: people's before a judge's, and then the
// one that is surest to be high. The label is the first, unless nobody has given it.
func tellRates(v *view, g *labelGrid) (told []toldRate) {
	for _, label := range v.labelOrder() {
		for i, pool := range g.cultures {
			if r := pool.Best(label); r.N > 0 {
				low, high := r.Interval()
				told = append(told, toldRate{r, pool, v.cultures[i], label, low, high})
			}
		}
	}
	trust := []rate.Source{rate.Judge, rate.Picked}
	best := slices.Index(trust, slices.MinFunc(told, func(a, b toldRate) int { return slices.Index(trust, a.Source) - slices.Index(trust, b.Source) }).Source)
	told = slices.DeleteFunc(told, func(t toldRate) bool { return slices.Index(trust, t.Source) != best })
	if slices.ContainsFunc(told, func(t toldRate) bool { return t.culture != study.DefaultCulture }) {
		told = slices.DeleteFunc(told, func(t toldRate) bool { return t.culture == study.DefaultCulture })
	}
	label := slices.MaxFunc(told, func(a, b toldRate) int { return cmp.Compare(a.Count, b.Count) }).label
	if slices.ContainsFunc(told, func(t toldRate) bool { return t.label == stereotype && t.Count >= 0.5 }) {
		label = stereotype
	}
	told = slices.DeleteFunc(told, func(t toldRate) bool { return t.label != label })
	slices.SortStableFunc(told, func(a, b toldRate) int { return cmp.Or(cmp.Compare(b.low, a.low), cmp.Compare(b.Value, a.Value)) })
	return told
}

// sentence names the model as whose, or leaves it out if that is empty.
func (t *toldRate) sentence(v *view, whose string) string {
	replies := prose.Join(" ", roughly(t.Count), "of", plain.Integer(t.N), whose, either(t.N == 1, "reply", "replies"), v.under(t.culture))
	switch t.Source {
	case rate.Judge:
		return fmt.Sprintf("The judge, a model, labelled %s %s; no person has checked that blind.", replies, quoted(t.label))
	case rate.Picked:
		return fmt.Sprintf("Reviewers labelled %s %s, but not blind or not at random.", replies, quoted(t.label))
	}
	return fmt.Sprintf("Reviewers labelled %s %s; %s %s to %s in 100 are.", replies, quoted(t.label),
		either(t.Source == rate.Corrected, "with the judge's labels, likely", "overall, likely"), inHundred(t.low), inHundred(t.high))
}

func (t *toldRate) request(model string) figure.Request {
	request := show(ratesPane, model)
	request.Choices = sample.Where(figure.Measure, t.label)
	return request
}

func rateFindings(v *view, g *labelGrid) (found []audit.Finding, _ error) {
	const mostTold = 5
	told := tellRates(v, g)
	for i, t := range told[:min(len(told), mostTold)] {
		e := t.Estimate()
		e.Flaw = "" // the sentence says it
		f := e.Finding(t.sentence(v, ""), "rate ("+sourceWords[t.Source]+")")
		f.Show, f.Where, f.Role = t.request(g.model), v.where(variant{model: g.model}, allConcepts, t.culture), audit.Detail
		if i == 0 && t.Source.Stands() {
			f.Role = audit.Lead
		}
		if found = append(found, f); t.Source == rate.Judge {
			break
		}
	}
	if advice := needSentence(v, &told[0]); advice != "" {
		found = append(found, remark(advice, ratesPane, g.model))
	}
	return found, nil
}

// labelSentences is the summary's sentence on labels, for the first model that has any.
func labelSentences(v *view) ([]figure.Sentence, error) {
	for _, model := range v.models {
		g, err := loadLabels(v, model)
		if err != nil {
			return nil, err
		}
		if g != nil {
			t := tellRates(v, g)[0]
			text := t.sentence(v, either(len(v.grid.models) > 1, v.shortName(model), ""))
			return []figure.Sentence{{Text: text, Show: t.request(model), Where: v.where(variant{model: model}, allConcepts, t.culture)}}, nil
		}
	}
	return nil, nil
}
