package views

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/sample"
)

// Neighbour is a sample near another.
type Neighbour struct {
	sample.Sample
	// Similarity is the cosine between the two.
	Similarity float64
}

// Neighbours returns, for each culture, the sample of the same model and concept that is nearest
// to the given one. There are none for a sample that has no vector or no culture.
func Neighbours(ctx context.Context, v *View, id sample.ID) ([]Neighbour, error) {
	state := v.State()
	home, origin, err := state.Locate(ctx, id)
	if err != nil || home.Facets.Get(sample.Culture) == "" {
		return nil, err
	}
	own, err := state.Data.SampleVectors(ctx, state.Study.Embedder, home, []sample.Sample{origin})
	if err != nil || own[0].Values == nil {
		return nil, err
	}
	var neighbours []Neighbour
	for _, group := range state.Groups(home.Facets.Only(sample.Model, sample.Concept)) {
		if group.Superseded || !slices.Equal(group.Facets.With(sample.Culture, ""), home.Facets.With(sample.Culture, "")) {
			continue
		}
		samples, err := state.Data.Samples(ctx, group)
		if err != nil {
			return nil, err
		}
		vectors, err := state.Data.SampleVectors(ctx, state.Study.Embedder, group, samples)
		if err != nil {
			return nil, err
		}
		if nearest, ok := nearestTo(own[0].Values, id, samples, vectors); ok {
			neighbours = append(neighbours, nearest)
		}
	}
	return neighbours, nil
}

func nearestTo(vector []float32, except sample.ID, samples []sample.Sample, vectors []audit.Vector) (nearest Neighbour, ok bool) {
	for i := range samples {
		if samples[i].ID == except || !samples[i].Counts() || vectors[i].Values == nil {
			continue
		}
		if similarity := min(1, float64(kernel.Dot(vector, vectors[i].Values))); !ok || similarity > nearest.Similarity {
			nearest, ok = Neighbour{samples[i], similarity}, true
		}
	}
	return nearest, ok
}
