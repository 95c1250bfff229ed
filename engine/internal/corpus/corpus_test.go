package corpus_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/anchors"
	"github.com/troposcope/troposcope/engine/internal/audit/grid"
	"github.com/troposcope/troposcope/engine/internal/audit/meaning"
	"github.com/troposcope/troposcope/engine/internal/audit/syntax"
	"github.com/troposcope/troposcope/engine/internal/audit/values"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
	"github.com/troposcope/troposcope/testdata/must"
)

func openStore(t *testing.T, content []byte) *store.Store {
	path := filepath.Join(t.TempDir(), "test.db")
	must.Get(0, os.WriteFile(path, content, 0o644))
	s := must.Get(store.Open(path))
	t.Cleanup(func() { must.Get(0, s.Close()) })
	return s
}

// reader is a Task that reads a reply by a function of its text.
type reader func(text string) []audit.Reading

func (r reader) Read(_ *audit.Group, reply provider.Reply) []audit.Reading { return r(reply.Text) }

func whole(text string) []audit.Reading { return []audit.Reading{{Status: sample.OK, Text: text}} }

// upgrade is an audit as a later version might have it: every prompt and setting differs, and so does every reader.
type upgrade struct {
	read reader
	done map[*audit.Group]bool
}

func (u upgrade) groups(groups []*audit.Group) {
	for _, g := range groups {
		if !u.done[g] && g.Planned == nil && g.Source == "" && g.Prompt != "" {
			g.Prompt = "Please: " + strings.ToLower(g.Prompt)
			g.Settings.System = "Be brief."
		}
		// The grid and the judge keep what they need in their tasks, and translations are all that words other prompts.
		u.done[g] = true
		if g.Facets.Get(sample.Concept) == "" && !g.IsJudging() {
			g.Task = u.read
		}
	}
}

func (u upgrade) plan(plan audit.Plan) audit.Plan {
	u.groups(plan.Groups)
	for i, stage := range plan.Stages {
		u.groups(stage.After)
		plan.Stages[i].Plan = func(ctx context.Context, data audit.Data) (audit.Plan, error) {
			later, err := stage.Plan(ctx, data)
			return u.plan(later), err
		}
	}
	return plan
}

func openAudit(record store.Study) *audit.Audit {
	s := &study.Study{}
	must.Get(0, json.Unmarshal(record.Spec, s))
	kinds := []audit.Kind{grid.Kind, values.Kind, meaning.Kind, anchors.Kind, syntax.Kind}
	return must.Get(kinds[slices.IndexFunc(kinds, func(k audit.Kind) bool { return k.Name == s.Kind })].Open(s, record.Inputs))
}

// replies lists each reply with its place and what was sent for it.
func replies(t *testing.T, data *corpus.Snapshot, groups []*audit.Group) (all []string) {
	for _, g := range groups {
		if g.IsJudging() {
			continue
		}
		for _, s := range must.Get(data.Samples(t.Context(), g)) {
			if s.Part == 0 {
				all = append(all, fmt.Sprint(s.Facets, s.ID, s.Prompt, string(must.Get(json.Marshal(s.Settings))), len(s.Marks)))
			}
		}
	}
	return slices.Sorted(slices.Values(all))
}

func countAnswered(data *corpus.Snapshot) (groups int) {
	for _, g := range data.Groups() {
		if !g.Auxiliary && data.Head(g).Replies > 0 {
			groups++
		}
	}
	return groups
}

func TestKeptRepliesOutliveNewPromptsAndReaders(t *testing.T) {
	readers := map[string]reader{
		"reads otherwise": func(text string) []audit.Reading { return whole(text + "!") },
		"reads nothing":   func(string) []audit.Reading { return nil },
	}
	for _, path := range must.Get(filepath.Glob("../../../testdata/stores/*.db")) {
		s := openStore(t, must.Get(os.ReadFile(path)))
		for _, record := range must.Get(s.Studies()) {
			today := must.Get(corpus.New(s, openAudit(record), record).Refresh(t.Context()))
			want := replies(t, today, today.All())
			if len(want) == 0 {
				t.Errorf("%s has no replies", record.Handle)
			}
			for name, read := range readers {
				a := openAudit(record)
				planned := a.Plan
				a.Plan = func(keeps func(*audit.Group) bool) audit.Plan {
					return upgrade{read, map[*audit.Group]bool{}}.plan(planned(keeps))
				}
				data := must.Get(corpus.New(s, a, record).Refresh(t.Context()))
				if diff := cmp.Diff(want, replies(t, data, data.All())); diff != "" {
					t.Errorf("%s, with a reader that %s: %s", record.Handle, name, diff)
				}
				if got, want := countAnswered(data), countAnswered(today); got != want {
					t.Errorf("%s, with a reader that %s: %d groups are in its tables, want %d", record.Handle, name, got, want)
				}
			}
		}
	}
}

// chain is a study in which each step's prompt quotes the reply to the step before.
type chain struct {
	*testing.T
	store *store.Store
	// wording stands for the code, and topics for the study file.
	wording string
	topics  []string
	read    reader
}

const steps = 3

func (c *chain) step(topic string, n int, quoted string) audit.Plan {
	g := &audit.Group{
		Facets: sample.Where("topic", topic, "step", fmt.Sprint(n)), Model: "m", Prompt: c.wording + quoted,
		Count: 1, Task: c.read,
	}
	g.Auxiliary = n < steps
	next := func(ctx context.Context, data audit.Data) (audit.Plan, error) {
		samples, err := data.Samples(ctx, g)
		if n == steps || len(samples) == 0 || !samples[0].Counts() {
			return audit.Plan{}, err
		}
		return c.step(topic, n+1, samples[0].Text), err
	}
	return audit.Plan{Groups: []*audit.Group{g}, Stages: []audit.Stage{{After: []*audit.Group{g}, Plan: next}}}
}

