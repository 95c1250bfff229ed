package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/internal/model/local"
	"github.com/troposcope/troposcope/engine/internal/model/prices"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/table"
)

// What an estimate takes a reply, and a prompt that is not written yet, to be in tokens.
const (
	assumedReplyTokens  = 200
	assumedPromptTokens = 150
)

// mostListed bounds the memory that an estimate takes.
const mostListed = 100_000

// Estimate is what a run would ask for and cost.
type Estimate struct {
	Study string
	// Notes say how the study was understood, and Warnings what would keep the run from starting.
	Notes, Warnings []string
	// Prompts holds the first 100,000, and Unlisted counts any others.
	Prompts           []PlannedPrompt
	Unlisted          int
	Models, Embedders []ModelEstimate
	// Requests counts the requests for replies. Later of them depend on replies that are yet to
	// come, so they are estimated and are not among Prompts.
	Requests, Later int
	// Samples is how many the requests are to bring. It is more if a reply may hold several.
	Samples int
	// Items counts the distinct items of a study that has them.
	Items int
	// Cost is undefined if a model with work to do has no price.
	Cost table.Number
	// PricesOf is the day of the built-in list of prices, which is in US dollars. It is zero if the cost does not rest on that.
	PricesOf time.Time
}

// PlannedPrompt is one prompt to one model, with the replies that are stored and those to ask for.
type PlannedPrompt struct {
	Facets           sample.Facets
	Model, Prompt    string
	Settings         provider.Settings
	Stored, Requests int
}

// ModelEstimate is one model's part of an estimate.
type ModelEstimate struct {
	Model string
	// Stored and Lacking count replies, or for an embedder Lacking counts texts.
	Stored, Lacking int
	Usage           provider.Usage
	Cost            table.Number
	// Basis says what the tokens were reckoned from.
	Basis string
}

// unlisted sums the groups of a huge study that an estimate does not hold. The store has nothing of them.
type unlisted struct {
	groups  int
	demands map[string]*demand
	items   map[string]bool
}

// NewSketch is [NewPlan] in bounded memory, for [Plan.Estimate] alone.
func NewSketch(ctx context.Context, prepared *studies.Prepared, options Options) (*Plan, error) {
	p := emptyPlan(prepared, options)
	p.unlisted = unlisted{demands: map[string]*demand{}, items: map[string]bool{}}
	p.corpus.Sketch(mostListed, func(g *audit.Group) {
		d := cmp.Or(p.unlisted.demands[g.Model], &demand{})
		d.add(g, p.toAsk(&corpus.Need{Group: g}))
		p.unlisted.groups++
		p.unlisted.demands[g.Model] = d
		p.unlisted.items[g.Facets.Get(sample.Item)] = true
	})
	return newPlan(ctx, p)
}

// Estimate reckons the run without making it. It needs no key, contacts nothing and writes nothing.
func (p *Plan) Estimate(ctx context.Context) (*Estimate, error) {
	if err := p.check(func(m *Model) error { return m.Unreachable }); err != nil {
		return nil, err
	}
	if err := p.readPast(ctx); err != nil {
		return nil, err
	}
	estimate := &Estimate{Study: p.study.FullName(), Items: p.countItems(), Cost: table.Num(0)}
	estimate.Notes = slices.Concat(p.prepared.Record.Notes, p.notes())
	demands := p.sumDemands(estimate)
	// Work that only serves the study, such as a judge's, is not embedded. Nor is thinking.
	var embedded, written int
	for _, m := range p.generators {
		d := demands[m.Name]
		own := d.estimate(m, cmp.Or(p.audit.ReplyTokens, assumedReplyTokens))
		estimate.Models = append(estimate.Models, estimate.price(p, m, own))
		estimate.Requests += d.requests
		estimate.Samples += d.samples
		if slices.Contains(p.study.Models, m.Name) {
			embedded += d.samples - d.auxiliary
			written += min(own.Usage.Output, (d.samples-d.auxiliary)*assumedReplyTokens)
		}
	}
	estimate.Notes = append(estimate.Notes, p.flexNotes(estimate.Models)...)
	texts, basis := 1, "about one text for each new sample, and those that lack a vector now"
	if p.audit.TextsPerReply > 1 {
		texts = p.audit.TextsPerReply
		basis = fmt.Sprintf("up to %d texts for each new sample, and those that lack a vector now", texts)
	}
	for _, m := range p.embedders {
		own := ModelEstimate{Lacking: texts * embedded, Usage: provider.Usage{Input: texts * written}, Basis: basis}
		if err := own.addUnembedded(ctx, p.first, m.Name); err != nil {
			return nil, err
		}
		estimate.Embedders = append(estimate.Embedders, estimate.price(p, m, own))
	}
	return estimate, nil
}

