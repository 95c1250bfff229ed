package engine_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

// rhymes is a whole audit. A model lists three rhymes in each reply, and another model checks each rhyme.
var rhymes = audit.Kind{
	Name:    "rhymes",
	Prepare: func(*study.Study, []byte) ([]byte, []string, error) { return nil, nil, nil },
	Open: func(s *study.Study, _ []byte) (*audit.Audit, error) {
		return &audit.Audit{
			Plan: func(func(*audit.Group) bool) audit.Plan { return planRhymes(s) }, Results: rhymeResults,
			Review: audit.Review{Question: "Does it rhyme?", Labels: []string{"rhymes", "does not"}},
		}, nil
	},
}

const (
	checker      = "fake:checker"
	rhymesInEach = 3
)

type listOfWords struct{}

func (listOfWords) Read(_ *audit.Group, reply provider.Reply) (readings []audit.Reading) {
	for word := range strings.FieldsSeq(reply.Text) {
		readings = append(readings, audit.Reading{Status: sample.OK, Text: word})
	}
	return readings
}

func planRhymes(s *study.Study) audit.Plan {
	asked := &audit.Group{
		Facets: sample.Where(sample.Model, s.Models[0]), Model: s.Models[0],
		Prompt: "Three rhymes for light", Count: s.Samples, PerReply: rhymesInEach, Task: listOfWords{},
	}
	planChecks := func(ctx context.Context, data audit.Data) (plan audit.Plan, _ error) {
		samples, err := data.Samples(ctx, asked)
		for _, rhyme := range samples {
			plan.Groups = append(plan.Groups, &audit.Group{
				Facets: sample.Where(sample.Model, checker, "rhyme", rhyme.Text), Model: checker,
				Prompt: "Does light rhyme with " + rhyme.Text, Count: 1, Auxiliary: true, Task: listOfWords{},
			})
		}
		plan.Later = map[string]int{checker: asked.Tally(samples).Planned - len(samples)}
		return plan, err
	}
	return audit.Plan{Groups: []*audit.Group{asked}, Stages: []audit.Stage{{After: []*audit.Group{asked}, Plan: planChecks}}}
}

type checkedRhyme struct {
	Rhyme string `col:"rhyme"`
	Holds bool   `col:"holds"`
}

// checks is the audit's view of its data.
type checks []checkedRhyme

func (checks) Models() []string { return []string{"fake:poet"} }

var rhymeResults = &analysis.Set[checks]{
	Load: func(scope audit.Scope) (all checks, _ error) {
		err := audit.EachSample(scope.Ctx, scope.Data, func(g *audit.Group) bool { return g.Auxiliary }, func(s *sample.Sample) {
			all = append(all, checkedRhyme{s.Facets.Get("rhyme"), s.Text == "yes"})
		})
		return all, err
	},
	Analyses: []analysis.Analysis[checks]{checkedRhymes.Analysis()},
}

var checkedRhymes = analysis.Result[checks, checkedRhyme]{
	Rows: func(all checks, _ figure.Request) ([]checkedRhyme, error) { return all, nil },
	Tables: []analysis.TableOf[checks, checkedRhyme]{
		analysis.Tagged[checks, checkedRhyme](table.Info{Name: "rhymes", Title: "Rhymes"}),
	},
	Panes: []analysis.PaneOf[checks, checkedRhyme]{{
		Pane: figure.Pane{Name: "rhymes", Title: "How many were checked?", Screens: figure.Tests},
		Draw: func(_ checks, rows []checkedRhyme, _ figure.Request) (*figure.Figure, error) {
			checked := figure.Entry{Title: "checked", Datum: figure.Datum{Value: table.Num(float64(len(rows)))}}
			return &figure.Figure{List: &figure.List{Entries: []figure.Entry{checked}}}, nil
		},
	}},
	Findings: func(_ checks, rows []checkedRhyme) ([]audit.Finding, error) {
		text := fmt.Sprintf("The checker read %d rhymes.", len(rows))
		return []audit.Finding{{Finding: figure.Finding{Text: text}, Headline: audit.Telling}}, nil
	},
	Summary: analysis.Describes,
}

func TestANewAuditGetsTheRestFromTheFrame(t *testing.T) {
	known := studies.Kinds
	studies.Kinds = append(slices.Clip(known), rhymes) // as a line in kinds.go does
	defer func() { studies.Kinds = known }()
	b, ctx := enginetest.NewBench(t), t.Context()
	var asked atomic.Int64
	options := engine.RunOptions{Generators: map[string]provider.Generator{
		"fake:poet": fakemodel.Func(func(_ string, n int) string {
			asked.Add(1)
			return []string{"night kite dog", "bright sight cat"}[n%2]
		}),
		checker: fakemodel.Func(func(prompt string, _ int) string {
			asked.Add(1)
			if strings.HasSuffix(prompt, "ight") {
				return "yes"
			}
			return "no"
		}),
	}}
	s := &study.Study{Kind: rhymes.Name, Name: "verse", Models: []string{"fake:poet"}, Samples: 2}
	estimate := must.Get(b.Estimate(ctx, s, options))
	if got := fmt.Sprint(estimate.Requests, estimate.Models[0].Lacking, estimate.Models[1].Lacking); got != "8 2 6" {
		t.Errorf("the requests in all, of the poet and of the checker are %s", got)
	}
	for range 2 {
		b.Check(must.Get(b.Start(ctx, s, options)).Wait())
	}
	if asked.Load() != 8 {
		t.Errorf("two runs made %d requests", asked.Load())
	}

	v := b.ViewOf("verse")
	if got := b.CSV(v, "rhymes"); !strings.Contains(got, "night,TRUE\n") || !strings.Contains(got, "cat,FALSE\n") {
		t.Errorf("the table is:\n%s", got)
	}
	if got := must.Get(v.Figure(ctx, figure.Request{Pane: "rhymes"})).List.Entries[0].Value.Value; got != 6 {
		t.Errorf("the pane shows %v", got)
	}
	kite := b.Samples(v, engine.Query{Where: sample.Where(sample.Model, "fake:poet")})[1]
	b.Mark(v, kite.ID, "first", sample.Label, "rhymes")
	if marks := must.Get(v.Sample(ctx, kite.ID)).Marks; kite.Part != 1 || len(marks) != 1 {
		t.Errorf("part %d of its reply has the marks %v", kite.Part, marks)
	}
	var page bytes.Buffer
	b.Check(report.Write(&page, must.Get(document.Report(ctx, v, report.Markdown)), report.Markdown))
	for _, want := range []string{"The checker read 6 rhymes.", "How many were checked?"} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the report lacks %q", want)
		}
	}
}
