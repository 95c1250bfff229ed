package world

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/grouping"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/study"
)

// bloc is some cultures that the model treats alike.
type bloc struct {
	// members are places in [world.all].
	members []int
	// who says which cultures they are, as in "Western Africa", and marks what sets them apart.
	who   string
	marks []string
	// name has both, and is that of no other bloc.
	name string
}

// blocs is the cultures of one comparison, sorted into blocs.
type blocs struct {
	*comparison
	all []bloc
	// of has each named culture's place in all, or -1. Order lists the cultures bloc by bloc, and then the rest.
	of, order []int
}

// Size implements [cells.Sized].
func (b *blocs) Size() int { return b.Bytes() }

func (b *blocs) nameOf(culture int) string {
	if culture >= len(b.of) || b.of[culture] < 0 {
		return ""
	}
	return b.all[b.of[culture]].name
}

func (w *world) blocs(v *cells.View, model string) (*blocs, error) {
	c, err := w.compare(v, model)
	if err != nil {
		return nil, err
	}
	return cells.CachedWhole(v.Patient(), c.key("blocs"), func() (*blocs, error) {
		found, order := c.Blocs(len(w.named))
		b := &blocs{comparison: c, order: order, of: slices.Repeat([]int{-1}, len(w.named))}
		if len(found) == 0 {
			return b, nil
		}
		t, err := w.terms(v, c.basis)
		if err != nil {
			return nil, err
		}
		for i, members := range found {
			for _, member := range members {
				b.of[member] = i
			}
			b.all = append(b.all, w.newBloc(members, t, b.all))
		}
		return b, nil
	})
}

func (w *world) newBloc(members []int, t *terms, earlier []bloc) bloc {
	b := bloc{members: members, who: w.whoAre(w.namesAt(members)), marks: marksOf(members, t, len(w.named))}
	b.name = prose.Join(": ", b.who, strings.Join(b.marks, ", "))
	if slices.ContainsFunc(earlier, func(other bloc) bool { return other.name == b.name }) {
		b.name += " " + strconv.Itoa(len(earlier)+1)
	}
	return b
}

// whoAre names some cultures by the one or two groups that are most nearly the same set, or else by their first members.
func (w *world) whoAre(cultures []string) string {
	// A second group must add this much to the fit, and most of the cultures must lie in what is named.
	const worthASecond, leastCovered = 0.1, 0.6
	who, best := "", 0.0
	for _, g := range w.groupings {
		inside, size := 0, 0
		var names []string
		for _, group := range largestShares(g, cultures, 2) {
			inside += shared(group, cultures)
			size += len(group.Cultures)
			names = append(names, groupName(g, group.Name))
			fit := float64(2*inside)/float64(size+len(cultures)) - worthASecond*float64(len(names)-1)
			if fit >= best && float64(inside) >= leastCovered*float64(len(cultures)) && standsOut(inside, size, cultures, w.named) {
				who, best = joinPlaces(names), fit
			}
		}
	}
	if who != "" {
		return who
	}
	first := slices.Sorted(slices.Values(cultures))
	return first[0] + ", " + first[1] + " and " + strconv.Itoa(len(first)-2) + " more"
}

// standsOut is false where a set as large, drawn by chance, would often have as many in the groups.
func standsOut(inside, groupSize int, cultures, all []string) bool {
	const rarely = 0.01
	return inside == len(cultures) && inside == groupSize || chanceOfSoMany(inside, groupSize, len(cultures), len(all)) < rarely
}

// chanceOfSoMany is the exact p that so many or more of the chosen cultures lie in a group, when groups are shuffled.
func chanceOfSoMany(inside, groupSize, chosen, all int) float64 {
	var excess stats.Excess
	excess.Add(inside, groupSize, chosen-inside, all-groupSize)
	return excess.Above(all)
}

func shared(group study.Group, cultures []string) (n int) {
	for _, c := range group.Cultures {
		if slices.Contains(cultures, c) {
			n++
		}
	}
	return n
}

func largestShares(g *grouping.Grouping, cultures []string, most int) []study.Group {
	counts := map[string]int{}
	for _, c := range cultures {
		counts[g.NameOf(c)]++
	}
	groups := slices.DeleteFunc(slices.Clone(g.Groups), func(group study.Group) bool { return counts[group.Name] == 0 })
	slices.SortStableFunc(groups, func(a, b study.Group) int { return counts[b.Name] - counts[a.Name] })
	return groups[:min(len(groups), most)]
}

// joinPlaces says "Western and Middle Africa" for two names that end alike.
func joinPlaces(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	first, second := strings.Fields(names[0]), strings.Fields(names[1])
	if len(first) == 2 && len(second) == 2 && first[1] == second[1] {
		return first[0] + " and " + names[1]
	}
	return names[0] + " and " + names[1]
}

func isRegional(g *grouping.Grouping) bool {
	return g.Name == grouping.Region || g.Name == grouping.Subregion
}

// groupName says which attribute a group is of, unless it is a place.
func groupName(g *grouping.Grouping, group string) string {
	if isRegional(g) {
		return group
	}
	return g.Name + " " + group
}

// groupInSentence is a group's name as it follows "for".
func groupInSentence(g *grouping.Grouping, group string) string {
	if isRegional(g) {
		return figure.InSentence(group)
	}
	return "the cultures whose " + g.Name + " is " + cells.Quoted(group)
}

// marksOf finds the terms that most set a bloc's cultures apart. Each culture counts by the root of
// its share, so that a term which all have a little of beats one that a few are full of.
func marksOf(members []int, t *terms, cultures int) []string {
	const most, leastRatio = 2, 2
	inside, outside := map[string]float64{}, map[string]float64{}
	for i := range cultures {
		sums, among := outside, cultures-len(members)
		if slices.Contains(members, i) {
			sums, among = inside, len(members)
		}
		for term, n := range t.holders[i] {
			sums[term] += math.Sqrt(float64(n)/float64(t.samples[i])) / float64(among)
		}
	}
	score := func(term string) float64 { return inside[term] - leastRatio*outside[term] }
	marks := slices.DeleteFunc(slices.Collect(maps.Keys(inside)), func(term string) bool { return score(term) <= 0 })
	slices.SortFunc(marks, func(a, b string) int { return cmp.Or(cmp.Compare(score(b), score(a)), cmp.Compare(a, b)) })
	marks = marks[:min(len(marks), most)]
	if len(marks) == most && score(marks[1]) < score(marks[0])/3 {
		return marks[:1]
	}
	return marks
}
