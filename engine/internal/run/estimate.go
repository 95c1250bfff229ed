package run

import (
	"cmp"
	"context"
	"fmt"

	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/model/local"
	"github.com/troposcope/troposcope/engine/internal/run/dispatch"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// What an estimate takes a reply, and a prompt that is not written yet, to be in tokens.
const (
	assumedReplyTokens  = 200
	assumedPromptTokens = 150
)

// Estimate is what a run would ask for and cost.
type Estimate struct {
	Study string
	// Notes say how the study was understood, and Warnings what would keep the run from starting.
	Notes, Warnings   []string
	Prompts           []PlannedPrompt
	Models, Embedders []ModelEstimate
	// Requests counts the requests for replies. Later of them depend on replies that are yet to
	// come, so they are estimated and are not among Prompts.
	Requests, Later int
	// Items counts the distinct items of a study that has them.
	Items int
	// Cost is undefined if a model with work to do has no price.
	Cost table.Number
}

// PlannedPrompt is one prompt to one model, with the samples that are stored and those to ask for.
type PlannedPrompt struct {
	Facets           sample.Facets
	Model, Prompt    string
	Settings         provider.Settings
	Stored, Requests int
}

// ModelEstimate is one model's part of an estimate.
type ModelEstimate struct {
	Model string
	// Stored and Lacking count samples, or for an embedder Lacking counts texts.
	Stored, Lacking int
	Usage           provider.Usage
	Cost            table.Number
	// Basis says what the tokens were reckoned from.
	Basis string
}

// Estimate reckons the run without making it. It needs no key, contacts nothing and writes nothing.
func (p *Plan) Estimate(ctx context.Context) (*Estimate, error) {
	if err := p.check(func(m *Model) error { return m.Unreachable }); err != nil {
		return nil, err
	}
	snapshot, needs, err := p.needs(ctx)
	if err != nil {
		return nil, err
	}
	estimate := &Estimate{Study: p.study.FullName(), Notes: p.priceNotes(), Items: countItems(snapshot), Cost: table.Num(0)}
	for _, need := range needs {
		g := need.Group
		estimate.Prompts = append(estimate.Prompts, PlannedPrompt{g.Facets, g.Model, g.Prompt, g.Settings, need.Replied, len(p.toAsk(need))})
	}
	if !p.options.OnlyEmbed && !p.options.OnlyFailed {
		estimate.Later = snapshot.Later()
	}
	written := 0
	for _, m := range p.generators {
		own, err := p.estimateReplies(ctx, snapshot, needs, m, min(snapshot.LaterByModel()[m.Name], estimate.Later))
		if err != nil {
			return nil, err
		}
		estimate.Models = append(estimate.Models, estimate.price(p, m, own))
		estimate.Requests += own.Lacking
		written += min(own.Usage.Output, own.Lacking*assumedReplyTokens) // thinking is not embedded
	}
	texts, basis := 1, "about one text for each new reply, and those that lack a vector now"
	if p.audit.TextsPerReply > 1 {
		texts = p.audit.TextsPerReply
		basis = fmt.Sprintf("up to %d texts for each new reply, and those that lack a vector now", texts)
	}
	for _, m := range p.embedders {
		own := ModelEstimate{Lacking: texts * estimate.Requests, Usage: provider.Usage{Input: texts * written}, Basis: basis}
		if err := own.addUnembedded(ctx, snapshot, m.Name); err != nil {
			return nil, err
		}
		estimate.Embedders = append(estimate.Embedders, estimate.price(p, m, own))
	}
	return estimate, nil
}

func countItems(snapshot *corpus.Snapshot) int {
	items := map[string]bool{"": true}
	for _, group := range snapshot.Groups() {
		items[group.Facets.Get(sample.Item)] = true
	}
	return len(items) - 1
}

// price completes a model's estimate and adds it to the whole.
func (e *Estimate) price(plan *Plan, m *Model, own ModelEstimate) ModelEstimate {
	own.Model, own.Cost = m.Name, table.Num(0)
	if !m.wanted {
		return own
	}
	if m.Route != nil && m.Route.Limits.KeyEnv != "" {
		e.Notes = append(e.Notes, m.Name+" is asked at "+m.Route.Destination(m.Route.Servers...))
	}
	if m.builtIn() && !local.Cached(m.Route.Name) {
		e.Notes = append(e.Notes, m.Name+" will be downloaded into "+local.CacheDir())
	}
	own.Cost = m.cost(own.Usage)
	e.Cost = addCosts(e.Cost, own.Cost)
	if err := plan.checkModel(m); err != nil {
		e.Warnings = append(e.Warnings, err.Error())
	}
	return own
}

func (p *Plan) estimateReplies(ctx context.Context, snapshot *corpus.Snapshot, needs []corpus.Need, m *Model, later int) (ModelEstimate, error) {
	const enoughSeen, framing = 200, 8
	own := ModelEstimate{Lacking: later, Usage: provider.Usage{Input: later * assumedPromptTokens}}
	var seen, seenTokens, limit int
	for _, need := range needs {
		g := need.Group
		if g.Model != m.Name {
			continue
		}
		lacking := len(p.toAsk(need))
		own.Stored, own.Lacking, limit = own.Stored+need.Replied, own.Lacking+lacking, max(limit, g.Settings.MaxTokens)
		own.Usage.Input += lacking * (dispatch.Tokens(len(g.Prompt)+len(g.Settings.System)) + framing)
		if seen >= enoughSeen {
			continue
		}
		samples, err := snapshot.Samples(ctx, g)
		if err != nil {
			return own, err
		}
		for i := range samples {
			if tokens := samples[i].Reply.Usage.Output; tokens > 0 {
				seen, seenTokens = seen+1, seenTokens+tokens
			}
		}
	}
	switch {
	case seen > 0:
		own.Usage.Output, own.Basis = own.Lacking*seenTokens/seen, fmt.Sprintf("%d tokens a reply, the mean of %d stored", seenTokens/seen, seen)
	case limit > 0:
		own.Usage.Output, own.Basis = own.Lacking*limit, fmt.Sprintf("every reply is taken to reach its token limit of %d", limit)
	default:
		guess := cmp.Or(p.audit.ReplyTokens, assumedReplyTokens)
		own.Usage.Output = own.Lacking * guess
		own.Basis = fmt.Sprintf("a guess of %d tokens a reply; a model that thinks may bill %d", guess, 10*assumedReplyTokens)
	}
	return own, nil
}

func (m *ModelEstimate) addUnembedded(ctx context.Context, snapshot *corpus.Snapshot, embedder string) error {
	for _, group := range snapshot.Groups() {
		texts, err := snapshot.Unembedded(ctx, embedder, group, true)
		if err != nil {
			return err
		}
		m.Lacking += len(texts)
		for _, text := range texts {
			m.Usage.Input += dispatch.Tokens(len(text))
		}
	}
	return nil
}