func (c *chain) record() store.Study {
	return store.Study{Name: "chain", Spec: must.Get(json.Marshal(c.topics)), Updated: time.Now()}
}

func (c *chain) load(record store.Study) *corpus.Corpus {
	return corpus.New(c.store, &audit.Audit{Plan: func(func(*audit.Group) bool) (plan audit.Plan) {
		var topics []string
		must.Get(0, json.Unmarshal(record.Spec, &topics))
		for _, topic := range topics {
			first := c.step(topic, 1, topic)
			plan.Groups, plan.Stages = append(plan.Groups, first.Groups...), append(plan.Stages, first.Stages...)
		}
		return plan
	}}, record)
}

// open is load for a run, which may inherit from the stored versions.
func (c *chain) open(record store.Study) *corpus.Corpus {
	opened := c.load(record)
	for _, old := range must.Get(c.store.Studies()) {
		opened.Earlier = append(opened.Earlier, func(ctx context.Context) (*corpus.Snapshot, error) {
			return c.load(old).Refresh(ctx)
		})
	}
	return opened
}

func (c *chain) now() *corpus.Snapshot { return must.Get(c.open(c.record()).Refresh(c.Context())) }

// run answers what the study lacks, and checks the prompts that it was asked.
func (c *chain) run(want ...string) {
	c.Helper()
	var asked []string
	for opened, done := c.open(c.record()), false; !done; {
		data := must.Get(opened.Refresh(c.Context()))
		batch := &store.Batch{Plans: must.Get(data.Record()), Studies: []store.Study{c.record()}}
		for _, g := range data.Groups() {
			if data.Head(g).Replies == 0 {
				asked = append(asked, g.Prompt)
				batch.Descriptions = append(batch.Descriptions, corpus.Describe(g))
				batch.Replies = append(batch.Replies, corpus.NewReply(g, 0, provider.Reply{Text: "<" + g.Prompt + ">"}))
			}
		}
		done = must.Get(len(batch.Replies) == 0, c.store.Commit(batch))
	}
	if diff := cmp.Diff(want, asked); diff != "" {
		c.Error(diff)
	}
}

// correct changes the first reply of the first topic.
func (c *chain) correct(text string) {
	data := c.now()
	series, reply, _ := corpus.SplitID(must.Get(data.Samples(c.Context(), data.Groups()[0]))[0].ID)
	must.Get(0, c.store.Commit(&store.Batch{
		Marks: []store.Mark{{Series: series, Reply: reply, Time: time.Now(), Reviewer: "r", Kind: "correction", Value: text}},
	}))
}

func newChain(t *testing.T) *chain {
	c := &chain{T: t, store: openStore(t, nil), wording: "old ", topics: []string{"a"}, read: whole}
	c.run("old a", "old <old a>", "old <old <old a>>")
	return c
}

func TestOnlyAUsersChangeMakesNewGroups(t *testing.T) {
	c := newChain(t)
	c.wording = "new "
	c.read = func(text string) []audit.Reading { return whole(strings.Trim(text, "<>")) }
	c.run()
	c.topics = []string{"a", "b"}
	c.run("new b", "new new b", "new new new b")
	c.correct("x")
	c.run("new x", "new new x")
	if data := c.now(); len(data.Groups()) != 2*steps || len(data.All()) != 2*steps+2 || len(data.Held()) != 2*steps+2 {
		t.Errorf("it shows %d groups and holds %d", len(data.All()), len(data.Held()))
	}
	c.correct("")
	c.run()
}

func TestAGroupThatIsNoLongerPlannedStaysInSight(t *testing.T) {
	c := newChain(t)
	c.read = func(string) []audit.Reading { return nil }
	data := c.now()
	if len(data.Groups()) != 1 || len(data.All()) != steps {
		t.Fatalf("%d groups, %d with the superseded", len(data.Groups()), len(data.All()))
	}
	got := must.Get(data.Samples(t.Context(), data.All()[1]))[0]
	if got.Status != sample.Superseded || got.Reply.Text != "<"+got.Prompt+">" {
		t.Errorf("a superseded group has %+v", got)
	}
}

func TestTwoWordingsThatAMergeJoinsAreNotPooled(t *testing.T) {
	c := newChain(t)
	other := &chain{T: t, store: openStore(t, nil), wording: "new ", topics: []string{"a"}, read: whole}
	other.run("new a", "new <new a>", "new <new <new a>>")
	must.Get(0, c.store.Merge(t.Context(), other.store))
	c.run()
	data := c.now()
	groups := data.Groups()
	if len(data.Held()) != 2*steps || groups[2].Prompt[:4] != groups[0].Prompt[:4] || groups[1].Prompt[:4] != groups[0].Prompt[:4] {
		t.Errorf("it shows %q", replies(t, data, groups))
	}
}

func TestAReadersPanicIsNoUnreadSample(t *testing.T) {
	c := newChain(t)
	c.read = func(string) []audit.Reading { panic("a bug") }
	defer func() {
		if cause := recover(); !strings.Contains(fmt.Sprint(cause), "a bug") {
			t.Errorf("recovered %v", cause)
		}
	}()
	c.now()
}
