package audit

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/sample"
)

// Data is a study's part of the store. What it returns is shared and must not be changed.
type Data interface {
	// Groups is the current plan.
	Groups() []*Group
	// Samples returns a group's samples of every status, in index order, read and with reviewers'
	// marks applied.
	Samples(ctx context.Context, group *Group) ([]sample.Sample, error)
	// Tally counts a group's samples.
	Tally(ctx context.Context, group *Group) (sample.Tally, error)
	// Replies is a quick upper bound on the study's replies. See [MostHeldReplies].
	Replies() int
	// Read is Samples with their Readings, which take longer to find than all the rest.
	Read(ctx context.Context, group *Group) ([]sample.Sample, error)
	// Codebook is what people have said of the study's readings, which Read has applied. Glosses is what its
	// replies teach: see [Audit.Teaches]. Neither does I/O, and every Stamp changes when they do.
	Codebook() *codebook.Book
	Glosses() *codebook.Book
	// Vectors returns the stored vector of each text, which the audit has listed for this group in
	// Texts. One that is not embedded yet has nil Values.
	Vectors(ctx context.Context, embedder string, group *Group, texts []string) ([]Vector, error)
	// SampleVectors is Vectors for the samples' own texts. It also serves [study.GivenVectors].
	SampleVectors(ctx context.Context, embedder string, group *Group, samples []sample.Sample) ([]Vector, error)
	// Marked reports whether a reviewer has ever marked a sample of the group. It does no I/O.
	Marked(group *Group) bool
	// Readers lists the groups that read this one's samples. See [Group.Reads].
	// For nil it lists those that check a judge.
	Readers(group *Group) []*Group
	// Stamp changes whenever the samples, marks or vectors of these groups or their readers do. It does no I/O.
	Stamp(groups ...*Group) Stamp
	// Memory holds what has been computed for this study. Use it through [Memo].
	Memory() *Memory
}

// MostHeldReplies is about as many as stay in memory, with their readings. Each sweep of a larger study reads the store.
const MostHeldReplies = 50_000

// Vector is an embedding of length 1. Chunks is above 1 for a text pooled over several windows.
type Vector struct {
	Values []float32
	Chunks int
}

// Stamp identifies a state of some groups.
type Stamp uint64

// EachSample visits the samples of the groups that pass a test, in the plan's order.
func EachSample(ctx context.Context, data Data, passes func(*Group) bool, visit func(*sample.Sample)) error {
	for _, group := range data.Groups() {
		if !passes(group) {
			continue
		}
		samples, err := data.Samples(ctx, group)
		if err != nil {
			return err
		}
		for i := range samples {
			visit(&samples[i])
		}
	}
	return nil
}
