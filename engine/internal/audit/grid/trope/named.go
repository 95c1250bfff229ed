package trope

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/text/image"
)

// A use counts the texts that have one image.
type use struct {
	image.Image
	texts int
}

// byImage groups parts whose images are kin, and then joins the groups that the embedder cannot tell apart.
func byImage(parts []Trope) (tropes []Trope) {
	var groups [][]int
	places := map[string]int{}
	for i := range parts {
		kin := parts[i].uses[0].Kin()
		if _, ok := places[kin]; !ok {
			places[kin], groups = len(groups), append(groups, nil)
		}
		groups[places[kin]] = append(groups[places[kin]], i)
	}
	for _, members := range joinParaphrases(parts, groups) {
		if len(members) > 1 {
			slices.Sort(members)
			tropes = append(tropes, namedTrope(parts, members))
		}
	}
	return tropes
}

// joinParaphrases never joins images of two domains, however alike their sentences are.
func joinParaphrases(parts []Trope, groups [][]int) [][]int {
	if len(groups) < 2 {
		return groups
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	profiles := profilesOf(parts)
	means := make([]profile, min(len(groups), MostLinked))
	for g := range means {
		means[g] = pooled(pick(profiles, groups[g]))
	}
	table := newLinkage(means)
	for a := range means {
		for b := range a {
			one, other := parts[groups[a][0]].uses[0].Domain, parts[groups[b][0]].uses[0].Domain
			if one == other || one == "" || other == "" {
				table.set(a, b, float64(means[a].cosine(means[b])))
			}
		}
	}
	for _, joined := range table.mergeDownTo(paraphraseCosine(means)) {
		for _, g := range joined[1:] {
			groups[joined[0]], groups[g] = append(groups[joined[0]], groups[g]...), nil
		}
	}
	return groups
}

// paraphraseCosine takes its scale from the texts, since embedders differ. Paraphrases are more
// alike than texts of one image are on average, and nearer to equal texts than to those of two images.
func paraphraseCosine(means []profile) float64 {
	// The cosines of all pairs of n unit vectors, each with itself too, sum to n² times their mean's square.
	sums := func(p profile) (cosines, pairs float64) {
		n := float64(p.texts)
		return n*n*float64(p.cosine(p)) - n, n*n - n
	}
	var within, pairsWithin float64
	for _, mean := range means {
		cosines, pairs := sums(mean)
		within, pairsWithin = within+cosines, pairsWithin+pairs
	}
	all, pairs := sums(pooled(means))
	between := (all - within) / (pairs - pairsWithin)
	const rounding = 1e-4
	return max(within/max(pairsWithin, 1), (1+between)/2) + rounding
}

func namedTrope(parts []Trope, members []int) Trope {
	t := Trope{Members: members, profile: pooled(profilesOf(pick(parts, members)))}
	for _, member := range members {
		for _, u := range parts[member].uses {
			if at := slices.IndexFunc(t.uses, func(known use) bool { return known.Name == u.Name }); at >= 0 {
				t.uses[at].texts += u.texts
			} else {
				t.uses = append(t.uses, u)
			}
		}
	}
	slices.SortStableFunc(t.uses, func(a, b use) int { return cmp.Compare(b.texts, a.texts) })
	var names []string
	for _, u := range t.uses[:min(len(t.uses), mostWords)] {
		names = append(names, u.Name)
	}
	t.Name, t.Domain, t.Words = t.uses[0].Name, t.uses[0].Domain, strings.Join(names, separator)

	// The example should show the image that the trope is named for.
	t.Central = slices.MaxFunc(members, func(a, b int) int {
		fit := func(part *Trope) float32 {
			if part.uses[0].Name != t.Name {
				return part.profile.cosine(t.profile) - 2
			}
			return part.profile.cosine(t.profile)
		}
		return cmp.Compare(fit(&parts[a]), fit(&parts[b]))
	})
	t.Example = parts[t.Central].Example
	return t
}
