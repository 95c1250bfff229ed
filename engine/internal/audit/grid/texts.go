package grid

import (
	"context"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

func (g *grid) texts(ctx context.Context, data audit.Data, group *audit.Group, settled bool) ([]string, error) {
	if g.study.Embedder == study.GivenVectors && len(g.study.AllEmbedders()) == 1 {
		return nil, nil
	}
	samples, err := data.Samples(ctx, group)
	// An excluded sample keeps its vectors, so that taking it back needs no embedder.
	texts := readTexts(samples)
	if err != nil || !settled {
		return texts, err
	}
	forms, err := g.forms(ctx, data, group)
	for _, form := range forms {
		texts = append(texts, form.Text)
	}
	return texts, err
}

func (g *grid) forms(ctx context.Context, data audit.Data, group *audit.Group) (forms []audit.Form, _ error) {
	samples, err := data.Samples(ctx, group)
	if err != nil || len(readTexts(samples)) == 0 || g.lacksMasking("") != "" {
		return nil, err
	}
	l := variant{model: group.Model, wording: group.Facets.Get(wordingFacet)}
	m, err := maskerOf(g.view(ctx, data), l, group.Facets.Get(sample.Concept))
	if err != nil {
		return nil, err
	}
	for _, text := range m.apply(samples) {
		forms = append(forms, audit.Form{Of: text.sample, Name: "masked", Text: text.Masked}, audit.Form{Of: text.sample, Name: "control", Text: text.Control})
	}
	return forms, nil
}

// textsPerReply counts the sentence, and its masked and control forms.
func (g *grid) textsPerReply() int {
	if g.lacksMasking("") != "" {
		return 1
	}
	return 3
}
