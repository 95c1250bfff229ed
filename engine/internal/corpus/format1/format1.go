// Package format1 finds the plan of a study that the first release stored, which recorded none.
// It holds its own copy of all that the release made a prompt from, and calls nothing of today's
// engine. Never change what it makes.
package format1

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/store"
)

// Plans lists the study's groups. It leaves each plan's Study and Basis unset.
func Plans(from *store.Store, record store.Study) ([]store.Plan, error) {
	p := &planner{store: from, plans: make([]store.Plan, 1)}
	err := json.Unmarshal(record.Spec, &p.spec)
	if len(record.Inputs) > 0 {
		err = cmp.Or(err, json.Unmarshal(record.Inputs, &p.inputs))
	}
	kind := map[string]func(){"grid": p.grid, "values": p.values, "meaning": p.meaning, "anchors": p.anchors, "syntax": p.syntax}[p.Kind]
	if err != nil {
		return nil, fmt.Errorf("the stored study %q cannot be read: %w", record.Name, err)
	}
	if kind != nil {
		kind()
	}
	return p.plans, p.err
}

type planner struct {
	spec
	inputs struct {
		Items          []item
		Questionnaires []questionnaire
		Translations   map[string]map[string]string
	}
	store *store.Store
	// plans starts with the groups that depend on no reply.
	plans []store.Plan
	err   error
}

// asked is a group of a model under study. Only a built-in one took the advice.
func (p *planner) asked(model, prompt string, advice settings, facets ...string) store.Group {
	s := advice
	if s.Seed = p.Seed; !strings.HasPrefix(model, "local:") {
		s = settings{}
	}
	s.System, s.MaxTokens = p.System, cmp.Or(p.MaxTokens, s.MaxTokens)
	s.Temperature, s.TopP, s.TopK = cmp.Or(p.Temperature, s.Temperature), cmp.Or(p.TopP, s.TopP), p.TopK
	key := request{Model: model, Prompt: prompt, Settings: s}.key()
	return store.Group{Facets: append([]string{"model", model}, facets...), Series: key, Count: p.Samples}
}

func (p *planner) add(after []store.Group, groups ...store.Group) {
	if len(after) > 0 {
		p.plans = append(p.plans, store.Plan{After: after, Groups: groups})
	} else {
		p.plans[0].Groups = append(p.plans[0].Groups, groups...)
	}
}

// present leaves out the facets that have no value.
func present(facets ...string) (kept []string) {
	for i := 0; i < len(facets); i += 2 {
		if facets[i+1] != "" {
			kept = append(kept, facets[i:i+2]...)
		}
	}
	return kept
}
