package engine

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/internal/run/dispatch"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// runPlan is a study with the models that it calls on. Making one writes and contacts nothing.
type runPlan struct {
	*prepared
	store   *store.Store
	options RunOptions
	// generators grows when a later stage of the plan brings a new model.
	generators, embedders []*runModel
	paces                 map[string]*dispatch.Pace
}

// runModel is a generator or an embedder.
type runModel struct {
	name string
	role connect.Role
	// wanted is set if the model has, or may come to have, work to do.
	wanted bool
	// The model is reached by route, unless it was supplied. Unreachable says why it is by neither.
	route       *connect.Route
	supplied    connect.Pool
	unreachable error
	// ofAudit marks the audit's own source of vectors.
	ofAudit bool
	price   study.Price
	priced  bool
	pace    *dispatch.Pace

	// tally is guarded by the run's lock.
	tally modelTally
}

func (m *runModel) builtIn() bool { return m.route != nil && m.route.BuiltIn() }

func (m *runModel) hosted() bool { return m.route != nil && !m.route.BuiltIn() }

func (e *Engine) planRun(ctx context.Context, s *study.Study, options RunOptions) (*runPlan, error) {
	if options.Budget < 0 || math.IsNaN(options.Budget) || math.IsInf(options.Budget, 0) {
		return nil, fault.Input("the budget is %v: it must be an amount above 0", options.Budget)
	}
	p, err := e.prepare(s)
	if err != nil {
		return nil, err
	}
	p.corpus = corpus.NewLean(e.store, p.audit)
	plan := &runPlan{prepared: p, store: e.store, options: options, paces: map[string]*dispatch.Pace{}}
	snapshot, needs, err := plan.needs(ctx)
	if err != nil {
		return nil, err
	}
	for _, need := range needs {
		m := plan.generator(need.Group.Model)
		m.wanted = m.wanted || len(plan.toAsk(need)) > 0
		m.tally.done += need.Replied
		m.tally.total += need.Group.Count
	}
	if snapshot.Later() > 0 && !options.OnlyEmbed && !options.OnlyFailed {
		for _, name := range p.study.Models {
			plan.generator(name).wanted = true
		}
	}
	return plan, plan.addEmbedders(ctx, snapshot)
}

// toAsk lists the indexes that this run asks for.
func (p *runPlan) toAsk(need corpus.Need) []int {
	switch {
	case p.options.OnlyEmbed:
		return nil
	case p.options.OnlyFailed:
		return need.Failed
	}
	return need.Missing
}

// generator returns the model of that name, and adds it if it is new.
func (p *runPlan) generator(name string) *runModel {
	if i := slices.IndexFunc(p.generators, func(m *runModel) bool { return m.name == name }); i >= 0 {
		return p.generators[i]
	}
	var supplied connect.Pool
	if generator := p.options.Generators[name]; generator != nil {
		supplied.Generators = []provider.Generator{generator}
	}
	m := p.newModel(name, connect.Replies, supplied)
	p.generators = append(p.generators, m)
	return m
}

func (p *runPlan) addEmbedders(ctx context.Context, snapshot *corpus.Snapshot) error {
	if vectorless, ok := p.audit.(audit.Vectorless); ok && vectorless.NeedsNoVectors() {
		return nil
	}
	if source, ok := p.audit.(audit.VectorSource); ok {
		if name, embedder := source.Embedder(); embedder != nil {
			pool := connect.Pool{Embedders: []provider.Embedder{embedder}, Concurrency: 1}
			p.embedders = []*runModel{{name: name, role: connect.Vectors, wanted: true, supplied: pool, ofAudit: true, priced: true}}
			return nil
		}
	}
	asking := slices.ContainsFunc(p.generators, func(m *runModel) bool { return m.wanted })
	for _, name := range p.study.AllEmbedders() {
		if name == study.GivenVectors {
			continue
		}
		var supplied connect.Pool
		if embedder := p.options.Embedders[name]; embedder != nil {
			supplied.Embedders = []provider.Embedder{embedder}
		}
		m := p.newModel(name, connect.Vectors, supplied)
		m.wanted = asking
		for groups := snapshot.Groups(); !m.wanted && len(groups) > 0; groups = groups[1:] {
			texts, err := snapshot.Unembedded(ctx, name, groups[0], true)
			if err != nil {
				return err
			}
			m.wanted = len(texts) > 0
		}
		if m.wanted {
			p.embedders = append(p.embedders, m)
		}
	}
	return nil
}

func (p *runPlan) newModel(name string, role connect.Role, supplied connect.Pool) *runModel {
	m := &runModel{name: name, role: role, supplied: supplied}
	m.price, m.priced = p.study.Prices[name]
	m.priced = m.priced || study.BuiltIn(name)
	if supplied.Size() > 0 {
		return m
	}
	if m.route, m.unreachable = connect.Find(p.study.Service, connect.Beside(p.study.Dir, name), role); m.unreachable == nil {
		endpoint, limits := m.route.Endpoint, m.route.Limits
		if _, ok := p.paces[endpoint]; !ok {
			p.paces[endpoint] = dispatch.NewPace(limits.RequestsPerMinute, limits.TokensPerMinute)
		}
		m.pace = p.paces[endpoint]
	}
	return m
}

func (p *runPlan) models() []*runModel { return slices.Concat(p.generators, p.embedders) }

// priceNotes points out a price that would count a model's replies as free, and a budget that a reply could pass.
func (p *runPlan) priceNotes() (notes []string) {
	for _, m := range p.generators {
		if m.price.Input > 0 && m.price.Output == 0 {
			notes = append(notes, fmt.Sprintf("[prices.%q] gives no output price, so the cost counts only the prompts", m.name))
		}
	}
	if p.options.Budget > 0 && p.study.MaxTokens == 0 && slices.ContainsFunc(p.generators, (*runModel).hosted) {
		notes = append(notes, "without max_tokens, a reply over twice as long as any before it could pass the budget")
	}
	return notes
}

// checkNames finds the first model with work to do whose name leads nowhere.
func (p *runPlan) checkNames() error {
	for _, m := range p.models() {
		if m.wanted && m.unreachable != nil {
			return m.unreachable
		}
	}
	return nil
}

// checkAccess is checkNames, and then the keys and the prices that a budget needs.
func (p *runPlan) checkAccess() error {
	if err := p.checkNames(); err != nil {
		return err
	}
	for _, m := range p.models() {
		if err := p.checkModel(m); m.wanted && err != nil {
			return err
		}
	}
	return nil
}

func (p *runPlan) checkModel(m *runModel) error {
	switch {
	case m.unreachable != nil:
		return m.unreachable
	case p.options.Budget > 0 && !m.priced:
		return fault.Input("a budget needs the price of %s: add [prices.%q] to the study file, with input and output for a million tokens", m.name, m.name)
	case m.route != nil:
		return m.route.CheckKey()
	}
	return nil
}