// sumDemands gives each model's demand, and lists the prompts in the estimate.
func (p *Plan) sumDemands(estimate *Estimate) map[string]*demand {
	demands := map[string]*demand{}
	for _, m := range p.generators {
		var d demand
		if unlisted := p.unlisted.demands[m.Name]; unlisted != nil {
			d = *unlisted
		}
		later := p.later[m.Name]
		if like := p.first.LaterLike(m.Name); like != nil {
			d.add(like, later)
		} else {
			d.addUnwritten(later)
		}
		demands[m.Name] = &d
		estimate.Later += later
	}
	for _, need := range p.firstNeeds {
		g, requests := need.Group, p.toAsk(&need)
		demands[g.Model].add(g, requests)
		if len(estimate.Prompts) < mostListed {
			estimate.Prompts = append(estimate.Prompts, PlannedPrompt{
				Facets: g.Facets, Model: g.Model, Prompt: g.Prompt, Settings: g.Settings,
				Stored: need.Replied + p.carried[g.Key()], Requests: requests,
			})
		}
	}
	estimate.Unlisted = p.unlisted.groups + len(p.firstNeeds) - len(estimate.Prompts)
	return demands
}

func (p *Plan) countItems() int {
	items := map[string]bool{"": true}
	maps.Copy(items, p.unlisted.items)
	for _, group := range p.first.Groups() {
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
	if m.Route != nil && (m.Route.Limits.KeyEnv != "" || len(m.Route.Limits.HeadersEnv) > 0) {
		e.Notes = append(e.Notes, m.Name+" is asked at "+m.Route.Destination(m.Route.Servers...))
	}
	if m.builtIn() && !local.Cached(m.Route.Name) {
		e.Notes = append(e.Notes, m.Name+" will be downloaded into "+local.CacheDir())
	}
	if m.pricing.listed {
		e.PricesOf = prices.Date()
	}
	own.Cost = m.expectedCost(own.Usage)
	e.Cost = addCosts(e.Cost, own.Cost)
	if err := plan.checkModel(m); err != nil {
		e.Warnings = append(e.Warnings, err.Error())
	}
	return own
}

// demand sums what a run would ask of one model.
type demand struct {
	requests, samples, input int
	// auxiliary counts those of the samples that only serve the study, as when a model is its own judge.
	auxiliary int
	// limits sums the token limits of the requests that have one, and unlimited counts the others' samples.
	limits, unlimited int
	// brief counts those of the unlimited whose groups know their replies' length, and briefTokens sums that.
	brief, briefTokens int
}

func (d *demand) add(g *audit.Group, requests int) {
	const framing = 8
	samples := requests * max(g.PerReply, 1)
	d.requests += requests
	d.samples += samples
	if g.Auxiliary {
		d.auxiliary += samples
	}
	d.limits += requests * g.Settings.MaxTokens
	d.input += requests * (dispatch.Tokens(len(g.Prompt)+len(g.Settings.System)) + framing)
	if g.Settings.MaxTokens == 0 {
		d.unlimited += samples
	}
	if g.Settings.MaxTokens == 0 && g.ReplyTokens > 0 {
		d.brief += samples
		d.briefTokens += samples * g.ReplyTokens
	}
}

// addUnwritten adds requests of whose prompts nothing is known yet.
func (d *demand) addUnwritten(requests int) {
	d.requests += requests
	d.samples += requests
	d.unlimited += requests
	d.input += requests * assumedPromptTokens
}

// estimate takes a reply's length from the stored ones, or else from its limit, or else from the guess.
func (d *demand) estimate(m *Model, guess int) ModelEstimate {
	if d.brief > 0 {
		guess = (d.briefTokens + (d.unlimited-d.brief)*guess) / d.unlimited
	}
	own := ModelEstimate{Stored: m.tally.Done, Lacking: d.requests}
	own.Usage = provider.Usage{Input: d.input, Output: d.limits + d.unlimited*guess}
	switch past := m.past; {
	case past.samples > 0:
		mean := float64(past.output) / float64(past.samples)
		own.Usage.Output = int(mean * float64(d.samples))
		own.Basis = fmt.Sprintf("%d tokens a sample, the mean of %d stored", int(mean), past.samples)
	case d.limits > 0 && d.unlimited == 0:
		own.Basis = fmt.Sprintf("every reply is taken to reach its token limit of %d", d.limits/d.requests)
	default:
		own.Basis = fmt.Sprintf("a guess of %d tokens a sample; a model that thinks may bill %d", guess, 10*assumedReplyTokens)
	}
	return own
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
