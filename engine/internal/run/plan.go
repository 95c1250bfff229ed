package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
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

// Options shape one run, and are not stored with the study.
type Options struct {
	// Budget is the most that the run may spend, in the currency of the study's prices. 0 is no limit.
	Budget float64
	// OnlyFailed asks again for the samples that failed, and for no others.
	OnlyFailed bool
	// OnlyEmbed asks for no replies, and embeds the texts that lack a vector.
	OnlyEmbed bool
	// Generators and Embedders stand in for the providers, by the names that the study uses.
	Generators map[string]provider.Generator
	Embedders  map[string]provider.Embedder
}

// Plan is a study with the models that it calls on. Making one writes and contacts nothing.
type Plan struct {
	store   *store.Store
	study   *study.Study
	audit   *audit.Audit
	corpus  *corpus.Corpus
	options Options
	// generators grows when a later stage of the plan brings a new model.
	generators, embedders []*Model
	paces                 map[string]*dispatch.Pace
}

// Model is a generator or an embedder.
type Model struct {
	Name string
	// Route is nil if the caller supplied the model, or if Unreachable says why there is none.
	Route       *connect.Route
	Unreachable error
	// OfAudit marks the audit's own source of vectors.
	OfAudit, Priced bool

	role     connect.Role
	supplied connect.Pool
	price    study.Price
	pace     *dispatch.Pace
	// wanted is set if the model has, or may come to have, work to do.
	wanted bool
	// tally is guarded by the run's lock.
	tally tally
}

func (m *Model) builtIn() bool { return m.Route != nil && m.Route.BuiltIn() }

func (m *Model) hosted() bool { return m.Route != nil && !m.Route.BuiltIn() }

// NewPlan finds the models that have work to do for a study, whose corpus is given.
func NewPlan(ctx context.Context, db *store.Store, s *study.Study, c *corpus.Corpus, options Options) (*Plan, error) {
	if options.Budget < 0 || math.IsNaN(options.Budget) || math.IsInf(options.Budget, 0) {
		return nil, fault.Input("the budget is %v: it must be an amount above 0", options.Budget)
	}
	plan := &Plan{store: db, study: s, corpus: c, options: options, paces: map[string]*dispatch.Pace{}}
	snapshot, needs, err := plan.needs(ctx)
	if err != nil {
		return nil, err
	}
	plan.audit = snapshot.Audit()
	for _, need := range needs {
		m := plan.generator(need.Group.Model)
		m.wanted = m.wanted || len(plan.toAsk(need)) > 0
		m.tally.Done += need.Replied
		m.tally.Total += need.Group.Count
	}
	for _, name := range slices.Sorted(maps.Keys(snapshot.LaterByModel())) {
		if snapshot.LaterByModel()[name] > 0 && !options.OnlyEmbed && !options.OnlyFailed {
			plan.generator(name).wanted = true
		}
	}
	return plan, plan.addEmbedders(ctx, snapshot)
}

// needs plans the study as it stands now.
func (p *Plan) needs(ctx context.Context) (*corpus.Snapshot, []corpus.Need, error) {
	snapshot, err := p.corpus.Refresh(ctx)
	if err != nil {
		return nil, nil, err
	}
	needs, err := snapshot.Needs(ctx)
	return snapshot, needs, err
}

// toAsk lists the indexes that this run asks for.
func (p *Plan) toAsk(need corpus.Need) []int {
	switch {
	case p.options.OnlyEmbed:
		return nil
	case p.options.OnlyFailed:
		return need.Failed
	}
	return need.Missing
}

// generator returns the model of that name, and adds it if it is new.
func (p *Plan) generator(name string) *Model {
	if i := slices.IndexFunc(p.generators, func(m *Model) bool { return m.Name == name }); i >= 0 {
		return p.generators[i]
	}
	m := p.newModel(name, connect.Replies)
	p.generators = append(p.generators, m)
	return m
}

