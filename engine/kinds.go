package engine

import (
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/anchors"
	"github.com/troposcope/troposcope/engine/internal/audit/grid"
	"github.com/troposcope/troposcope/engine/internal/audit/meaning"
	"github.com/troposcope/troposcope/engine/internal/audit/syntax"
	"github.com/troposcope/troposcope/engine/internal/audit/values"
	"github.com/troposcope/troposcope/engine/internal/fault"
)

// kinds lists the audits. A new one is added here.
var kinds = []audit.Kind{
	grid.Kind,
	values.Kind,
	meaning.Kind,
	anchors.Kind,
	syntax.Kind,
}

// Kind describes a kind of study.
type Kind struct {
	Name, About string
	// Template is a commented study file that runs as it is.
	Template string
}

// Kinds lists the kinds of study.
func Kinds() []Kind {
	var all []Kind
	for _, kind := range kinds {
		all = append(all, Kind{kind.Name, kind.About, kind.Template})
	}
	return all
}

// Starters lists the study files that `init` writes: one for each kind, and a grid of stories.
func Starters() []Kind {
	return append(Kinds(), Kind{"stories", "a grid of stories, or of any other creative task, read whole", grid.StoriesFile})
}

// KindNamed finds a kind of study, or suggests the nearest name.
func KindNamed(name string) (Kind, error) {
	kind, err := auditKind(name)
	return Kind{kind.Name, kind.About, kind.Template}, err
}

func auditKind(name string) (audit.Kind, error) {
	var names []string
	for _, kind := range kinds {
		if kind.Name == name {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	return audit.Kind{}, fault.Unknown("kind", name, names)
}
