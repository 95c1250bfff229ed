package audit

import (
	"context"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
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
	// Dropped counts the samples of the groups that [Audit.Keeps] turned away, for stages that would read them.
	Dropped int
}

// Stage is a part of a plan that depends on other groups' replies, as a question does on its translation.
type Stage struct {
	// After lists the groups that Plan reads. It is called again only when their samples change.
	After []*Group
	// OverAll has Plan called again too when the groups before it are others, as when an earlier stage has added some.
	OverAll bool
	// Plan sees the groups that were planned before it as Data.Groups.
	Plan func(ctx context.Context, data Data) (Plan, error)
}

// Group is the samples of one prompt under one model and settings, such as a cell of the grid.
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
	// Reads is the group whose sample an Auxiliary group reads, as a judge does. Its replies are then
	// part of that group's state.
	Reads *Group
	// Checks marks an Aside group that tests a judge. Its replies are part of every group's state.
	Checks bool
	Task  Task
	// After lists the groups whose replies went into the prompt. If nil, they are all of its stage's.
	After []*Group
	// Worded is set by the engine, to the key of the group as the audit made it. If the store has
	// replies to an earlier wording, the group takes that Prompt, Settings and Key. So an audit may
	// plan a group with no prompt: it stays in the plan only if it has such replies.
	Worded store.Key

	identity identity
}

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
		if tally.Count(&samples[i]); samples[i].Part == 0 {
			lacking--
		}
	}
	tally.Planned = len(samples) + max(0, lacking)*max(1, g.PerReply)
	return tally
}
