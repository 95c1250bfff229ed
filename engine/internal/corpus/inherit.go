package corpus

import (
	"cmp"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/store"
)

// inheritance is what a study's other versions have paid for under prompts that the audit would not make now.
type inheritance struct {
	// reworded gives, for a series as the audit words it, the one that another version has instead.
	// Where the audit words a group alike for two versions, the user has not changed it.
	reworded map[store.Key]store.Key
	// summaries holds, by place, the groups of stages that sum up replies.
	summaries map[string][]summary
}

// summary is an answered group whose prompt sums up the replies of other groups.
type summary struct {
	group *audit.Group
	// sources gives the request of each group that it sums up, by place.
	sources map[string]store.Key
}

// add takes in a version. Those that were added first come first.
func (h *inheritance) add(then *Snapshot) {
	if h.reworded == nil {
		h.reworded, h.summaries = map[store.Key]store.Key{}, map[string][]summary{}
	}
	for _, part := range then.parts {
		var sources map[string]store.Key
		if part.stage.SumsUp {
			sources = sourcesOf(part.stage)
		}
		for _, g := range part.groups {
			if planned := g.Planned; planned != nil && planned.Prompt != "" {
				h.reworded[planned.Key()] = cmp.Or(h.reworded[planned.Key()], g.Key())
			}
			if (part.stage.SumsUp || part.stage.Lasting) && then.Head(g).Replies > 0 {
				place := placeOf(recordOf(g))
				h.summaries[place] = append(h.summaries[place], summary{g, sources})
			}
		}
	}
}

// summaryFor returns a copy of the group with the prompt that another version has paid for, or nil.
func (h *inheritance) summaryFor(g *audit.Group, stage audit.Stage) *audit.Group {
	if !stage.SumsUp && !stage.Lasting {
		return nil
	}
	for _, earlier := range h.summaries[placeOf(recordOf(g))] {
		sent := &audit.Group{Model: earlier.group.Model, Prompt: earlier.group.Prompt, Settings: earlier.group.Settings}
		if stage.Lasting {
			return g.Answered(earlier.group.Key(), sent.Description())
		}
		then := asPlanned(earlier.group)
		if requestOf(then, "") != requestOf(g, "") || !earlier.goesOnIn(stage) {
			continue
		}
		if then.Settings.MaxTokens == g.Settings.MaxTokens {
			return g.Answered(earlier.group.Key(), sent.Description())
		}
		sent.Settings.MaxTokens = g.Settings.MaxTokens
		return g.Answered(sent.Key(), sent.Description())
	}
	return nil
}

// goesOnIn reports whether a stage sums up the same requests, but for some that were added or taken away.
func (s summary) goesOnIn(stage audit.Stage) (shared bool) {
	for _, g := range stage.After {
		request, known := s.sources[placeOf(recordOf(g))]
		if known && request != requestOf(g, asPlanned(g).Prompt) {
			return false
		}
		shared = shared || known
	}
	return shared
}

func sourcesOf(stage audit.Stage) map[string]store.Key {
	sources := make(map[string]store.Key, len(stage.After))
	for _, g := range stage.After {
		sources[placeOf(recordOf(g))] = requestOf(g, asPlanned(g).Prompt)
	}
	return sources
}

func asPlanned(g *audit.Group) *audit.Group { return cmp.Or(g.Planned, g) }

// requestOf names a prompt under the model and settings that the audit gave a group. It leaves out the
// token limit, since a run carries over the replies that a limit did not cut.
func requestOf(g *audit.Group, prompt string) store.Key {
	request := &audit.Group{Model: asPlanned(g).Model, Prompt: prompt, Settings: asPlanned(g).Settings}
	request.Settings.MaxTokens = 0
	return request.Key()
}
