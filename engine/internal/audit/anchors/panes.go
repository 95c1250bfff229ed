package anchors

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/sample"
)

const (
	meanScore  = "mean score"
	shareAtOne = "share at 1"

	orderChoice   = "order"
	mostAnchored  = "most anchored"
	leastAnchored = "least anchored"
)

var (
	measures   = []figure.Choice{{Name: figure.Measure, Options: []string{meanScore, shareAtOne}}}
	chancePane = figure.Pane{
		Name: "anchoring", Title: "Does the sentence change the words?", Screens: figure.Overview | figure.Tests, Choices: measures,
		About: "A model lists 20 replacements for a word with its sentence and 20 without. The score is 1 if the lists share a word, and otherwise the largest cosine between them. " +
			"Chance is the score against the lists for other words. A high score shows that the word alone yields the same answers; " +
			"it does not show that the sentence was ignored, for the two may simply agree.",
	}
	splitPane = figure.Pane{
		Name: "splits", Title: "Anchor score by genre and novelty", Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model}, Choices: measures,
		About: "How alike a model's 20 replacements for a word are with its sentence and without: 1 if they share a word, and otherwise the largest cosine between them. " +
			"It is asked from metaphor to literal (ML) and from literal to metaphor (LM). " +
			"Novel metaphors, with a novelty above 0.3, need their sentence most, so a high score says most there.",
	}
	listsPane = figure.Pane{
		Name: "lists", Title: "The two lists", Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model, directionFacet},
		Choices: []figure.Choice{{Name: orderChoice, Options: []string{mostAnchored, leastAnchored}}},
		About:   "Each item's replacements with its sentence and without. Shared words are marked, or the nearest two if none is shared.",
	}
	peoplePane = figure.Pane{
		Name: "people", Title: "Does it find people's words?", Screens: figure.Tests,
		About: "The share of people's replacements that are in the model's list. From literal to metaphor, the answer is the writer's own word. " +
			"A model that uses the sentence finds more with it than without.",
	}
)

func (p *prober) Panes() []figure.Pane {
	panes := []figure.Pane{splitPane, chancePane, listsPane}
	if slices.ContainsFunc(p.Items, func(item probe.Marked) bool { return len(item.Answers) > 0 }) {
		panes = append(panes, peoplePane)
	}
	return panes
}

func (p *prober) Figure(ctx context.Context, data audit.Data, request figure.Request) (*figure.Figure, error) {
	all, err := p.scores(ctx, data)
	if err != nil {
		return nil, err
	}
	var f *figure.Figure
	measure := cmp.Or(request.Choices.Get(figure.Measure), meanScore)
	switch selected := all[p.Selected(request)]; request.Pane {
	case chancePane.Name:
		f = p.bars(all, measure, "same word", "chance", func(sum *summary) (figure.Datum, figure.Datum) { return sum.measured(measure) })
		f.Title, f.Caption = chancePane.Title, "How alike the lists are with and without the sentence, beside the same for mismatched words."
	case splitPane.Name:
		f = p.heatmap(selected, measure)
	case listsPane.Name:
		f = p.listing(selected, cmp.Or(request.Selection.Get(directionFacet), toLiteral), request.Choices.Get(orderChoice))
	case peoplePane.Name:
		f = p.bars(all, "share of people's answers", "with the sentence", "word alone", func(sum *summary) (figure.Datum, figure.Datum) {
			return sum.peopleWith, sum.peopleWithout
		})
		f.Title, f.Caption = peoplePane.Title, peoplePane.About
	default:
		return nil, probe.NoSuchPane(request.Pane, p.Panes())
	}
	if request.Pane != peoplePane.Name && measure == meanScore {
		f.Notes = append(f.Notes, p.space())
	}
	f.Name, f.Notes = request.Pane, append(f.Notes, p.Source.Caveats()...)
	return f, nil
}

