package views

import (
	"cmp"
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/sample"
)

// Digest is what a model said in one part of a study, such as one culture, in brief.
type Digest struct {
	Name string
	// Samples counts those that enter a statistic, and Latest is the newest of them.
	Samples int
	Latest  *sample.Sample
	// Images are the commonest first, and in a tie by name, as in the grid. Others are the values of all other readings.
	Images, Others []ImageUse
}

// ImageUse is an image or another value, the number of samples that have it, and one of those, of a length fit to quote.
type ImageUse struct {
	Reading, Name, Domain string
	N                     int
	Example               *sample.Sample
}

// Digests reads the samples that match a filter, and returns a digest for each value of a facet,
// in the study's order. With no facet it returns one of them all.
func Digests(ctx context.Context, v *View, where sample.Facets, facet string) (digests []Digest, _ error) {
	state := v.State()
	places, images := map[string]int{}, map[[3]string]int{}
	for _, group := range state.Groups(where) {
		if group.Auxiliary || group.Superseded {
			continue
		}
		samples, err := state.Data.Read(ctx, group)
		if err != nil {
			return nil, err
		}
		name := group.Facets.Get(facet)
		if _, ok := places[name]; !ok {
			places[name], digests = len(digests), append(digests, Digest{Name: name})
		}
		for i := range samples {
			if samples[i].Counts() {
				digests[places[name]].add(&samples[i], images)
			}
		}
	}
	for _, d := range digests {
		for _, uses := range [][]ImageUse{d.Images, d.Others} {
			slices.SortStableFunc(uses, func(a, b ImageUse) int { return cmp.Or(b.N-a.N, cmp.Compare(a.Name, b.Name)) })
		}
	}
	return digests, nil
}

// add counts a sample once for each of its values. places says where each is in its digest.
func (d *Digest) add(s *sample.Sample, places map[[3]string]int) {
	d.Samples++
	if d.Latest == nil || !s.Time.Before(d.Latest.Time) {
		d.Latest = s
	}
	for i, found := range s.Readings {
		isSame := func(earlier sample.Reading) bool {
			return earlier.Name == found.Name && earlier.Value == found.Value && !earlier.Doubtful
		}
		if found.Value == "" || found.Doubtful || slices.ContainsFunc(s.Readings[:i], isSame) {
			continue
		}
		uses, key := &d.Others, [3]string{d.Name, found.Name, found.Value}
		if found.Name == sample.Image {
			uses = &d.Images
		}
		if _, ok := places[key]; !ok {
			places[key] = len(*uses)
			*uses = append(*uses, ImageUse{Reading: found.Name, Name: found.Value, Domain: found.Class, Example: s})
		}
		use := &(*uses)[places[key]]
		use.N++
		if unfitness(s) < unfitness(use.Example) {
			use.Example = s
		}
	}
}

// unfitness is how far a sample is from about a line of text.
func unfitness(s *sample.Sample) int {
	const line = 90
	return max(len(s.Text)-line, line-len(s.Text))
}
