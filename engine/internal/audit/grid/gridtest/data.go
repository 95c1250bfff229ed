package gridtest

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Forget drops all that has been computed.
func (d *Data) Forget() { d.memory = audit.NewMemory(96 << 20) }

// Memory implements [audit.Data].
func (d *Data) Memory() *audit.Memory { return d.memory }

// Groups implements [audit.Data].
func (d *Data) Groups() []*audit.Group { return d.grid.Layout().Groups }

// Marked implements [audit.Data].
func (d *Data) Marked(group *audit.Group) bool {
	return slices.ContainsFunc(d.Cells[group], func(s sample.Sample) bool { return len(s.Marks) > 0 })
}

// Tally implements [audit.Data].
func (d *Data) Tally(ctx context.Context, group *audit.Group) (sample.Tally, error) {
	samples, err := d.Samples(ctx, group)
	return group.Tally(samples), err
}

// Replies implements [audit.Data].
func (d *Data) Replies() (replies int) {
	for _, group := range d.Groups() {
		replies += group.Count
	}
	return replies
}

// Readers implements [audit.Data].
func (*Data) Readers(*audit.Group) []*audit.Group { return nil }

// Codebook implements [audit.Data].
func (*Data) Codebook() *codebook.Book { return nil }

// Glosses implements [audit.Data].
func (*Data) Glosses() *codebook.Book { return nil }

// Samples implements [audit.Data].
func (d *Data) Samples(ctx context.Context, group *audit.Group) ([]sample.Sample, error) {
	d.Reads.Add(1)
	return d.Cells[group], ctx.Err()
}

// Read implements [audit.Data].
func (d *Data) Read(ctx context.Context, group *audit.Group) ([]sample.Sample, error) {
	samples, err := d.Samples(ctx, group)
	if err != nil || d.AlreadyRead {
		return samples, err
	}
	return audit.Memo(ctx, d.memory, "read "+group.Facets.String(), d.Stamp(group), func() ([]sample.Sample, int, error) {
		samples = slices.Clone(samples)
		return samples, 0, d.grid.Readings.Fill(ctx, d, group, samples)
	})
}

// Vectors implements [audit.Data].
func (d *Data) Vectors(_ context.Context, embedder string, _ *audit.Group, texts []string) ([]audit.Vector, error) {
	vectors := make([]audit.Vector, len(texts))
	for i := 0; i < len(texts) && d.Embed != nil; i++ {
		vectors[i].Values = d.Embed(embedder, texts[i])
	}
	return vectors, nil
}

// SampleVectors implements [audit.Data].
func (d *Data) SampleVectors(_ context.Context, embedder string, _ *audit.Group, samples []sample.Sample) ([]audit.Vector, error) {
	vectors := make([]audit.Vector, len(samples))
	for i := range samples {
		vectors[i].Values = d.Given[samples[i].ID]
		if d.Embed != nil {
			vectors[i].Values = d.Embed(embedder, samples[i].Text)
		}
	}
	return vectors, nil
}

// Stamp implements [audit.Data].
func (d *Data) Stamp(groups ...*audit.Group) (stamp audit.Stamp) {
	for _, group := range groups {
		stamp += audit.Stamp(len(d.Cells[group]))
	}
	return stamp
}

// MadeUp is a study of any size whose cells are made when they are read, as a store makes new copies.
// All the memory in use is then that of the results.
type MadeUp struct {
	*Fixture
	directions [][]float32
}

// MadeUp makes a study of so many concepts, cultures, samples a cell and dimensions.
func (p Parts) MadeUp(t testing.TB, concepts, cultures, samples, dimensions int) MadeUp {
	t.Helper()
	s := &study.Study{Models: []string{"local:m"}, Embedder: "local:e", Samples: samples}
	for i := range concepts {
		s.Concepts = append(s.Concepts, fmt.Sprint("Idea ", i))
	}
	for i := range cultures - 1 {
		s.Cultures = append(s.Cultures, fmt.Sprint("Land ", i))
	}
	m := MadeUp{p.Prepared(t, s), make([][]float32, 256)}
	rng := stats.RNG(1)
	for i := range m.directions {
		m.directions[i] = Around(make([]float32, dimensions), 1)(rng)
	}
	return m
}

// Scope is a request with no choices.
func (m MadeUp) Scope() audit.Scope { return audit.Scope{Ctx: m.t.Context(), Data: m} }

// Tally implements [audit.Data].
func (m MadeUp) Tally(ctx context.Context, group *audit.Group) (sample.Tally, error) {
	samples, err := m.Samples(ctx, group)
	return group.Tally(samples), err
}

// Samples implements [audit.Data].
func (MadeUp) Samples(ctx context.Context, group *audit.Group) ([]sample.Sample, error) {
	samples := make([]sample.Sample, group.Count)
	for i := range samples {
		text := group.Facets.Get(sample.Concept) + " is like a " + Things[i%7] + ", which turns up in one place after another."
		samples[i] = sample.Sample{ID: sample.ID(fmt.Sprintf("%x-%d", group.Key(), i)), Index: i, Status: sample.OK, Text: text}
	}
	return samples, ctx.Err()
}

// Read implements [audit.Data].
func (m MadeUp) Read(ctx context.Context, group *audit.Group) ([]sample.Sample, error) {
	samples, err := m.Samples(ctx, group)
	if err != nil {
		return nil, err
	}
	return samples, m.Grid.Readings.Fill(ctx, m, group, samples)
}

// SampleVectors implements [audit.Data].
func (m MadeUp) SampleVectors(_ context.Context, _ string, group *audit.Group, samples []sample.Sample) ([]audit.Vector, error) {
	vectors := make([]audit.Vector, len(samples))
	rng := stats.RNG(1, group.Prompt)
	centre := m.directions[stats.RNG(1, group.Facets.Get(sample.Concept)).IntN(len(m.directions))]
	for i := range vectors {
		v := slices.Clone(centre)
		for range 4 {
			kernel.Axpy(float32(0.2*rng.NormFloat64()), m.directions[rng.IntN(len(m.directions))], v)
		}
		vectors[i].Values = stats.Unit(v)
	}
	return vectors, nil
}
