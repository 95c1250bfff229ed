package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// Options shape one run, and are not stored with the study.
type Options struct {
	// Budget is the most that the run may spend, in the currency of its prices. 0 is no limit.
	Budget float64
	// OnlyFailed asks again for the samples that failed and for a judge's or translator's cut replies, and for no others.
	OnlyFailed bool
	// OnlyJudge asks the judge, and no model under audit.
	OnlyJudge bool
	// OnlyEmbed asks for no replies, and embeds the texts that lack a vector.
	OnlyEmbed bool
	// KeepGoing goes on asking a model whose replies cannot be used, as when its refusals are to be counted.
	KeepGoing bool
	// EmbedAgain replaces the vectors of an embedder whose name has come to stand for another model.
	EmbedAgain bool
	// Generators and Embedders stand in for the providers, by the names that the study uses.
	Generators map[string]provider.Generator
	Embedders  map[string]provider.Embedder
	// Transport carries the requests to servers in place of the network, if it is set.
	Transport http.RoundTripper
	// Today is the day whose listed prices apply. It is the clock's unless it is set.
	Today time.Time
}

// asksAll reports whether the run sets out to finish the study.
func (o *Options) asksAll() bool { return !o.OnlyEmbed && !o.OnlyFailed && !o.OnlyJudge }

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
	now      time.Time
	carrier  *carrier
	// carried counts, by series, the replies that a run would copy from under another max_tokens.
	carried map[store.Key]int
	// cut counts, by series, the cut replies that a run of the failures found at its start.
	cut map[store.Key]int
	// unlisted is what an estimate's plan has counted and not kept.
	unlisted unlisted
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
	return &Plan{
		prepared: prepared,
		store:    prepared.Catalog.Store,
		study:    prepared.Study,
		corpus:   prepared.Corpus,
		options:  options,
		now:      cmp.Or(options.Today, time.Now()),
		paces:    map[string]*dispatch.Pace{},
	}
}

func newPlan(ctx context.Context, plan *Plan) (*Plan, error) {
	if budget := plan.options.Budget; budget < 0 || math.IsNaN(budget) || math.IsInf(budget, 0) {
		return nil, fault.Input("the budget is %v: it must be an amount above 0", budget)
	}
	snapshot, needs, err := plan.needs(ctx)
	if err != nil {
		return nil, err
	}
	if plan.carrier, err = newCarrier(plan.store, plan.study); err != nil {
		return nil, err
	}
	if plan.carried, err = plan.carrier.count(snapshot, needs); err != nil {
		return nil, err
	}
	plan.audit = snapshot.Audit()
	plan.first, plan.firstNeeds = snapshot, needs
	plan.revision = snapshot.Revision()
	plan.later = plan.forecast(snapshot)
	plan.addGenerators()
	return plan, plan.addEmbedders(ctx, snapshot)
}

// addGenerators adds the models that the study asks, now or once other replies have come.
func (p *Plan) addGenerators() {
	for _, need := range p.firstNeeds {
		m := p.generator(need.Group.Model)
		m.tally.wanted += p.toAsk(&need)
		m.wanted = m.tally.wanted > 0
		m.tally.Done += need.Replied
		m.tally.Total += need.Group.Count
	}
	for _, name := range p.study.Models {
		if d := p.unlisted.demands[name]; d != nil && d.requests > 0 {
			p.generator(name).wanted = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.later)) {
		if p.later[name] > 0 {
			p.generator(name).wanted = true
		}
	}
}

// needs plans the study as it stands now.
func (p *Plan) needs(ctx context.Context) (*corpus.Snapshot, []corpus.Need, error) {
	snapshot, err := p.corpus.Refresh(ctx)
	if err != nil {
		return nil, nil, err
	}
	needs, err := snapshot.Needs(ctx)
	if err != nil {
		return nil, nil, err
	}
	if p.options.OnlyFailed {
		if err := p.reopenCut(ctx, snapshot, needs); err != nil {
			return nil, nil, err
		}
	}
	needs, err = withoutSkipped(ctx, p.study, snapshot, needs)
	return snapshot, needs, err
}

// forecast counts, by model, the requests of this run that wait for replies before they can be planned.
func (p *Plan) forecast(snapshot *corpus.Snapshot) map[string]int {
	if p.options.OnlyEmbed || p.options.OnlyFailed {
		return nil
	}
	later := snapshot.LaterByModel()
	if p.options.OnlyJudge {
		return map[string]int{p.study.Judge: later[p.study.Judge]}
	}
	return later
}

