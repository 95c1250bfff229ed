package design

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Texts lists what a group needs vectors for: each text, and once the asking is over each without its stem.
// An excluded sample keeps its vectors, so that taking it back needs no embedder.
func (d *Design) Texts(ctx context.Context, data audit.Data, group *audit.Group, settled bool) (texts []string, _ error) {
	task, isCell := group.Task.(*Task)
	// Languages are compared by their images' English names, for vectors mostly tell which language a text is in.
	if !isCell || group.IsPeople() || group.Facets.Get(sample.Language) != "" {
		return nil, nil
	}
	if d.Study.Embedder == study.GivenVectors && len(d.Study.AllEmbedders()) == 1 {
		return nil, nil
	}
	samples, err := data.Samples(ctx, group)
	for i := range samples {
		if samples[i].Status == sample.OK {
			texts = append(texts, samples[i].Text)
		}
	}
	if err != nil || !settled || d.IsRemedy(group) {
		return texts, err
	}
	for _, text := range slices.Clone(texts) {
		if stemless := task.Stemless(text); stemless != text {
			texts = append(texts, stemless)
		}
	}
	return texts, nil
}

// TextsPerReply is the most that [Design.Texts] lists for a reply.
func (d *Design) TextsPerReply() int {
	if d.Main().Whole {
		return 1
	}
	return 2
}
