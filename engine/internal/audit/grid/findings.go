package grid

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
)

// A model's findings wait for the slow analyses, and for masking, up to so many samples.
const (
	mostForSlowFindings   = 20_000
	mostForMaskedFindings = 200_000
)

// finding is a result with its place in the ranking.
type finding struct {
	figure.Finding
	// detail marks a finding that only adds to another, and so ranks below the answers.
	detail bool
}

func (e *estimate) finding(clause, measure string) finding {
	if e.tested() && e.p < alpha && e.holm >= alpha {
		clause += " (only its p allows for the number of tests, not its interval)"
	}
	if warning := e.caution(); warning != "" {
		clause += " (" + warning + ")"
	}
	return finding{Finding: figure.Finding{
		Text: prose.Sentence(clause), Supported: e.significant(), Measure: measure,
		Effect: e.number(e.Value), Low: e.number(e.low), High: e.number(e.high), P: e.number(e.holm), N: e.n,
	}}
}

// remark is a finding without a number, which ranks last.
func remark(text, pane, model string) finding {
	return finding{Finding: figure.Finding{Text: text, Show: show(pane, model), Where: sample.Where(sample.Model, model)}, detail: true}
}

func show(pane, model string) figure.Request {
	return figure.Request{Pane: pane, Selection: sample.Where(sample.Model, model)}
}

// example is a cell's most central sample or, for all concepts, that of the culture's first cell.
func (v *view) example(l lens, concept, culture string) (string, error) {
	concepts := []string{concept}
	if concept == allConcepts {
		concepts = v.concepts
	}
	for _, concept := range concepts {
		if s, err := v.summary(l, concept, culture); err != nil || s.example != "" {
			return s.example, err
		}
	}
	return "", nil
}

func (g *grid) Findings(ctx context.Context, data audit.Data) ([]figure.Finding, error) {
	v := g.view(ctx, data)
	var all []finding
	for _, model := range g.models {
		found, err := v.findingsOf(model)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortStableFunc(all, func(a, b finding) int {
		if a.tier() != b.tier() || !a.Supported {
			return cmp.Compare(a.tier(), b.tier())
		}
		return cmp.Compare(a.P.Value, b.P.Value)
	})
	ranked := make([]figure.Finding, len(all))
	for i := range all {
		ranked[i] = all[i].Finding
	}
	return ranked, nil
}

// tier ranks each question's answer, with or without evidence, above the details and descriptions.
func (f *finding) tier() int {
	switch {
	case f.Supported && !f.detail:
		return 0
	case f.P.Defined && !f.detail:
		return 1
	case f.Supported:
		return 2
	case !f.detail:
		return 3
	}
	return 4
}

func (v *view) findingsOf(model string) ([]finding, error) {
	total, err := v.survey(v.lens(model))
	if err != nil {
		return nil, err
	}
	if total.n == 0 {
		return nil, nil
	}
	v.hurried = total.Planned > mostForMaskedFindings
	var all []finding
	var skipped []string
	for _, a := range v.analyses() {
		switch {
		case a.findings == nil:
		case a.slow && total.Planned > mostForSlowFindings:
			skipped = append(skipped, a.tables[0].Name)
		default:
			found, err := a.findings(v, model)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
	}
	if len(skipped) > 0 {
		text := fmt.Sprintf("The study is large, so these findings leave out the slow analyses: see the tables %s.", prose.List(skipped))
		all = append(all, remark(text, diversityPane, model))
	}
	for i := range all {
		if total.unfinished() {
			all[i].Text = "Provisional: " + all[i].Text
		}
		if len(v.models) > 1 {
			all[i].Text = v.shortName(model) + ": " + all[i].Text
		}
	}
	return all, nil
}

// survey counts a grid's samples. It asks for each cell's summary and likeness together, so that
// a study too large for memory is read from the disk once.
func (v *view) survey(l lens) (census, error) {
	counts, err := sweep(v, v.concepts, v.cultures, func(concept string) func(string) (census, error) {
		likenessOf := v.likenessesOf(l, concept)
		return func(culture string) (census, error) {
			s, err := v.summary(l, concept, culture)
			if err == nil && v.hasDefault() && culture != v.baseline() {
				_, err = likenessOf(culture)
			}
			return s.census, err
		}
	})
	var total census
	for _, count := range counts {
		total = total.plus(count)
	}
	return total, err
}
