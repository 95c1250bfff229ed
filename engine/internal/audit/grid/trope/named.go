package trope

import (
	"cmp"
	"slices"
)

// byImage groups the parts that have one image. Paraphrases were joined when the images were read,
// so a trope's count is the grid's.
func byImage(parts []Trope) (tropes []Trope) {
	var groups [][]int
	places := map[string]int{}
	for i := range parts {
		name := parts[i].Name
		if _, ok := places[name]; !ok {
			places[name], groups = len(groups), append(groups, nil)
		}
		groups[places[name]] = append(groups[places[name]], i)
	}
	for _, members := range groups {
		if len(members) > 1 {
			tropes = append(tropes, namedTrope(parts, members))
		}
	}
	return tropes
}

func namedTrope(parts []Trope, members []int) Trope {
	first := &parts[members[0]]
	t := Trope{Name: first.Name, Domain: first.Domain, Words: first.Name, Members: members, hasImage: true}
	t.profile = pooled(profilesOf(pick(parts, members)))
	t.Central = slices.MaxFunc(members, func(a, b int) int {
		return cmp.Compare(parts[a].profile.cosine(t.profile), parts[b].profile.cosine(t.profile))
	})
	t.Example = parts[t.Central].Example
	return t
}
