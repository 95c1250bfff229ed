package anchors

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/plain"

	"github.com/troposcope/troposcope/engine/figure"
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
		Name: "splits", Title: "Which kinds of text get the same words?", Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model}, Choices: measures,
		About: "How alike a model's 20 replacements for a word are with its sentence and without: 1 if they share a word, and otherwise the largest cosine between them. " +
			"It is asked from metaphor to literal and from literal to metaphor. " +
			"Novel metaphors, with a novelty above 0.3, need their sentence most, so a high score says most there.",
	}
	listsPane = figure.Pane{
		Name: "lists", Title: "Its words with and without the sentence", Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model, directionFacet},
		Choices: []figure.Choice{{Name: orderChoice, Options: []string{mostAnchored, leastAnchored}}},
		About:   "Each item's replacements with its sentence and without. Shared words are marked, or the nearest two if none is shared.",
	}
	peoplePane = figure.Pane{
		Name: "people", Title: "Does it find people's words?", Screens: figure.Tests,
		About: "The share of people's replacements that are in the model's list. From literal to metaphor, the answer is the writer's own word. " +
			"A model that uses the sentence finds more with it than without.",
	}
)

// measured returns a measure and its chance level.
func (s *split) measured(measure string) (value, chance figure.Datum) {
	own, other := &s.score, &s.chance
	if measure == shareAtOne {
		own, other = &s.atOne, &s.chanceAtOne
	}
	details := []string{"chance " + other.Number(other.Value).String()}
	if s.atOne.N > 0 {
		details = append(details, probe.OutOf(&s.atOne, "item")+" share a word", fmt.Sprintf("%.1f and %.1f of %d words came", s.wordsWith.Value, s.wordsWithout.Value, wanted))
	}
	if lacking := s.atOne.N - own.N; lacking > 0 {
		details = append(details, plain.Count(lacking, "item")+" without vectors")
	}
	return own.Described(s.where, details...), other.Described(s.where)
}

// scale returns the chosen measure's scale, and the note that it needs.
func (d *design) scale(measure string) (figure.Scale, []string) {
	if measure == shareAtOne {
		return figure.Scale{Label: "share of items with a word in both lists", Max: 1}, nil
	}
	return figure.Scale{Label: "likeness of the two lists", Max: 1}, []string{d.space()}
}

func (r results) drawChance(request figure.Request) (*figure.Figure, error) {
	measure := request.Choices.Get(figure.Measure)
	scale, notes := r.scale(measure)
	return &figure.Figure{
		Caption: "How alike the lists for one word are with and without its sentence, beside lists for different words.", Notes: notes,
		Bars: r.bars(scale, "same word", "different words", func(s *split) (figure.Datum, figure.Datum) { return s.measured(measure) }),
	}, nil
}

func (r results) drawPeople(figure.Request) (*figure.Figure, error) {
	both := func(s *split) (figure.Datum, figure.Datum) {
		return s.peopleWith.Described(s.where), s.peopleWithout.Described(s.where)
	}
	return &figure.Figure{Caption: peoplePane.About, Bars: r.bars(figure.Scale{Label: "share of people's answers", Max: 1}, "with the sentence", "word alone", both)}, nil
}

func (r results) bars(scale figure.Scale, subject, baseline string, pick func(*split) (figure.Datum, figure.Datum)) *figure.Bars {
	bars := &figure.Bars{Scale: scale, Series: []figure.Series{{Name: subject}, {Name: baseline, Baseline: true}}}
	for _, s := range r.models {
		for _, direction := range directions {
			value, other := pick(s.overall(direction))
			bars.Categories = append(bars.Categories, r.Label(directionNames[direction], s.model))
			bars.Series[0].Data, bars.Series[1].Data = append(bars.Series[0].Data, value), append(bars.Series[1].Data, other)
		}
	}
	return bars
}

func (r results) drawSplits(request figure.Request) (*figure.Figure, error) {
	s, measure := r.models[r.Selected(request)], request.Choices.Get(figure.Measure)
	scale, notes := r.scale(measure)
	h := &figure.Heatmap{Scale: scale, Columns: []string{"to literal", "to metaphor"}}
	half := len(s.splits) / 2
	for i := range half {
		there, _ := s.splits[i].measured(measure)
		back, _ := s.splits[half+i].measured(measure)
		h.Rows, h.Cells = append(h.Rows, s.splits[i].name()), append(h.Cells, there, back)
	}
	return &figure.Figure{Title: r.Label(splitPane.Title, s.model), Caption: "The " + scale.Label + ", for each group of items in both directions.", Notes: notes, Heatmap: h}, nil
}

func (r results) drawLists(request figure.Request) (*figure.Figure, error) {
	s, direction := r.models[r.Selected(request)], cmp.Or(request.Selection.Get(directionFacet), toLiteral)
	type ranked struct {
		*trial
		*outcome
	}
	var all []ranked
	for _, t := range s.trials {
		for i := range t.outcomes {
			if t.direction == direction && t.outcomes[i].score.Defined {
				all = append(all, ranked{t.trial, &t.outcomes[i]})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.score.Value, a.score.Value), cmp.Compare(len(b.shared), len(a.shared)))
	})
	if request.Choices.Get(orderChoice) == leastAnchored {
		slices.Reverse(all)
	}
	scale, notes := r.scale(meanScore)
	f := &figure.Figure{Title: r.Label(listsPane.Title+" · "+directionNames[direction], s.model), Caption: listsPane.About, Notes: notes}
	return analysis.Listing(f, scale, itemsTable, all, func(one ranked) figure.Entry { return one.entry(s.model, one.outcome) }), nil
}

func (t *trial) entry(model string, o *outcome) figure.Entry {
	detail := fmt.Sprintf("%d shared of %d and %d", len(o.shared), len(o.with), len(o.without))
	if len(o.shared) == 0 {
		detail += " · nearest: " + o.nearest[0] + " and " + o.nearest[1]
	}
	return figure.Entry{Title: t.sentence.Target, Datum: figure.Datum{Value: o.score, N: 2, Detail: detail, Where: t.where(model)}, Lines: t.lines(o)}
}

// lines marks the words that the two lists share, or else the nearest two.
func (t *trial) lines(o *outcome) []figure.Line {
	markedWith, markedWithout := o.shared, o.shared
	if len(o.shared) == 0 {
		markedWith, markedWithout = o.nearest[:1], o.nearest[1:]
	}
	lines := []figure.Line{t.sentence.Line("sentence"), wordLine("with it", o.with, markedWith), wordLine("word alone", o.without, markedWithout)}
	if len(t.people) > 0 {
		lines = append(lines, wordLine("people", t.people, o.with))
	}
	return lines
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
