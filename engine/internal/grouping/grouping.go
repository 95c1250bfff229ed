// Package grouping divides a study's cultures into groups: by the UN's regions, by the columns of an
// attributes file, or by two of those at once.
package grouping

import (
	"slices"
	"strings"
	"sync"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/study"
)

// The attributes that countries have without a file.
const (
	Region    = "region"
	Subregion = "subregion"
)

// Grouping is an attribute among one study's cultures. A culture is in one group at most, and no group is empty.
type Grouping struct {
	study.Attribute
	// Crossed holds the two attributes of a grouping that is made of both.
	Crossed []*Grouping

	groupOf map[string]int
}

// GroupOf is a culture's place in Groups, or -1.
func (g *Grouping) GroupOf(culture string) int {
	if i, ok := g.groupOf[culture]; ok {
		return i
	}
	return -1
}

// NameOf is the name of a culture's group, or "".
func (g *Grouping) NameOf(culture string) string {
	if i := g.GroupOf(culture); i >= 0 {
		return g.Groups[i].Name
	}
	return ""
}

func (g *Grouping) add(name string, cultures []string) {
	if len(cultures) == 0 {
		return
	}
	for _, c := range cultures {
		g.groupOf[c] = len(g.Groups)
	}
	g.Groups = append(g.Groups, study.Group{Name: name, Cultures: cultures})
}

func named(name string) *Grouping {
	return &Grouping{Attribute: study.Attribute{Name: name}, groupOf: map[string]int{}}
}

// divides reports whether the grouping tells some cultures apart and puts some together.
func (g *Grouping) divides() bool { return len(g.Groups) > 1 && len(g.groupOf) > len(g.Groups) }

// Of lists the ways to divide some cultures: by a file's attributes, and then by region and subregion
// unless the file has columns of those names.
func Of(cultures []string, attributes []study.Attribute) (all []*Grouping) {
	for _, attribute := range slices.Concat(attributes, regions()) {
		if g := among(cultures, attribute); g.divides() && find(all, g.Name) == nil {
			all = append(all, g)
		}
	}
	return all
}

// among narrows an attribute to some cultures, under their own spellings.
func among(cultures []string, attribute study.Attribute) *Grouping {
	byKey := make(map[string]string, len(cultures))
	for _, name := range cultures {
		byKey[culture.Key(name)] = name
	}
	g := named(attribute.Name)
	for _, group := range attribute.Groups {
		var members []string
		for _, spelling := range group.Cultures {
			if name, ok := byKey[culture.Key(spelling)]; ok {
				members = append(members, name)
			}
		}
		g.add(group.Name, members)
	}
	return g
}

var regions = sync.OnceValue(func() []study.Attribute {
	region, subregion := study.Attribute{Name: Region}, study.Attribute{Name: Subregion}
	for _, name := range culture.RegionNames() {
		inRegion, inSubregion := study.Group{Name: name}, study.Group{Name: name}
		for _, country := range culture.Countries() {
			switch name {
			case country.Region:
				inRegion.Cultures = append(inRegion.Cultures, country.Name)
			case country.Subregion:
				inSubregion.Cultures = append(inSubregion.Cultures, country.Name)
			}
		}
		region.Groups = append(region.Groups, inRegion)
		subregion.Groups = append(subregion.Groups, inSubregion)
	}
	return []study.Attribute{region, subregion}
})

const crossSign = " × "

// CrossName names the grouping that is made of two, or one of its groups.
func CrossName(first, second string) string { return first + crossSign + second }

// Cross has a group for each pair of two groupings' groups that some culture is in.
func Cross(first, second *Grouping) *Grouping {
	g := named(CrossName(first.Name, second.Name))
	g.Crossed = []*Grouping{first, second}
	for _, one := range first.Groups {
		for i, two := range second.Groups {
			both := slices.DeleteFunc(slices.Clone(one.Cultures), func(c string) bool { return second.GroupOf(c) != i })
			g.add(CrossName(one.Name, two.Name), both)
		}
	}
	return g
}

// Find returns the grouping that a reader named: one attribute, or two with a comma or × between them.
func Find(all []*Grouping, name string) (*Grouping, error) {
	if g := find(all, name); g != nil {
		return g, nil
	}
	if len(all) == 0 {
		return nil, fault.Input("the cultures cannot be grouped by %q: give the study an attributes file, or more countries", name)
	}
	var parts []*Grouping
	for part := range strings.SplitSeq(strings.ReplaceAll(name, crossSign, ","), ",") {
		g := find(all, part)
		if g == nil {
			return nil, fault.Unknown("attribute", strings.TrimSpace(part), Names(all))
		}
		parts = append(parts, g)
	}
	if len(parts) != 2 || parts[0] == parts[1] {
		return nil, fault.Input("%q is neither one attribute nor two different ones", name)
	}
	return Cross(parts[0], parts[1]), nil
}

func find(all []*Grouping, name string) *Grouping {
	for _, g := range all {
		if strings.EqualFold(g.Name, strings.TrimSpace(name)) {
			return g
		}
	}
	return nil
}

// Names lists the groupings' names.
func Names(all []*Grouping) (names []string) {
	for _, g := range all {
		names = append(names, g.Name)
	}
	return names
}

// Expand puts the UN's members and observers in the place of "@world" and of each "@REGION". It
// passes over those that the list names elsewhere.
func Expand(spellings []string) ([]string, error) {
	listed := map[string]bool{}
	for _, spelling := range spellings {
		listed[culture.Key(spelling)] = true
	}
	expanded := spellings[:0:0]
	for _, spelling := range spellings {
		region, isRegion := strings.CutPrefix(strings.TrimSpace(spelling), "@")
		if !isRegion {
			expanded = append(expanded, spelling)
			continue
		}
		members := culture.Members(region)
		if len(members) == 0 {
			return nil, fault.Unknown("region", region, culture.RegionNames())
		}
		for _, member := range members {
			if !listed[culture.Key(member)] {
				listed[culture.Key(member)] = true
				expanded = append(expanded, member)
			}
		}
	}
	return expanded, nil
}
