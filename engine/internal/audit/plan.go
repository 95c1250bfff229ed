package audit

import (
	"context"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
)

// Plan is what a study wants of its models.
type Plan struct {
	Groups []*Group
	// Stages add the groups that depend on replies, after Groups and in order.
	Stages []Stage
	// Later counts the requests, by model, that wait for replies before they can be planned.
	Later map[string]int
	// LaterLike may give a group like those that a model will be asked, to estimate their cost by.
	LaterLike map[string]*Group
	// Dropped counts the samples of the groups that an estimate turned away, for stages that would read them.
	Dropped int
}

// Stage is a part of a plan that depends on other groups' replies, as a question does on its translation.
type Stage struct {
	// After lists the groups that Plan reads. It is called again only when their samples change.
	After []*Group
	// OverAll has Plan called again too when the groups before it are others, as when an earlier stage has added some.
	OverAll bool
	// SumsUp is set if the prompts sum up many replies, as by naming their commonest image. Once
	// answered they are then kept by a version of the study with more or fewer samples or cells.
	SumsUp bool
	// Lasting is set if what was once answered stands in every version and every round, as a list of lessons must.
	Lasting bool
	// Plan sees the groups that were planned before it as Data.Groups.
	Plan func(ctx context.Context, data Data) (Plan, error)
}

// Group is the samples of one prompt under one model and settings, such as a cell of the grid.
// One that has no prompt stays in the plan only if the store has replies for its place.
type Group struct {
	// Facets start with the model and tell the group from every other in its study.
	Facets   sample.Facets
	Model    string
	Prompt   string
	Settings provider.Settings
	// Count is how many replies are wanted. It is 0 for imported replies, which all belong.
	Count int
	// PerReply is how many samples each reply is asked to hold, if that is above 1.
	PerReply int
	// ReplyTokens is a reply's usual length, for estimates, where that is not the audit's.
	ReplyTokens int
	// Source names the import that the replies came from. Nothing is asked for such a group.
	Source string
	// Auxiliary marks work that serves the study without being its subject, such as a translation.
	// Its model is not listed among the study's models.
	Auxiliary bool
	// Reads is the group whose sample an auxiliary group reads, as a judge does. Its replies are then
	// part of that group's state.
	Reads *Group
	// Checks marks an auxiliary group that tests a judge. Its replies are part of every group's state.
	Checks bool
	Task   Task
	// After lists the groups whose replies went into the prompt. If nil, they are all of its stage's.
	After []*Group

	// The engine sets the fields below, on copies of its own.

	// Planned is the group as its audit made it, if this one has the series, prompt and settings of
	// replies that were asked for in other words. Data takes either of the two.
	Planned *Group
	// Superseded marks replies that have lost their place in the plan. No audit sees such a group.
	Superseded bool

	// key holds the result of [Group.Key].
	key atomic.Value
}

// JudgingFacet says what a judge was asked.
const JudgingFacet = "judging"

// IsPeople reports whether the group holds people's texts, which are no model's samples.
func (g *Group) IsPeople() bool { return g.Facets.Get(sample.People) != "" }

// IsUnnamedPeople reports whether the group is people's, and a filter does not ask for people. It is then left out.
func (g *Group) IsUnnamedPeople(where sample.Facets) bool {
	return g.IsPeople() && where.Get(sample.People) == ""
}

// IsJudging reports whether the group's replies are a judge's, which are no samples of the study.
func (g *Group) IsJudging() bool { return g.Auxiliary && g.Facets.Get(JudgingFacet) != "" }

// Task is an audit's own record of what a group asks, such as an item and a condition.
type Task interface {
	// Read gives the samples that a reply holds, or none if it cannot be read. It is pure and quick.
	Read(group *Group, reply provider.Reply) []Reading
}

// Subject is a [Task] whose samples make no sense without the item that they are about.
type Subject interface {
	// Subject is that item in a line.
	Subject() string
}

// Reading is one sample as an audit reads it from a reply. Its fields are those of [sample.Sample].
type Reading struct {
	Status sample.Status
	Text   string
	Span   sample.Span
	Doubt  string
	Answer sample.Answer
}

// Fill puts the reading in a sample, in place of any earlier one.
func (r *Reading) Fill(s *sample.Sample) {
	s.Status, s.Text, s.Span, s.Doubt, s.Answer = r.Status, r.Text, r.Span, r.Doubt, r.Answer
}

// Tally counts a group's samples, and plans for those of the replies that have not come.
func (g *Group) Tally(samples []sample.Sample) (tally sample.Tally) {
	lacking := g.Count
	for i := range samples {
		if samples[i].Skipped() {
			lacking = 0
			continue
		}
		tally.Count(&samples[i])
		tally.Planned++
		if samples[i].Part == 0 {
			lacking--
		}
	}
	tally.Planned += max(0, lacking) * max(1, g.PerReply)
	return tally
}
