package views

import (
	"context"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/sample"
)

// nearDuplicate is the cosine from which two sentences are folded in a list. No statistic uses it.
const nearDuplicate = 0.95

// mostFoldLeaders keeps folding linear in a very large cell.
const mostFoldLeaders = 200

// fold puts each sample under the first that it nearly repeats.
func (s *State) fold(ctx context.Context, group *audit.Group, samples []sample.Sample, folding bool) ([]Hit, error) {
	hits := make([]Hit, 0, len(samples))
	if !folding || len(samples) < 2 {
		for _, one := range samples {
			hits = append(hits, Hit{Sample: one})
		}
		return hits, nil
	}
	vectors, err := s.Data.SampleVectors(ctx, s.Study.Embedder, group, samples)
	if err != nil {
		return nil, err
	}
	var leaders [][]float32
	for i, one := range samples {
		vector, under := vectors[i].Values, -1
		for j := max(0, len(hits)-mostFoldLeaders); j < len(hits) && under < 0 && one.Counts(); j++ {
			near := vector != nil && leaders[j] != nil && kernel.Dot(vector, leaders[j]) >= nearDuplicate
			if hits[j].Counts() && (near || strings.EqualFold(one.Text, hits[j].Text)) {
				under = j
			}
		}
		if under >= 0 {
			hits[under].Folded = append(hits[under].Folded, one.ID)
		} else {
			hits, leaders = append(hits, Hit{Sample: one}), append(leaders, vector)
		}
	}
	return hits, nil
}
