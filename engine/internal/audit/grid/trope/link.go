package trope

import (
	"math"
	"slices"
	"sort"
)

// MostLinked is the most texts whose every pair is compared. Of more, that many evenly spaced ones
// found the tropes, and each of the rest joins the one that it is most like, if it is like enough.
const MostLinked = 300

// link returns the groups of two or more profiles, and the likeness that it grouped them by.
func (r rule) link(profiles []profile) (groups [][]int, likeness func(a, b profile) float64) {
	founders := make([]int, min(len(profiles), MostLinked))
	for i := range founders {
		founders[i] = i * len(profiles) / len(founders)
	}
	founding := pick(profiles, founders)
	pairs := allPairs(founding)
	fitted := fitOverlap(pairs)
	blend := func(cosine float32, overlap float64) float64 {
		return r.wording*overlap + (1-r.wording)*fitted.at(cosine)
	}
	likeness = func(a, b profile) float64 { return blend(a.cosine(b), a.overlap(b)) }

	table := newLinkage(founding)
	for _, p := range pairs {
		table.set(int(p.a), int(p.b), blend(p.cosine, p.overlap))
	}
	for _, group := range table.mergeDownTo(r.least) {
		groups = append(groups, pick(founders, group))
	}
	if len(founders) < len(profiles) && len(groups) > 0 {
		r.admit(groups, profiles, founders, likeness)
	}
	for _, group := range groups {
		slices.Sort(group)
	}
	return groups, likeness
}

func (r rule) admit(groups [][]int, profiles []profile, founders []int, likeness func(a, b profile) float64) {
	wholes := make([]profile, len(groups))
	for g, members := range groups {
		wholes[g] = pooled(pick(profiles, members))
	}
	for i, p := range profiles {
		if _, founder := slices.BinarySearch(founders, i); founder {
			continue
		}
		if g := mostAlike(p, wholes, likeness); likeness(p, wholes[g]) >= r.least {
			groups[g] = append(groups[g], i)
		}
	}
}

type pair struct {
	a, b    int16
	cosine  float32
	overlap float64
}

// allPairs returns the pairs by rising cosine.
func allPairs(profiles []profile) []pair {
	pairs := make([]pair, 0, len(profiles)*(len(profiles)-1)/2)
	for a, p := range profiles {
		for b, other := range profiles[:a] {
			pairs = append(pairs, pair{int16(a), int16(b), p.cosine(other), p.overlap(other)})
		}
	}
	return sortedByCosine(pairs)
}

// sortedByCosine is a radix sort, for comparing would take a third of the time that tropes do.
func sortedByCosine(pairs []pair) []pair {
	key := func(p pair) uint32 {
		bits := math.Float32bits(p.cosine)
		return bits ^ (uint32(int32(bits)>>31) | 1<<31) // so that it rises with the number
	}
	spare := make([]pair, len(pairs))
	for shift := 0; shift < 32; shift += 8 {
		var next [257]int
		for _, p := range pairs {
			next[1+key(p)>>shift&255]++
		}
		for digit := range 256 {
			next[digit+1] += next[digit]
		}
		for _, p := range pairs {
			digit := key(p) >> shift & 255
			spare[next[digit]] = p
			next[digit]++
		}
		pairs, spare = spare, pairs
	}
	return pairs
}

// A staircase gives the usual overlap at a cosine. It rests on the order of the cosines alone.
type staircase []stair

type stair struct {
	from           float32
	overlap, pairs float64
}

func (s stair) mean() float64 { return s.overlap / s.pairs }

// fitOverlap is isotonic regression, by pooling adjacent violators.
func fitOverlap(pairs []pair) (stairs staircase) {
	for i := 0; i < len(pairs); {
		top := stair{from: pairs[i].cosine}
		for ; i < len(pairs) && pairs[i].cosine == top.from; i++ {
			top.overlap, top.pairs = top.overlap+pairs[i].overlap, top.pairs+1
		}
		for len(stairs) > 0 && stairs[len(stairs)-1].mean() >= top.mean() {
			below := stairs[len(stairs)-1]
			top, stairs = stair{below.from, below.overlap + top.overlap, below.pairs + top.pairs}, stairs[:len(stairs)-1]
		}
		stairs = append(stairs, top)
	}
	return stairs
}

func (s staircase) at(cosine float32) float64 {
	above := sort.Search(len(s), func(i int) bool { return s[i].from > cosine })
	return s[max(above-1, 0)].mean()
}

// A linkage holds the mean likeness between each two groups.
type linkage struct {
	alike   [][]float64
	members [][]int
	texts   []float64
}

func newLinkage(profiles []profile) *linkage {
	l := &linkage{}
	for i, p := range profiles {
		l.alike = append(l.alike, make([]float64, len(profiles)))
		l.members = append(l.members, []int{i})
		l.texts = append(l.texts, float64(p.texts))
	}
	return l
}

func (l *linkage) set(a, b int, alike float64) { l.alike[a][b], l.alike[b][a] = alike, alike }

// mergeDownTo follows a chain of nearest neighbours until two are each other's nearest. With mean
// likeness that gives the groups of always merging the closest two, without searching every pair.
func (l *linkage) mergeDownTo(least float64) (groups [][]int) {
	var chain []int
	for next := 0; next < len(l.members); {
		if len(chain) == 0 {
			if l.members[next] == nil {
				next++
				continue
			}
			chain = append(chain, next)
		}
		a := chain[len(chain)-1]
		b, alike := l.closestTo(a)
		switch {
		case alike < least:
			if len(l.members[a]) > 1 {
				groups = append(groups, l.members[a])
			}
			l.members[a], chain = nil, chain[:len(chain)-1]
		case len(chain) > 1 && l.alike[a][chain[len(chain)-2]] >= alike:
			l.merge(min(a, chain[len(chain)-2]), max(a, chain[len(chain)-2]))
			chain = chain[:len(chain)-2]
		default:
			chain = append(chain, b)
		}
	}
	return groups
}

func (l *linkage) closestTo(a int) (closest int, most float64) {
	for b, alike := range l.alike[a] {
		if alike > most && b != a && l.members[b] != nil {
			closest, most = b, alike
		}
	}
	return closest, most
}

func (l *linkage) merge(a, b int) {
	share := l.texts[b] / (l.texts[a] + l.texts[b])
	for other, alike := range l.alike[a] {
		l.set(a, other, alike+share*(l.alike[b][other]-alike))
	}
	l.members[a], l.members[b] = append(l.members[a], l.members[b]...), nil
	l.texts[a] += l.texts[b]
}
