// Package judge has a model label a study's samples, and read the images that the rules cannot.
// Each sample is an Auxiliary group of its own, so the runner prices, asks, keeps and resumes it like any other.
package judge

import (
	"context"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// A judge's facets share no value with a sample's, so that no filter for samples selects its replies.
const (
	askedFacet  = "judging"
	judgedFacet = "judged"
)

// Judge plans what one model is asked of a study's samples.
type Judge struct {
	Study  *study.Study
	Review audit.Review
	// Anonymous takes the models' names out of a text.
	Anonymous func(string) string
	// Lacks reports whether the rules find no image in a text of a group, and whether it may hold several.
	Lacks func(group *audit.Group, text string) (imageless, several bool)
	// Whole is set where the texts to come are long.
	Whole bool
}

// Join adds the judge's stages to a plan: one for each of its groups, and for each that its stages bring.
func (j *Judge) Join(plan audit.Plan) audit.Plan {
	plan.Stages = slices.Clone(plan.Stages)
	for i, stage := range plan.Stages {
		plan.Stages[i].Plan = func(ctx context.Context, data audit.Data) (audit.Plan, error) {
			added, err := stage.Plan(ctx, data)
			return j.Join(added), err
		}
	}
	later := plan.Dropped
	for _, requests := range plan.Later {
		later += requests
	}
	if later > 0 {
		foreseen := j.foresee(&audit.Group{}, later)
		plan.Stages = append(plan.Stages, audit.Stage{Plan: func(context.Context, audit.Data) (audit.Plan, error) { return foreseen, nil }})
	}
	for _, group := range plan.Groups {
		if !group.Auxiliary {
			plan.Stages = append(plan.Stages, audit.Stage{
				After: []*audit.Group{group},
				Plan:  func(ctx context.Context, data audit.Data) (audit.Plan, error) { return j.plan(ctx, data, group) },
			})
		}
	}
	return plan
}

// plan asks once for each distinct text of a group that counts.
func (j *Judge) plan(ctx context.Context, data audit.Data, group *audit.Group) (audit.Plan, error) {
	samples, err := data.Samples(ctx, group)
	tally := group.Tally(samples)
	plan, seen := j.foresee(group, tally.Planned-tally.Replied()), map[string]bool{}
	labelling, imaging := j.labelling(group.Facets), map[bool]*question{false: imaging(false), true: imaging(true)}
	for i := range samples {
		s := &samples[i]
		if !s.Counts() || seen[s.Text] {
			continue
		}
		seen[s.Text], plan.Groups = true, append(plan.Groups, j.group(group, labelling, s.Text))
		if imageless, several := j.Lacks(group, s.Text); imageless {
			plan.Groups = append(plan.Groups, j.group(group, imaging[several], s.Text))
		}
	}
	return plan, err
}

// foresee counts the requests for samples that are yet to come.
func (j *Judge) foresee(group *audit.Group, samples int) audit.Plan {
	if samples <= 0 {
		return audit.Plan{}
	}
	const sentenceBytes, storyBytes = 200, 3000
	length := sentenceBytes
	if j.Whole {
		length = storyBytes
	}
	like := j.group(group, j.labelling(group.Facets), strings.Repeat("x", length))
	return audit.Plan{Later: map[string]int{like.Model: samples}, LaterLike: map[string]*audit.Group{like.Model: like}}
}

func (j *Judge) group(of *audit.Group, q *question, text string) *audit.Group {
	const replyTokens = 12
	model, id := j.Study.Judge, store.IDOf([]byte(of.Facets.String()+"\x00"+text))
	// The study's sampling settings are for the models under audit.
	settings := provider.Settings{System: q.instructions, Body: j.Study.Body(model)}
	if study.BuiltIn(model) {
		settings = q.builtIn
	}
	return &audit.Group{
		Facets: sample.Where(sample.Model, Name(model), askedFacet, q.name, judgedFacet, hex.EncodeToString(id[:8])),
		Model:  model, Prompt: q.prompt(of.Facets, j.Anonymous(text)), Settings: settings, Count: 1, ReplyTokens: replyTokens,
		Auxiliary: true, Reads: of, Task: &task{q, text},
	}
}

// Name is what tables call a model in its work as the judge.
func Name(model string) string { return model + " (judge)" }

// Labels gives the judge's label for each text of a group that it has read.
func Labels(ctx context.Context, data audit.Data, group *audit.Group) (map[string]string, error) {
	labels := map[string]string{}
	return labels, eachAnswer(ctx, data, group, forLabel, func(text string, s *sample.Sample) { labels[text] = s.Text })
}

// Images gives the images that the judge found in each text that it was asked about.
func Images(ctx context.Context, data audit.Data, group *audit.Group) (map[string][]string, error) {
	images := map[string][]string{}
	return images, eachAnswer(ctx, data, group, forImage, func(text string, s *sample.Sample) { images[text] = s.Answer.Words })
}

func eachAnswer(ctx context.Context, data audit.Data, group *audit.Group, asked string, visit func(text string, answer *sample.Sample)) error {
	for _, reader := range data.Readers(group) {
		t, ok := reader.Task.(*task)
		if !ok || t.name != asked {
			continue
		}
		answers, err := data.Samples(ctx, reader)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(answers, func(s sample.Sample) bool { return s.Counts() }); i >= 0 {
			visit(t.text, &answers[i])
		}
	}
	return nil
}
