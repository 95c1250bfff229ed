package people

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

// texts are some people's, by concept.
type texts []stratum

type stratum struct {
	concept string
	// samples has each person's together, numbered as the parts of one reply. That makes them one cluster.
	samples []sample.Sample
}

// personOf names who wrote a text. Where that is not known, each text is a person's of its own.
func personOf(s *sample.Sample) string { return cmp.Or(s.Given(sample.Respondent), string(s.ID)) }

func newStratum(concept string, samples []sample.Sample) stratum {
	samples = slices.Clone(samples)
	slices.SortStableFunc(samples, func(a, b sample.Sample) int { return cmp.Compare(personOf(&a), personOf(&b)) })
	for i := range samples {
		samples[i].Part = 0
		if i > 0 && personOf(&samples[i]) == personOf(&samples[i-1]) {
			samples[i].Part = samples[i-1].Part + 1
		}
	}
	return stratum{concept, samples}
}

func (t texts) selection() (side audit.Selection) {
	for _, s := range t {
		side.Strata = append(side.Strata, audit.NewStratum(s.concept, s.samples))
	}
	return side
}

// keeping returns the texts of some people.
func (t texts) keeping(keep func(concept int, person string) bool) texts {
	kept := make(texts, len(t))
	for i, s := range t {
		kept[i].concept = s.concept
		for j := range s.samples {
			if keep(i, personOf(&s.samples[j])) {
				kept[i].samples = append(kept[i].samples, s.samples[j])
			}
		}
	}
	return kept
}

// people numbers those who gave an image, in an order that has nothing to do with what they wrote.
// It also reports whether any of them answered on several concepts.
func (t texts) people() (numbers map[string]int, recur bool) {
	firstConcept := map[string]int{}
	var names []string
	for i, s := range t {
		for j := range s.samples {
			if one := &s.samples[j]; one.Counts() && len(one.Images()) > 0 {
				first, seen := firstConcept[personOf(one)]
				if !seen {
					firstConcept[personOf(one)] = i
					names = append(names, personOf(one))
				}
				recur = recur || seen && first != i
			}
		}
	}
	slices.Sort(names) // they are hashes
	numbers = make(map[string]int, len(names))
	for i, name := range names {
		numbers[name] = i
	}
	return numbers, recur
}

// habits say how many times a person who uses an image does so, on average over its uses. It is 1 if
// nobody repeats themselves. So many texts are worth one as evidence.
type habits struct {
	all     float64
	byImage map[string]float64
}

func (t texts) habits() habits {
	type use struct{ person, image string }
	times := map[use]float64{}
	for _, s := range t {
		for i := range s.samples {
			for image := range s.samples[i].Values(sample.Image) {
				if s.samples[i].Counts() {
					times[use{personOf(&s.samples[i]), image.Value}]++
				}
			}
		}
	}
	h, uses, allUses := habits{byImage: map[string]float64{}}, map[string]float64{}, 0.0
	for use, n := range times {
		h.byImage[use.image] += n * n
		h.all += n * n
		uses[use.image] += n
		allUses += n
	}
	for image, n := range uses {
		h.byImage[image] /= n
	}
	h.all /= allUses
	return h
}
