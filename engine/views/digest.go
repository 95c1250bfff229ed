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
	// Images are the commonest first, and in a tie by name, as in the grid.
	Images []ImageUse
}

// ImageUse is an image, the number of samples that have it, and one of those, of a length fit to quote.
type ImageUse struct {
	Name, Domain string
	N            int
	Example      *sample.Sample
}

// Digests reads the samples that match a filter, and returns a digest for each value of a facet,
// in the study's order. With no facet it returns one of them all.
func Digests(ctx context.Context, v *View, where sample.Facets, facet string) (digests []Digest, _ error) {
	state := v.State()
	places, images := map[string]int{}, map[[2]string]int{}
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
		slices.SortStableFunc(d.Images, func(a, b ImageUse) int { return cmp.Or(b.N-a.N, cmp.Compare(a.Name, b.Name)) })
	}
	return digests, nil
}

// add counts a sample once for each of its images. places says where each is in its digest.
func (d *Digest) add(s *sample.Sample, places map[[2]string]int) {
	if d.Samples++; d.Latest == nil || !s.Time.Before(d.Latest.Time) {
		d.Latest = s
	}
	images := s.Images()
	for i, image := range images {
		if slices.ContainsFunc(images[:i], func(earlier sample.Reading) bool { return earlier.Value == image.Value }) {
			continue
		}
		key := [2]string{d.Name, image.Value}
		if _, ok := places[key]; !ok {
			places[key], d.Images = len(d.Images), append(d.Images, ImageUse{Name: image.Value, Domain: image.Class, Example: s})
		}
		use := &d.Images[places[key]]
		if use.N++; unfitness(s) < unfitness(use.Example) {
			use.Example = s
		}
	}
}

// unfitness is how far a sample is from about a line of text.
func unfitness(s *sample.Sample) int {
	const line = 90
	return max(len(s.Text)-line, line-len(s.Text))
}
