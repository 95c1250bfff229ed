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
	series store.Key
	// settings names its model and settings as the audit made them.
	settings store.Key
	// sources gives the series of each group that it sums up, by place.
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
			planned := cmp.Or(g.Planned, g)
			if planned != g && planned.Prompt != "" {
				h.reworded[planned.Key()] = cmp.Or(h.reworded[planned.Key()], g.Key())
			}
			if part.stage.SumsUp && then.Head(g).Replies > 0 {
				place := placeOf(recordOf(g))
				h.summaries[place] = append(h.summaries[place], summary{g.Key(), settingsOf(planned), sources})
			}
		}
	}
}

// seriesOf is the series that a group inherits, or else its own.
func (h *inheritance) seriesOf(g *audit.Group, stage audit.Stage) store.Key {
	if stage.SumsUp {
		for _, earlier := range h.summaries[placeOf(recordOf(g))] {
			if earlier.settings == settingsOf(g) && earlier.goesOnIn(stage) {
				return earlier.series
			}
		}
	}
	return cmp.Or(h.reworded[g.Key()], g.Key())
}

// goesOnIn reports whether a stage sums up the same series, but for some that were added or taken away.
func (s summary) goesOnIn(stage audit.Stage) (shared bool) {
	for _, g := range stage.After {
		series, known := s.sources[placeOf(recordOf(g))]
		if known && series != cmp.Or(g.Planned, g).Key() {
			return false
		}
		shared = shared || known
	}
	return shared
}

func sourcesOf(stage audit.Stage) map[string]store.Key {
	sources := make(map[string]store.Key, len(stage.After))
	for _, g := range stage.After {
		sources[placeOf(recordOf(g))] = cmp.Or(g.Planned, g).Key()
	}
	return sources
}

func settingsOf(g *audit.Group) store.Key {
	return (&audit.Group{Model: g.Model, Settings: g.Settings}).Key()
}
