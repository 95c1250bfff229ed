package cells

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/frequency"
	"github.com/troposcope/troposcope/engine/sample"
)

// Column selects some cultures of a slice as one side of a comparison, with a stratum for each concept.
func (v *View) Column(s design.Slice, cultures ...string) audit.Selection {
	selection := audit.Selection{Where: v.Where(s, design.AllConcepts, cultures...)}
	for i, concept := range v.Concepts {
		selection.Strata = append(selection.Strata, v.Stratum(concept, v.Groups(s, v.Concepts[i:i+1], cultures...)))
	}
	return selection
}

// Select makes one side of a comparison of any cells, with a stratum for each value of some facets.
// Given no facets, it has one stratum. It also returns the cells.
func (v *View) Select(where sample.Facets, by ...string) (audit.Selection, []*audit.Group) {
	selection := audit.Selection{Where: v.Narrow(where)}
	var all []*audit.Group
	var names design.Axis
	strata := map[string][]*audit.Group{}
	for _, group := range v.AllGroups() {
		if group.Facets.Match(selection.Where) && !group.IsUnnamedPeople(where) {
			name := group.Facets.Only(by...).String()
			names.Add(name)
			strata[name] = append(strata[name], group)
			all = append(all, group)
		}
	}
	for _, name := range names.Names {
		selection.Strata = append(selection.Strata, v.Stratum(name, strata[name]))
	}
	return selection, all
}

// Stratum takes some cells as one.
func (v *View) Stratum(name string, groups []*audit.Group) audit.Stratum {
	return audit.Stratum{
		Name:    name,
		Count:   func(reading string) (*frequency.Cell, sample.Tally, error) { return countGroups(v, groups, reading) },
		Samples: func() ([]sample.Sample, error) { return readGroups(v, groups) },
	}
}

func countGroups(v *View, groups []*audit.Group, reading string) (_ *frequency.Cell, tally sample.Tally, _ error) {
	values := make([]*frequency.Cell, len(groups))
	for i, group := range groups {
		c, err := v.Count(design.SliceOf(group.Facets), reading, group.Facets.Get(sample.Concept), group.Facets.Get(sample.Culture))
		if err != nil {
			return nil, tally, err
		}
		values[i] = c.Values
		tally.Add(c.Tally)
	}
	return frequency.Merge(values), tally, nil
}

func readGroups(v *View, groups []*audit.Group) (all []sample.Sample, _ error) {
	for _, group := range groups {
		samples, err := v.Data.Read(v.Ctx, group)
		if err != nil || len(groups) == 1 {
			return samples, err
		}
		all = append(slices.Grow(all, len(samples)), samples...)
	}
	return all, nil
}
