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
	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/studies"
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
	// KeepGoing goes on asking a model whose replies cannot be used, as when its refusals are to be counted.
	KeepGoing bool
	// EmbedAgain replaces the vectors of an embedder whose name has come to stand for another model.
	EmbedAgain bool
	// Generators and Embedders stand in for the providers, by the names that the study uses.
	Generators map[string]provider.Generator
	Embedders  map[string]provider.Embedder
}

// Plan is a study with the models that it calls on. Making one writes and contacts nothing.
type Plan struct {
	prepared *studies.Prepared
	store    *store.Store
	study    *study.Study
	audit    *audit.Audit
	corpus   *corpus.Corpus
	options  Options
	// first is the study as it stood when the plan was made, with its needs and its later requests by model.
	first      *corpus.Snapshot
	firstNeeds []corpus.Need
	later      map[string]int
	// revision is the store's when the plan was made.
	revision uint64
	// dropped is what an estimate's plan has counted and not kept.
	dropped dropped
	// generators grows when a later stage of the plan brings a new model.
	generators, embedders []*Model
	paces                 map[string]*dispatch.Pace
}

// NewPlan finds the models that have work to do for a study that has just been prepared.
func NewPlan(ctx context.Context, prepared *studies.Prepared, options Options) (*Plan, error) {
	return newPlan(ctx, emptyPlan(prepared, options))
}

func emptyPlan(prepared *studies.Prepared, options Options) *Plan {
	prepared.Corpus.ForRun()
	return &Plan{prepared: prepared, store: prepared.Catalog.Store, study: prepared.Study, corpus: prepared.Corpus, options: options}
}

func newPlan(ctx context.Context, plan *Plan) (*Plan, error) {
	if options := plan.options; options.Budget < 0 || math.IsNaN(options.Budget) || math.IsInf(options.Budget, 0) {
		return nil, fault.Input("the budget is %v: it must be an amount above 0", options.Budget)
	}
	plan.paces = map[string]*dispatch.Pace{}
	snapshot, needs, err := plan.needs(ctx)
	if err != nil {
		return nil, err
	}
	plan.audit = snapshot.Audit()
	for _, need := range needs {
		m := plan.generator(need.Group.Model)
		m.tally.wanted += plan.toAsk(&need)
		m.wanted = m.tally.wanted > 0
		m.tally.Done += need.Replied
		m.tally.Total += need.Group.Count
	}
	for _, name := range plan.study.Models {
		if d := plan.dropped.demands[name]; d != nil && d.requests > 0 {
			plan.generator(name).wanted = true
		}
	}
	plan.later = plan.forecast(snapshot)
	for _, name := range slices.Sorted(maps.Keys(plan.later)) {
		if plan.later[name] > 0 {
			plan.generator(name).wanted = true
		}
	}
	plan.first, plan.firstNeeds, plan.revision = snapshot, needs, snapshot.Revision()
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

// forecast counts, by model, the requests of this run that wait for replies before they can be planned.
func (p *Plan) forecast(snapshot *corpus.Snapshot) map[string]int {
	if p.options.OnlyEmbed || p.options.OnlyFailed {
		return nil
	}
	return snapshot.LaterByModel()
}

// toAsk counts the replies that this run asks for.
func (p *Plan) toAsk(need *corpus.Need) int {
	switch {
	case p.options.OnlyEmbed:
		return 0
	case p.options.OnlyFailed:
		return len(need.Failed)
	}
	return need.Lacking()
}

// allowance is the most replies that the run may ask for. A forecast may be short, so it counts twice.
func (p *Plan) allowance() (replies int) {
	for _, m := range p.generators {
		replies += m.tally.wanted + 2*p.later[m.Name]
	}
	return replies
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
		m.wanted = asking || p.options.EmbedAgain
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
	bare, prefix := study.SplitEmbedder(name)
	m.price, m.Priced = p.study.Prices[bare]
	m.Priced = m.Priced || study.BuiltIn(name)
	if generator := p.options.Generators[name]; generator != nil && role == connect.Replies {
		m.supplied.Generators = []provider.Generator{generator}
		return m
	}
	if embedder := p.options.Embedders[bare]; embedder != nil && role == connect.Vectors {
		m.supplied.Embedders, m.prefix = []provider.Embedder{embedder}, prefix
		return m
	}
	if m.Route, m.Unreachable = connect.Find(p.study.Service, connect.Beside(p.study.Dir, bare)+name[len(bare):], role); m.Unreachable == nil {
		m.prefix = m.Route.Prefix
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

// notes points out settings that are allowed, but may not do what was meant.
func (p *Plan) notes() (notes []string) {
	for _, m := range p.generators {
		if m.price.Input > 0 && m.price.Output == 0 {
			notes = append(notes, fmt.Sprintf("[prices.%q] gives no output price, so the cost counts only the prompts", m.Name))
		}
		if p.study.Thinking != "" && !study.MayThink(m.Name) {
			notes = append(notes, m.Name+" cannot think, and goes without the thinking key")
		}
	}
	for _, m := range p.embedders {
		if prefix := m.lackingPrefix(); prefix != "" {
			notes = append(notes, fmt.Sprintf("%s was trained with a prefix on each text: set embedder_prefix = %q", m.Name, prefix))
		}
	}
	billsOutput := func(m *Model) bool { return m.wanted && m.price.Output > 0 }
	if p.options.Budget > 0 && p.study.MaxTokens == 0 && slices.ContainsFunc(p.generators, billsOutput) {
		notes = append(notes, fmt.Sprintf("with a budget and no max_tokens, a reply may have up to %d tokens; one that is cut there fails", dispatch.BudgetLimit))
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
		bare, _ := study.SplitEmbedder(m.Name)
		return fault.Input("a budget needs the price of %s: add [prices.%q] to the study file, with input and output for a million tokens", bare, bare)
	case m.Route != nil:
		return m.Route.CheckKey()
	}
	return nil
}