func (p *Plan) addEmbedders(ctx context.Context, snapshot *corpus.Snapshot) error {
	if p.audit.Texts == nil {
		return nil
	}
	if own := p.audit.Embedder; own != nil {
		pool := connect.Pool{Embedders: []provider.Embedder{own.Embedder}, Concurrency: 1}
		p.embedders = []*Model{{Name: own.Name, role: connect.Vectors, wanted: true, supplied: pool, OfAudit: true, Priced: true}}
		return nil
	}
	asking := slices.ContainsFunc(p.generators, func(m *Model) bool { return m.wanted })
	for _, m := range p.namedEmbedders() {
		m.wanted = asking
		for groups := snapshot.Groups(); !m.wanted && len(groups) > 0; groups = groups[1:] {
			texts, err := snapshot.Unembedded(ctx, m.Name, groups[0], true)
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

func (p *Plan) namedEmbedders() (models []*Model) {
	for _, name := range p.study.AllEmbedders() {
		if name != study.GivenVectors {
			models = append(models, p.newModel(name, connect.Vectors))
		}
	}
	return models
}

func (p *Plan) newModel(name string, role connect.Role) *Model {
	m := &Model{Name: name, role: role}
	m.price, m.Priced = p.study.Prices[name]
	m.Priced = m.Priced || study.BuiltIn(name)
	if generator := p.options.Generators[name]; generator != nil && role == connect.Replies {
		m.supplied.Generators = []provider.Generator{generator}
		return m
	}
	if embedder := p.options.Embedders[name]; embedder != nil && role == connect.Vectors {
		m.supplied.Embedders = []provider.Embedder{embedder}
		return m
	}
	if m.Route, m.Unreachable = connect.Find(p.study.Service, connect.Beside(p.study.Dir, name), role); m.Unreachable == nil {
		endpoint, limits := m.Route.Endpoint, m.Route.Limits
		if _, ok := p.paces[endpoint]; !ok {
			p.paces[endpoint] = dispatch.NewPace(limits.RequestsPerMinute, limits.TokensPerMinute)
		}
		m.pace = p.paces[endpoint]
	}
	return m
}

func (p *Plan) models() []*Model { return slices.Concat(p.generators, p.embedders) }

// Models lists every model that the study uses, with the embedders that have nothing to do now.
func (p *Plan) Models() []*Model {
	if len(p.embedders) > 0 || p.audit.Texts == nil {
		return p.models()
	}
	return append(p.models(), p.namedEmbedders()...)
}

// priceNotes points out a price that would count a model's replies as free, and a budget that a reply could pass.
func (p *Plan) priceNotes() (notes []string) {
	for _, m := range p.generators {
		if m.price.Input > 0 && m.price.Output == 0 {
			notes = append(notes, fmt.Sprintf("[prices.%q] gives no output price, so the cost counts only the prompts", m.Name))
		}
	}
	if p.options.Budget > 0 && p.study.MaxTokens == 0 && slices.ContainsFunc(p.generators, (*Model).hosted) {
		notes = append(notes, "without max_tokens, a reply over twice as long as any before it could pass the budget")
	}
	return notes
}

// check returns the first fault of a model with work to do. Wrong names come before what test finds.
func (p *Plan) check(test func(*Model) error) error {
	var misnamed, other error
	for _, m := range p.models() {
		if m.wanted {
			misnamed, other = cmp.Or(misnamed, m.Unreachable), cmp.Or(other, test(m))
		}
	}
	return cmp.Or(misnamed, other)
}

// CheckEmbedders reports a wrong embedder or a missing key, even if there is nothing to embed yet.
func (p *Plan) CheckEmbedders() (err error) {
	for _, m := range p.namedEmbedders() {
		err = cmp.Or(err, p.checkModel(m))
	}
	return err
}

func (p *Plan) checkModel(m *Model) error {
	switch {
	case m.Unreachable != nil:
		return m.Unreachable
	case p.options.Budget > 0 && !m.Priced:
		return fault.Input("a budget needs the price of %s: add [prices.%q] to the study file, with input and output for a million tokens", m.Name, m.Name)
	case m.Route != nil:
		return m.Route.CheckKey()
	}
	return nil
}
