package grid

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

func (g *grid) texts(ctx context.Context, data audit.Data, group *audit.Group, settled bool) ([]string, error) {
	if group.Auxiliary || g.study.Embedder == study.GivenVectors && len(g.study.AllEmbedders()) == 1 {
		return nil, nil
	}
	samples, err := data.Samples(ctx, group)
	// An excluded sample keeps its vectors, so that taking it back needs no embedder.
	texts := readTexts(samples)
	if err != nil || !settled || g.isRemedy(group) {
		return texts, err
	}
	for _, text := range slices.Clone(texts) {
		if stemless := taskOf(group).stemless(text); stemless != text {
			texts = append(texts, stemless)
		}
	}
	forms, err := g.forms(ctx, data, group)
	for _, form := range forms {
		texts = append(texts, form.Text)
	}
	return texts, err
}

func (g *grid) forms(ctx context.Context, data audit.Data, group *audit.Group) (forms []audit.Form, _ error) {
	samples, err := data.Samples(ctx, group)
	if err != nil || group.Auxiliary || len(readTexts(samples)) == 0 || g.isRemedy(group) || g.lacksMasking("") != "" {
		return nil, err
	}
	l := variant{model: group.Model, wording: group.Facets.Get(wordingFacet)}
	m, err := maskerOf(g.view(audit.Scope{Ctx: ctx, Data: data}), l, group.Facets.Get(sample.Concept))
	if err != nil {
		return nil, err
	}
	for _, text := range m.apply(samples) {
		forms = append(forms, audit.Form{Of: text.sample, Name: "masked", Text: text.Masked}, audit.Form{Of: text.sample, Name: "control", Text: text.Control})
	}
	return forms, nil
}

// textsPerReply counts the text, the text without its stem, and its masked and control forms.
func (g *grid) textsPerReply() int {
	texts := 1
	if !g.wordings[0].whole {
		texts++
	}
	if g.lacksMasking("") == "" {
		texts += 2
	}
	return texts
}
