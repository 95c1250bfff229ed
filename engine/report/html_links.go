package report

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report/internal/chart"
	"github.com/troposcope/troposcope/engine/sample"
)

// link numbers what a click leads to. A lone sample needs no entry: its number is ^its place.
func (b *behindNumbers) link(l chart.Link) (number int, ok bool) {
	if len(l.IDs) == 1 && l.Detail == "" {
		place, held := b.places[l.IDs[0]]
		return ^place, held
	}
	if study := l.Where.Get(sample.Study); !b.any() || len(l.IDs)+len(l.Where) == 0 || study != "" && study != b.study {
		return 0, false
	}
	key := fmt.Sprint(l)
	if number, known := b.numbers[key]; known {
		return number, true
	}
	link := pageLink{Title: plain.Line(l.Title), Detail: plain.Line(l.Detail)}
	where := withoutFacet(l.Where, sample.Study)
	if len(l.IDs) == 0 && !where.NeedsReadings() {
		link.Where = map[string][]string{}
		for _, facet := range where {
			name := plain.Line(facet.Name)
			link.Where[name] = append(link.Where[name], plain.Line(facet.Value))
		}
	} else {
		if link.Samples = b.chosen(where, l.IDs); len(link.Samples) == 0 {
			return 0, false
		}
		link.Marked = b.wordsFor(where, link.Samples)
	}
	b.numbers[key], b.Links = len(b.Links), append(b.Links, link)
	return len(b.Links) - 1, true
}

// linkOfClaim also marks the words that the claim quotes.
func (b *behindNumbers) linkOfClaim(f figure.Finding) (number int, ok bool) {
	if number, ok = b.link(chart.Link{Title: "The samples behind this claim", Detail: f.Text, Where: f.Where, IDs: f.IDs}); !ok {
		return 0, false
	}
	link := &b.Links[number]
	for _, quoted := range f.Quoted() {
		if words := plain.Line(quoted); !slices.Contains(link.Marked, words) {
			link.Marked = append(link.Marked, words)
		}
	}
	return number, true
}

// linkOfRow leads to the samples that a table's row counts: those of its place, with its image if it has one.
func (b *behindNumbers) linkOfRow(row sample.Facets) (number int, ok bool) {
	where := b.facetsOf(row)
	title, image := where.String(), row.Get(sample.Image)
	sides := []sample.Facets{where}
	if where.Get(sample.People) != "" && where.Get(sample.Model) != "" { // no text is both a person's and a model's
		sides = []sample.Facets{withoutFacet(where, sample.Model), withoutFacet(where, sample.People)}
	}
	if last := len(sides) - 1; where.Get(sample.Culture) != "" || where.Get(sample.Model) != "" && image != "" {
		sides[last] = b.ofMainPrompt(sides[last])
	}
	if image != "" && len(where) > 0 {
		with := sample.Facets{}.Having(sample.Image, image)
		var ids []sample.ID
		for _, side := range sides {
			for _, place := range b.chosen(slices.Concat(side, with), nil) {
				ids = append(ids, b.samples[place].ID)
			}
		}
		if len(ids) > 0 {
			return b.link(chart.Link{Title: title, Detail: image, Where: with, IDs: ids})
		}
	}
	return b.link(chart.Link{Title: title, Where: sides[0]})
}

// ofMainPrompt leaves out the other wordings and languages, unless the filter names one.
func (b *behindNumbers) ofMainPrompt(where sample.Facets) sample.Facets {
	const wording = "wording"
	for _, name := range []string{wording, sample.Language} {
		if !b.names[name] || where.Get(name) != "" {
			continue
		}
		main := append(slices.Clip(where), sample.Facet{Name: name})
		if slices.ContainsFunc(b.starts, func(start int) bool { return b.samples[start].Facets.Match(main) }) {
			where = main
		}
	}
	return where
}

func withoutFacet(where sample.Facets, name string) sample.Facets {
	return slices.DeleteFunc(slices.Clone(where), func(f sample.Facet) bool { return f.Name == name })
}

// chosen gives the places of the samples that a filter selects, among those named if any are.
func (b *behindNumbers) chosen(where sample.Facets, ids []sample.ID) (places []int) {
	if len(ids) > 0 {
		for _, id := range ids {
			if place, held := b.places[id]; held && b.samples[place].Has(where) {
				places = append(places, place)
			}
		}
		return places
	}
	for group, start := range b.starts {
		if !b.samples[start].Facets.Match(where) {
			continue
		}
		for place := start; place < len(b.samples) && b.Samples[place].Group == group; place++ {
			if b.samples[place].Has(where) {
				places = append(places, place)
			}
		}
	}
	return places
}

// wordsFor lists the samples' own words for the readings that a filter names, such as "sakura" for "cherry blossom".
func (b *behindNumbers) wordsFor(where sample.Facets, places []int) (words []string) {
	for _, place := range places {
		s := &b.samples[place]
		for _, span := range s.Marked(where) {
			words = append(words, plain.Line(s.Text[span.Start:span.End]))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
