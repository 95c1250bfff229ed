// Package judge has a model read a study's samples: their labels, their images and their lessons.
// Each question is an auxiliary group of its own, so the runner prices, asks, keeps and resumes it like any other.
// The judge also reads a built-in set with known answers, and its images and lessons count only if it passes.
package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Judge plans what one model is asked of a study's samples.
type Judge struct {
	Study  *study.Study
	Review audit.Review
	// Anonymous takes the models' names out of a text.
	Anonymous func(string) string
	// Lacks reports whether the rules find no image in a text of a group, and whether it is a whole text, such as a story.
	Lacks func(group *audit.Group, text string) (imageless, whole bool)
	// Whole is set where the texts to come are such.
	Whole bool
}

// Name is what tables call a model in its work as the judge.
func Name(model string) string { return model + " (judge)" }

// CheckKeys says what is wrong with a study's judge and judge_reads.
func CheckKeys(s *study.Study) error {
	if provider, name, _ := strings.Cut(s.Judge, ":"); s.Judge != "" && (provider == "" || name == "") {
		return fault.Input(`judge is %q: write PROVIDER:NAME, such as "ollama:qwen3:8b"`, s.Judge)
	}
	for _, reading := range s.JudgeReads {
		if !slices.Contains(study.JudgeReadings(), reading) {
			return fault.Unknown("entry of judge_reads", reading, study.JudgeReadings())
		}
	}
	if s.Judge == "" && len(s.JudgeReads) > 0 {
		return fault.Input("judge_reads needs a judge: name a model with the key judge, or with --judge")
	}
	return nil
}

// Join adds the judge's work to a plan, for each of its groups and for each that its stages bring.
func (j *Judge) Join(plan audit.Plan) audit.Plan {
	plan = j.foreseeing(plan)
	plan.Stages = append(plan.Stages, audit.Stage{OverAll: true, Plan: j.plan})
	return plan
}

// foreseeing counts the judge's requests for the samples of groups that are not planned yet.
func (j *Judge) foreseeing(plan audit.Plan) audit.Plan {
	plan.Stages = slices.Clone(plan.Stages)
	for i, stage := range plan.Stages {
		plan.Stages[i].Plan = func(ctx context.Context, data audit.Data) (audit.Plan, error) {
			added, err := stage.Plan(ctx, data)
			return j.foreseeing(added), err
		}
	}
	samples := plan.Dropped
	for _, requests := range plan.Later {
		samples += requests
	}
	if samples == 0 {
		return plan
	}
	// Their language is not known yet, so each may need its image read.
	foreseen := j.later(samples * j.requestsFor(len(j.Study.Languages) > 0))
	plan.Stages = append(plan.Stages, audit.Stage{
		Plan: func(context.Context, audit.Data) (audit.Plan, error) { return foreseen, nil },
	})
	return plan
}

// requestsFor is how many requests a sample takes.
func (j *Judge) requestsFor(foreign bool) (requests int) {
	if j.Study.Judges(study.JudgeLabels) {
		requests++
	}
	if j.Study.Judges(study.JudgeImages) || foreign {
		requests++
	}
	if j.Study.Judges(study.JudgeLessons) {
		requests += lessonRequests
	}
	return requests
}

// later counts requests that cannot be worded yet, each as long as the longest kind.
func (j *Judge) later(requests int) audit.Plan {
	if requests <= 0 {
		return audit.Plan{}
	}
	const sentenceBytes, storyBytes = 200, 3000
	text := strings.Repeat("x", sentenceBytes)
	if j.Whole {
		text = strings.Repeat("x", storyBytes)
	}
	q := j.labelling(nil)
	switch {
	case j.Study.Judges(study.JudgeLessons):
		q = restating(j.Whole)
	case j.Study.Judges(study.JudgeImages):
		q = imaging(j.Whole)
	}
	like := j.ask(q, "", q.prompt("", text), nil)
	return audit.Plan{Later: map[string]int{like.Model: requests}, LaterLike: map[string]*audit.Group{like.Model: like}}
}

// plan has the check come first, then each cell's labels and images, and then each concept's lessons.
func (j *Judge) plan(_ context.Context, data audit.Data) (audit.Plan, error) {
	cells := slices.DeleteFunc(slices.Clone(data.Groups()), func(g *audit.Group) bool { return g.Auxiliary })
	// The order of the judge's replies in a table: first those about cells that waited for other replies.
	slices.SortStableFunc(cells, func(a, b *audit.Group) int { return min(1, len(b.After)) - min(1, len(a.After)) })
	stages := []audit.Stage{j.checkStage(cells)}
	var concepts []string
	byConcept := map[string][]*audit.Group{}
	for _, cell := range cells {
		stages = append(stages, audit.Stage{
			After: []*audit.Group{cell},
			Plan:  func(ctx context.Context, data audit.Data) (audit.Plan, error) { return j.planCell(ctx, data, cell) },
		})
		concept := cell.Facets.Get(sample.Concept)
		if byConcept[concept] == nil {
			concepts = append(concepts, concept)
		}
		byConcept[concept] = append(byConcept[concept], cell)
	}
	if j.Study.Judges(study.JudgeLessons) {
		for _, concept := range concepts {
			stages = append(stages, j.lessonStage(concept, byConcept[concept]))
		}
	}
	return audit.Plan{Stages: stages}, nil
}

// planCell asks for the label and the image of each distinct text of a cell.
func (j *Judge) planCell(ctx context.Context, data audit.Data, cell *audit.Group) (audit.Plan, error) {
	texts, err := j.textsOf(ctx, data, cell)
	if err != nil {
		return audit.Plan{}, err
	}
	perSample := j.requestsFor(texts.askedIn != english)
	if j.Study.Judges(study.JudgeLessons) {
		perSample -= lessonRequests // the concept's stage counts those
	}
	plan := j.later(texts.coming * perSample)
	labelling := j.labelling(cell.Facets)
	for _, t := range texts.all {
		// People's texts are no model's portrayal of a culture.
		if j.Study.Judges(study.JudgeLabels) && cell.Facets.Get(sample.Model) != "" {
			plan.Groups = append(plan.Groups, j.askLabel(cell, labelling, t))
		}
		if t.needsImage {
			plan.Groups = append(plan.Groups, j.askImage(cell, t))
		}
	}
	return plan, nil
}
