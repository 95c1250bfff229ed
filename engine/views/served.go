package views

import (
	"context"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// standIns says, in one sentence or none, which models were answered for by a model of another name.
func (s *State) standIns(ctx context.Context) ([]figure.Finding, error) {
	var clauses []string
	var first sample.Facets
	for _, model := range s.Study.Models {
		where := sample.Where(sample.Model, model)
		if study.BuiltIn(model) || s.LeavesOut(where) {
			continue
		}
		names, others, all, err := s.servedOtherwise(ctx, model)
		if err != nil {
			return nil, err
		} else if others == 0 {
			continue
		}
		if first == nil {
			first = where
		}
		clauses = append(clauses, fmt.Sprintf("%s of the %s asked of %s came from %s",
			plain.Integer(others), plain.Count(all, "reply"), model, prose.First(2, " and ", names)))
	}
	if len(clauses) == 0 {
		return nil, nil
	}
	return []figure.Finding{{Text: "By the server's own word, " + prose.First(2, "; ", clauses) + ".", Where: first}}, nil
}

// servedOtherwise counts a model's replies, and those of them that a server gave under other names.
func (s *State) servedOtherwise(ctx context.Context, model string) (names []string, others, all int, _ error) {
	asAsked := map[string]bool{}
	for _, group := range s.Groups(sample.Where(sample.Model, model)) {
		if group.Source != "" || group.Superseded || group.Model != model {
			continue
		}
		samples, err := s.Data.Samples(ctx, group)
		if err != nil {
			return nil, 0, 0, err
		}
		for i := range samples {
			if samples[i].Status == sample.Failed || samples[i].Part > 0 {
				continue
			}
			served := samples[i].Reply.Served
			if _, seen := asAsked[served]; !seen {
				if asAsked[served] = study.ServedAsAsked(model, served); !asAsked[served] {
					names = append(names, plain.Line(served))
				}
			}
			if all++; !asAsked[served] {
				others++
			}
		}
	}
	slices.Sort(names)
	return names, others, all, nil
}
