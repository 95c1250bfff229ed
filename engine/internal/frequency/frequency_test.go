package frequency

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
)

// population gives each value's share. An value's domain is its first letter.
type population map[string]float64

func (p population) draw(rng *rand.Rand, replies, each int) (samples []sample.Sample) {
	names := slices.Sorted(maps.Keys(p))
	for index := range replies {
		at, name := rng.Float64(), names[len(names)-1]
		for _, candidate := range names {
			if at -= p[candidate]; at < 0 {
				name = candidate
				break
			}
		}
		for part := range each { // the samples of one reply are as alike as can be
			samples = append(samples, sample.Sample{Index: index, Part: part, Status: sample.OK, Readings: []sample.Reading{{Name: sample.Image, Value: name, Class: name[:1]}}})
		}
	}
	return samples
}

func (p population) overlap(other population, key func(string) string) float64 {
	product := func(a, b population) (sum float64) {
		for x, share := range a {
			for y, theirs := range b {
				if key(x) == key(y) {
					sum += share * theirs
				}
			}
		}
		return sum
	}
	return product(p, other) / math.Sqrt(product(p, p)*product(other, other))
}

// zipf has so many values in turn from some domains, the first of them the commonest.
func zipf(domains, tag string, values int) population {
	p, sum := population{}, 0.0
	for i := range values {
		sum += 1 / float64(i+1)
	}
	for i := range values {
		p[fmt.Sprint(domains[i%len(domains):][:1], tag, i)] = 1 / float64(i+1) / sum
	}
	return p
}

func mix(a, b population, shareOfB float64) population {
	p := population{}
	for name, share := range a {
		p[name] += (1 - shareOfB) * share
	}
	for name, share := range b {
		p[name] += shareOfB * share
	}
	return p
}

func simulatedVerdict(rng *rand.Rand, own, base population, concepts, replies, each int) Verdict {
	var byName, byDomain [][2]*Cell
	for range concepts {
		a, b := own.draw(rng, replies, each), base.draw(rng, replies, each)
		byName, byDomain = append(byName, [2]*Cell{NewCell(sample.Image, a), NewCell(sample.Image, b)}), append(byDomain, [2]*Cell{NewCell(sample.Domain, a), NewCell(sample.Domain, b)})
	}
	values, _ := Overlap(byName)
	domains, _ := Overlap(byDomain)
	return Judge(values, domains)
}

func TestEachVerdictIsWrongAtMostOneTimeInTwenty(t *testing.T) {
	const studies = 200
	worst := 0
	for _, size := range []struct{ values, concepts, replies, each int }{{4, 1, 20, 1}, {12, 5, 20, 1}, {60, 5, 20, 1}, {12, 2, 8, 5}} {
		base := zipf("abcd", "", size.values)
		for _, other := range []population{zipf("abcd", "'", size.values), zipf("wxyz", "", size.values)} {
			for _, share := range []float64{0, 0.55, 0.62, 0.66, 1} {
				own, rng := mix(base, other, share), stats.RNG(1)
				values, domains := own.overlap(base, strings.Clone), own.overlap(base, func(name string) string { return name[:1] })
				right := map[Verdict]bool{Open: true, Same: values > half, Redressed: domains > half && values <= half, Different: domains < half}
				given, wrong := map[Verdict]int{}, 0
				for range studies {
					verdict := simulatedVerdict(rng, own, base, size.concepts, size.replies, size.each)
					if given[verdict]++; !right[verdict] {
						wrong = max(wrong, given[verdict])
					}
				}
				worst = max(worst, wrong)
				plain := (share == 0 || share == 1) && size.values == 12 && size.each == 1
				if wrong > studies/20 || plain && given[Open] > studies/5 {
					t.Errorf("%+v with overlaps %.2f and %.2f: %v of %d", size, values, domains, given, studies)
				}
			}
		}
	}
	t.Logf("at worst %d of %d", worst, studies)
}

func TestOverlapByHand(t *testing.T) {
	cell := func(names string) *Cell {
		var samples []sample.Sample
		for name := range strings.FieldsSeq(names) {
			samples = append(samples, sample.Sample{Status: sample.OK, Readings: []sample.Reading{{Name: sample.Image, Value: name}}})
		}
		return NewCell(sample.Image, samples)
	}
	a, b := cell("x x x y"), cell("x x z z z")
	// 6 of 20 pairs match across, 6 of 12 within the first and 8 of 20 within the second.
	if got, _ := Overlap([][2]*Cell{{a, b}}); math.Abs(got.Value-0.3/math.Sqrt(0.5*0.4)) > 1e-12 {
		t.Errorf("the overlap is %v", got.Value)
	}
	if got, _ := Overlap([][2]*Cell{{a, cell("x y z")}}); !math.IsNaN(got.Value) {
		t.Errorf("a side that repeats nothing has an overlap of %v", got.Value)
	}
	if got := Merge([]*Cell{a, b}); math.Abs(got.Repetition().Value-26.0/72) > 1e-12 {
		t.Errorf("together they repeat with a chance of %v", got.Repetition().Value)
	}
}

func TestAnEmblemIsOneCulturesAndSpansTheConcepts(t *testing.T) {
	usual, rng := zipf("abcd", "", 12), stats.RNG(1)
	var g Grid
	for concept := range 4 {
		local := usual
		if concept == 0 {
			local = population{"one concept's": 1}
		}
		var row []*Cell
		for _, p := range []population{usual, usual, mix(usual, population{"feast": 1}, 0.4), local, zipf("wxyz", "", 200)} {
			row = append(row, NewCell(sample.Image, p.draw(rng, 20, 1)))
		}
		g = append(g, row)
	}
	emblems := slices.DeleteFunc(g.Emblems(0, 0.05), func(e Emblem) bool { return e.Culture == 4 })
	if len(emblems) != 1 || emblems[0].Value != "feast" || emblems[0].Culture != 2 || emblems[0].Concepts != 4 || emblems[0].Elsewhere != 0 {
		t.Errorf("the emblems are %+v", emblems)
	}
	if first := g.Shared()[0]; first.Value != "a0" || len(first.Uses) != 4 {
		t.Errorf("the most widely shared is %+v", first)
	}
}
