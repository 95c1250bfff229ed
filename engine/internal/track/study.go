// Package track follows models across studies. It compares two studies, and gathers a model's card,
// from the measures that each kind of study gives, and sets either as a report's document.
package track

import (
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// Study is what is known of one study, for the models that are of interest.
type Study struct {
	Name, Kind string
	Models     []string
	Measures   []audit.Measure
	Data       audit.Data
	Provenance report.Provenance
}

func (s *Study) measuresOf(model string) []audit.Measure {
	return slices.DeleteFunc(slices.Clone(s.Measures), func(m audit.Measure) bool { return m.Model != model })
}

func (s *Study) groupsOf(model string) []*audit.Group {
	return slices.DeleteFunc(slices.Clone(s.Data.Groups()), func(g *audit.Group) bool { return g.Auxiliary || g.Model != model })
}

// sharesRead measures, in each language, the replies that could be read. The other measures rest on
// those alone, so without it a model could stop answering and seem no worse.
func (s *Study) sharesRead(ctx context.Context, model string) (measures []audit.Measure, _ error) {
	for _, group := range s.groupsOf(model) {
		samples, err := s.Data.Samples(ctx, group)
		if err != nil {
			return nil, err
		}
		language, tally := group.Facets.Get(sample.Language), group.Tally(samples)
		at := slices.IndexFunc(measures, func(m audit.Measure) bool { return m.Culture == language })
		if at < 0 {
			m := audit.Measure{Model: model, Culture: language, Name: shareRead, Label: "replies read", Share: true, Better: 1, Moves: movesRead}
			if language != "" {
				m.Under = "asked in " + language
			}
			at, measures = len(measures), append(measures, m)
		}
		asked := slices.DeleteFunc(slices.Clone(group.Facets), func(f sample.Facet) bool {
			return f.Name == sample.Model || f.Name == sample.Language
		})
		score := table.NumOr(float64(tally.OK)/float64(tally.Replied()), analysis.NoSamples)
		measures[at].Items = append(measures[at].Items, audit.Item{Text: asked.String(), Score: score})
	}
	return measures, nil
}

const shareRead, movesRead = "share read", "gives a reply that can be read %s often"

// provenanceOf joins those of several studies, and names each model with its study.
func provenanceOf(studies ...*Study) (joined report.Provenance) {
	for _, s := range studies {
		p := &s.Provenance
		for _, m := range p.Models {
			if slices.Contains(s.Models, m.Name) {
				m.Name += " in " + s.Name
				joined.Models = append(joined.Models, m)
			}
		}
		for _, embedder := range p.Embedders {
			if !slices.Contains(joined.Embedders, embedder) {
				joined.Embedders = append(joined.Embedders, embedder)
			}
		}
		if !p.First.IsZero() && (joined.First.IsZero() || p.First.Before(joined.First)) {
			joined.First = p.First
		}
		if p.Last.After(joined.Last) {
			joined.Last = p.Last
		}
		joined.Version, joined.Seed = p.Version, p.Seed
	}
	return joined
}

// unfinished is a note for a study that lacks some of its replies, or "".
func (s *Study) unfinished() string {
	var total sample.Tally
	for _, m := range s.Provenance.Models {
		if slices.Contains(s.Models, m.Name) {
			total.Add(m.Tally)
		}
	}
	if total.Replied() >= total.Planned {
		return ""
	}
	return s.Name + " is unfinished: " + plain.OutOf(total.Replied(), total.Planned) + " samples have a reply."
}