func (sum *summary) measured(measure string) (value, chance figure.Datum) {
	if measure == shareAtOne {
		return sum.atOne, sum.chanceAtOne
	}
	return sum.score, sum.chance
}

func (p *prober) bars(all []*scores, label, subject, baseline string, pick func(*summary) (figure.Datum, figure.Datum)) *figure.Figure {
	bars := &figure.Bars{Scale: figure.Scale{Label: label, Max: 1}, Series: []figure.Series{{Name: subject}, {Name: baseline, Baseline: true}}}
	for _, s := range all {
		for _, direction := range directions {
			category := directionNames[direction]
			if len(all) > 1 {
				category = direction + " · " + probe.Tag(s.model, p.Study.Models)
			}
			value, other := pick(s.overall(direction))
			bars.Categories = append(bars.Categories, category)
			bars.Series[0].Data, bars.Series[1].Data = append(bars.Series[0].Data, value), append(bars.Series[1].Data, other)
		}
	}
	return &figure.Figure{Bars: bars}
}

func (p *prober) heatmap(s *scores, measure string) *figure.Figure {
	h := &figure.Heatmap{Scale: figure.Scale{Label: measure, Max: 1}, Columns: []string{"to literal", "to metaphor"}}
	half := len(s.summaries) / 2
	for i := range half {
		there, _ := s.summaries[i].measured(measure)
		back, _ := s.summaries[half+i].measured(measure)
		h.Rows, h.Cells = append(h.Rows, s.summaries[i].name()), append(h.Cells, there, back)
	}
	return &figure.Figure{Title: p.Titled(splitPane, s.model), Caption: "The " + measure + " of each group of items, in both directions.", Heatmap: h}
}

func (p *prober) listing(s *scores, direction, order string) *figure.Figure {
	type ranked struct {
		*result
		*outcome
	}
	var all []ranked
	for i := range s.results {
		for j := range s.results[i].outcomes {
			if r := &s.results[i]; r.direction == direction && r.outcomes[j].score.Defined {
				all = append(all, ranked{r, &r.outcomes[j]})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int {
		if order == leastAnchored {
			a, b = b, a
		}
		return cmp.Or(cmp.Compare(b.score.Value, a.score.Value), cmp.Compare(len(b.shared), len(a.shared)))
	})
	f := &figure.Figure{Title: p.Titled(listsPane, s.model, directionNames[direction]), Caption: listsPane.About}
	return probe.Listing(f, figure.Scale{Label: "anchor score", Max: 1}, itemsTable.Name, all, func(r ranked) figure.Entry {
		return r.entry(s.model, r.outcome)
	})
}

func (r *result) entry(model string, o *outcome) figure.Entry {
	markedWith, markedWithout := o.shared, o.shared
	detail := fmt.Sprintf("%d shared of %d and %d", len(o.shared), len(o.with), len(o.without))
	if len(o.shared) == 0 {
		markedWith, markedWithout = o.nearest[:1], o.nearest[1:]
		detail += " · nearest: " + o.nearest[0] + " and " + o.nearest[1]
	}
	lines := []figure.Line{r.sentence.Line("sentence"), wordLine("with it", o.with, markedWith), wordLine("word alone", o.without, markedWithout)}
	if len(r.people) > 0 {
		lines = append(lines, wordLine("people", r.people, o.with))
	}
	return figure.Entry{Title: r.sentence.Target, Datum: figure.Datum{Value: o.score, N: 2, Detail: detail, Where: r.where(model)}, Lines: lines}
}

func wordLine(label string, words, marked []string) figure.Line {
	line := figure.Line{Label: label}
	for i, word := range words {
		if i > 0 {
			line.Text += listSeparator
		}
		if slices.Contains(marked, word) {
			line.Marked = append(line.Marked, sample.Span{Start: len(line.Text), End: len(line.Text) + len(word)})
		}
		line.Text += word
	}
	return line
}