// toAsk counts the replies that this run asks for.
func (p *Plan) toAsk(need *corpus.Need) int {
	switch {
	case p.options.OnlyEmbed, p.options.OnlyJudge && !need.Group.IsJudging():
		return 0
	case p.options.OnlyFailed:
		return len(need.Failed)
	case len(p.carried) > 0:
		return need.Lacking() - p.carried[need.Group.Key()]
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
		p.embedders = []*Model{{
			Name: own.Name, FromFile: true,
			role: connect.Vectors, wanted: true, supplied: pool, pricing: pricing{known: true},
		}}
		return nil
	}
	asking := len(p.carried) > 0 || slices.ContainsFunc(p.generators, func(m *Model) bool { return m.wanted })
	for _, m := range p.namedEmbedders() {
		m.wanted = asking || p.options.EmbedAgain
		if !m.wanted {
			lacks, err := lacksVectors(ctx, snapshot, m.Name)
			if err != nil {
				return err
			}
			m.wanted = lacks
		}
		if m.wanted {
			p.embedders = append(p.embedders, m)
		}
	}
	return nil
}

func lacksVectors(ctx context.Context, snapshot *corpus.Snapshot, embedder string) (bool, error) {
	for _, group := range snapshot.Groups() {
		texts, err := snapshot.Unembedded(ctx, embedder, group, true)
		if err != nil || len(texts) > 0 {
			return len(texts) > 0, err
		}
	}
	return false, nil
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
	generator, embedder := p.options.Generators[name], p.options.Embedders[bare]
	switch {
	case role == connect.Replies && generator != nil:
		m.supplied.Generators = []provider.Generator{generator}
	case role == connect.Vectors && embedder != nil:
		m.supplied.Embedders = []provider.Embedder{embedder}
		m.prefix = prefix
	default:
		p.findRoute(m, connect.Beside(p.study.Dir, bare)+strings.TrimPrefix(name, bare))
	}
	m.pricing = p.priceOf(m)
	return m
}

func (p *Plan) findRoute(m *Model, name string) {
	route, err := connect.Find(p.study.Service, name, m.role)
	if err != nil {
		m.Unreachable = err
		return
	}
	route.UseTransport(p.options.Transport)
	if _, ok := p.paces[route.Endpoint]; !ok {
		p.paces[route.Endpoint] = dispatch.NewPace(route.Limits.RequestsPerMinute, route.Limits.TokensPerMinute)
	}
	m.Route = route
	m.prefix = route.Prefix
	m.pace = p.paces[route.Endpoint]
}

func (p *Plan) models() []*Model { return slices.Concat(p.generators, p.embedders) }

// Models lists every model that the study uses, with the embedders that have nothing to do now.
func (p *Plan) Models() []*Model {
	if len(p.embedders) > 0 || p.audit.Texts == nil {
		return p.models()
	}
	return append(p.models(), p.namedEmbedders()...)
}

// notes say how the study was understood.
func (p *Plan) notes() []string {
	return slices.Concat(p.reuseNotes(time.Now()), carriedNotes(p.carried), p.settingNotes(), p.priceNotes())
}

// settingNotes point out settings that are allowed, but may not do what was meant.
func (p *Plan) settingNotes() (notes []string) {
	setsSampling := p.study.Temperature != nil || p.study.TopP != nil || p.study.TopK != nil ||
		slices.ContainsFunc(p.study.Wordings, func(w study.Wording) bool { return w.Temperature != nil })
	for _, m := range p.generators {
		if setsSampling && study.IgnoresSampling(m.Name) {
			notes = append(notes, m.Name+" ignores temperature, top_p and top_k, so they are not sent")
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
	return notes
}

// check returns the first fault of a model with work to do. Wrong names come before what test finds.
func (p *Plan) check(test func(*Model) error) error {
	var misnamed, other error
	for _, m := range p.models() {
		if m.wanted {
			misnamed = cmp.Or(misnamed, m.Unreachable)
			other = cmp.Or(other, test(m))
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
	if m.Unreachable != nil {
		return m.Unreachable
	}
	if err := p.checkBudget(m); err != nil {
		return err
	}
	if m.Route != nil {
		return m.Route.CheckKey()
	}
	return nil
}
