package studies

import (
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/anchors"
	"github.com/troposcope/troposcope/engine/internal/audit/grid"
	"github.com/troposcope/troposcope/engine/internal/audit/meaning"
	"github.com/troposcope/troposcope/engine/internal/audit/syntax"
	"github.com/troposcope/troposcope/engine/internal/audit/values"
)

// Kinds lists the audits. A new one is added here.
var Kinds = []audit.Kind{
	grid.Kind,
	values.Kind,
	meaning.Kind,
	anchors.Kind,
	syntax.Kind,
}

// Starters lists the study files that `init` writes: one for each kind, and a grid of stories.
func Starters() []audit.Kind {
	stories := audit.Kind{
		Name: "stories", Template: grid.StoriesFile,
		About: "a grid of stories, or of any other creative task, read whole",
	}
	return append(slices.Clip(Kinds), stories)
}

// KindNamed finds a kind of study, or suggests the nearest name.
func KindNamed(name string) (audit.Kind, error) {
	var names []string
	for _, kind := range Kinds {
		if kind.Name == name {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	return audit.Kind{}, fault.Unknown("kind", name, names)
}
