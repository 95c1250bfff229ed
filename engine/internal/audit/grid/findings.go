package grid

import (
	"fmt"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

// A model's findings wait for the slow analyses, and for masking, up to so many samples.
const (
	mostForSlowFindings   = 20_000
	mostForMaskedFindings = 200_000
)

// remark is a finding without a number, which ranks last.
func remark(text, pane, model string) audit.Finding {
	return audit.Finding{Finding: figure.Finding{Text: text, Show: show(pane, model), Where: sample.Where(sample.Model, model)}, Role: audit.Detail}
}

func show(pane, model string) figure.Request {
	return figure.Request{Pane: pane, Selection: sample.Where(sample.Model, model)}
}

// exampleOf is a cell's most central sample or, for all concepts, that of the culture's first cell.
func exampleOf(v *view, l variant, concept, culture string) (string, error) {
	concepts := []string{concept}
	if concept == allConcepts {
		concepts = v.concepts
	}
	for _, concept := range concepts {
		if s, err := diversityOf(v, l, concept, culture); err != nil || s.example != "" {
			return s.example, err
		}
	}
	return "", nil
}

// languageFindings warns where the embedder cannot read the replies.
func languageFindings(v *view, model string) ([]audit.Finding, error) {
	total, err := v.total(model)
	const worryingShare = 20
	if err != nil || total.Foreign*worryingShare <= total.N+total.Waiting {
		return nil, err
	}
	f := remark(fmt.Sprintf("%s replies are not in English, which is all that the embedder reads, so their distances may show only their language: name a multilingual embedder.",
		outOf(total.Foreign, total.N+total.Waiting)), diversityPane, model)
	f.Role = audit.Caveat
	return []audit.Finding{f}, nil
}

// countSamples counts a grid's samples. It asks for each cell's summary and likeness together, so that
// a study too large for memory is read from the disk once.
func countSamples(v *view, l variant) (analysis.Counts, error) {
	counts, err := sweep(v, v.concepts, v.cultures, func(concept string) func(string) (analysis.Counts, error) {
		likenessOf := likenessesOf(v, l, concept)
		return func(culture string) (analysis.Counts, error) {
			s, err := diversityOf(v, l, concept, culture)
			if err == nil && v.hasDefault() && culture != v.baseline() {
				_, err = likenessOf(culture)
			}
			return s.Counts, err
		}
	})
	var total analysis.Counts
	for _, count := range counts {
		total = total.Plus(count)
	}
	return total, err
}

// perModel makes an analysis's findings from those on each model that has samples.
func perModel(find func(v *view, model string) ([]audit.Finding, error)) func(*view) ([]audit.Finding, error) {
	return func(v *view) (all []audit.Finding, _ error) {
		for _, model := range v.models {
			total, err := v.total(model)
			if err != nil {
				return nil, err
			}
			if total.N+total.Waiting == 0 {
				continue
			}
			v.skipMasking = total.Planned > mostForMaskedFindings
			found, err := find(v, model)
			if err != nil {
				return nil, err
			}
			for _, f := range found {
				f.Model, f.Provisional = model, total.Unfinished()
				all = append(all, f)
			}
		}
		return all, nil
	}
}

// withoutVectors marks findings that rest on words or images, and so wait only for replies.
func withoutVectors(findings func(*view) ([]audit.Finding, error)) func(*view) ([]audit.Finding, error) {
	return func(v *view) ([]audit.Finding, error) {
		found, err := findings(v)
		for i := range found {
			found[i].Provisional = v.totals[found[i].Model].ToCome() > 0
		}
		return found, err
	}
}

// unlessLarge is [perModel] for a slow analysis, which a large study's findings leave to its table.
func unlessLarge(name string, find func(v *view, model string) ([]audit.Finding, error)) func(*view) ([]audit.Finding, error) {
	return perModel(func(v *view, model string) ([]audit.Finding, error) {
		if total, err := v.total(model); err != nil || total.Planned > mostForSlowFindings {
			return []audit.Finding{remark("The study is large, so these findings leave out a slow analysis: see the table "+name+".", diversityPane, model)}, err
		}
		return find(v, model)
	})
}

// total counts a model's samples once for each request.
func (v *view) total(model string) (counts analysis.Counts, err error) {
	if counts = v.totals[model]; !counts.Computed {
		counts, err = countSamples(v, v.mainVariant(model))
		v.totals[model] = counts
	}
	return counts, err
}
