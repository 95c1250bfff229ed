package anchors

import (
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

const (
	anchorsQuestion = "Does it need the sentence, or only the word?"

	meanScore  = "mean score"
	shareAtOne = "share at 1"
)

var (
	measureChoices = []figure.Choice{{Name: figure.Measure, Options: []string{meanScore, shareAtOne}}}

	chancePane = figure.Pane{
		Name: "anchoring", Title: "Does the sentence change the words?",
		Screens: figure.Overview | figure.Tests, Choices: measureChoices,
		About: "A model lists 20 replacements for a word with its sentence and 20 without. " +
			"The score is 1 if the lists share a word, and otherwise the largest cosine between them. " +
			"Chance is the score against the lists for other words. A high score shows that the word alone yields the same answers; " +
			"it does not show that the sentence was ignored, for the two may simply agree.",
	}
	splitPane = figure.Pane{
		Name: "splits", Title: "Which kinds of text get the same words?",
		Screens: figure.Overview | figure.Tests, Follows: []string{sample.Model}, Choices: measureChoices,
		About: "How alike a model's 20 replacements for a word are with its sentence and without: 1 if they share a word, " +
			"and otherwise the largest cosine between them. It is asked from metaphor to literal and from literal to metaphor. " +
			"Novel metaphors, with a novelty above 0.3, need their sentence most, so a high score says most there.",
	}
	peoplePane = figure.Pane{
		Name: "people", Title: "Does it find people's words?", Screens: figure.Tests,
		About: "The share of people's replacements that are in the model's list. " +
			"From literal to metaphor, the answer is the writer's own word. " +
			"A model that uses the sentence finds more with it than without.",
	}
	anchoringTable = table.Info{
		Name: "anchoring", Title: "Anchor scores",
		About: "How alike a model's replacements for a word are with its sentence and without, by direction, genre and novelty.",
	}
)

func (d *design) anchoringResult() analysis.Analysis[view] {
	panes := []analysis.PaneOf[view, split]{{Pane: chancePane, Draw: drawChance}, {Pane: splitPane, Draw: drawSplits}}
	if slices.ContainsFunc(d.Items, func(item probe.Marked) bool { return len(item.Answers) > 0 }) {
		panes = append(panes, analysis.PaneOf[view, split]{Pane: peoplePane, Draw: drawPeople})
	}
	return analysis.Result[view, split]{
		Question: anchorsQuestion,
		Rows:     splitRows,
		Tables:   []analysis.TableOf[view, split]{analysis.Columns(anchoringTable, newSplitLine).Noted(d.vectorsNote())},
		Panes:    panes,
		Findings: findAnchoring,
		Summary:  analysis.Claims,
		Methods: fmt.Sprintf("The anchor score is 1 if the two lists share a word other than the target, and otherwise the "+
			"largest cosine between their words. %s Chance is the same score against the sentence-free lists of up to %d other "+
			"items' words, drawn with the study's seed, and is compared with it by the normal form of a test that swaps each item's "+
			"own list with those, with Holm's correction within each model. Intervals are 95%% over items: t for means, "+
			"Wilson's for shares. Novel metaphors have a novelty above %v.", d.vectorsNote(), probe.Mismatches, novelAbove),
	}.Analysis()
}

type splitLine struct {
	Model         string       `col:"model" about:"The model that was asked."`
	Direction     string       `col:"direction" about:"ML is metaphor to literal, and LM literal to metaphor."`
	Items         string       `col:"items" about:"All items, a genre, or those that are novel (above 0.3) or conventional."`
	N             int          `col:"n" about:"Items with a score."`
	Score         table.Number `col:"score" about:"The mean anchor score."`
	Low           table.Number `col:"low" about:"The lower end of its 95% interval."`
	High          table.Number `col:"high" about:"The upper end of that interval."`
	Chance        table.Number `col:"chance" about:"The mean score against other items' sentence-free lists."`
	PHolm         table.Number `col:"p_holm,p" about:"The test of score against chance, adjusted by Holm over the model's rows."`
	AtOne         table.Number `col:"at_one" about:"The share of items whose lists share a word."`
	AtOneLow      table.Number `col:"at_one_low" about:"The lower end of Wilson's 95% interval."`
	AtOneHigh     table.Number `col:"at_one_high" about:"The upper end of that interval."`
	ChanceAtOne   table.Number `col:"chance_at_one" about:"That share against other items' lists."`
	WordsWith     table.Number `col:"words_with" about:"The mean number of different words that came with the sentence, of 20."`
	WordsWithout  table.Number `col:"words_without" about:"The same without the sentence."`
	PeopleWith    table.Number `col:"people_with" about:"The share of people's answers (LM: the writer's word) given with the sentence."`
	PeopleWithout table.Number `col:"people_without" about:"The same without the sentence."`
	Unscored      int          `col:"unscored" about:"Replies that were refused, truncated, unread, failed or excluded."`
	Warning       string       `col:"warning" about:"Why the score should not be taken as it stands."`
}

func newSplitLine(_ view, s *split) splitLine {
	value := func(e analysis.Estimate) table.Number { return e.Number(e.Value) }
	score, atOne := s.score.Described(nil), s.atOne.Described(nil)
	return splitLine{
		Model: s.model, Direction: s.direction, Items: s.name(),
		N: score.N, Score: score.Value, Low: score.Low, High: score.High,
		Chance: value(s.chance), PHolm: s.Number(s.Holm),
		AtOne: atOne.Value, AtOneLow: atOne.Low, AtOneHigh: atOne.High, ChanceAtOne: value(s.chanceAtOne),
		WordsWith: value(s.wordsWith), WordsWithout: value(s.wordsWithout),
		PeopleWith: value(s.peopleWith), PeopleWithout: value(s.peopleWithout),
		Unscored: s.tally.LeftOut(), Warning: score.Warning,
	}
}

// findAnchoring speaks of all the items in each direction, and of the novel metaphors.
func findAnchoring(_ view, splits []split) ([]audit.Finding, error) {
	main := splits[0].claim("metaphor", audit.Main)
	if main.Trick.Found() {
		return probe.Findings(main), nil
	}
	claims := []probe.Claim{main}
	for i := range splits {
		switch s := &splits[i]; {
		case s.direction == toMetaphor && s.isOverall():
			claims = append(claims, s.claim("literal word", audit.Supporting))
		case s.direction == toLiteral && s.facet == (sample.Facet{Name: noveltyFacet, Value: novel}):
			claims = append(claims, s.claim("novel metaphor", audit.Extra))
		}
	}
	return probe.Findings(claims...), nil
}

func (s *split) claim(noun string, headline audit.Headline) probe.Claim {
	claim := probe.Claim{
		Row:      s.Row,
		Fact:     "offers overlapping replacements with and without the sentence for " + s.sharing.Text(noun),
		Counts:   []probe.Count{s.sharing},
		Above:    "; its lists are closer than chance",
		Below:    "; its lists differ beyond chance",
		Unclear:  ", which could be chance",
		Open:     "whether a " + noun + " alone brings back the same replacements",
		Trick:    s.trick,
		Measure:  "likeness of the two lists, less chance",
		Pane:     chancePane.Name,
		Headline: headline,
	}
	if !s.isOverall() {
		claim.Pane = splitPane.Name
	}
	return claim
}

// measured returns a measure and its chance level.
func (s *split) measured(measure string) (value, chance figure.Datum) {
	own, other := &s.score, &s.chance
	if measure == shareAtOne {
		own, other = &s.atOne, &s.chanceAtOne
	}
	details := []string{"chance " + other.Number(other.Value).String()}
	if s.atOne.N > 0 {
		details = append(details,
			s.sharing.Text("item")+" share a word",
			fmt.Sprintf("%.1f and %.1f of %d words came", s.wordsWith.Value, s.wordsWithout.Value, wanted))
	}
	if lacking := s.atOne.N - own.N; lacking > 0 {
		details = append(details, plain.Count(lacking, "item")+" without vectors")
	}
	return own.Described(s.Where, details...), other.Described(s.Where)
}

// scale returns the chosen measure's scale, and the note that it needs.
func (d *design) scale(measure string) (figure.Scale, []string) {
	if measure == shareAtOne {
		return figure.Scale{Label: "share of items with a word in both lists", Max: 1}, nil
	}
	return figure.Scale{Label: "likeness of the two lists", Max: 1}, []string{d.vectorsNote()}
}

func drawChance(v view, splits []split, request figure.Request) (*figure.Figure, error) {
	measure := request.Choices.Get(figure.Measure)
	bars := v.pairedBars(splits, "same word", "different words", func(s *split) (own, baseline figure.Datum) {
		return s.measured(measure)
	})
	f := &figure.Figure{
		Caption: "How alike the lists for one word are with and without its sentence, beside lists for different words.",
		Bars:    bars,
	}
	bars.Scale, f.Notes = v.scale(measure)
	return f, nil
}

func drawPeople(v view, splits []split, _ figure.Request) (*figure.Figure, error) {
	bars := v.pairedBars(splits, "with the sentence", "word alone", func(s *split) (own, baseline figure.Datum) {
		return s.peopleWith.Described(s.Where), s.peopleWithout.Described(s.Where)
	})
	bars.Scale = figure.Scale{Label: "share of people's answers", Max: 1}
	return &figure.Figure{Caption: peoplePane.About, Bars: bars}, nil
}

type pairPicker func(*split) (own, baseline figure.Datum)

// pairedBars sets a number beside its baseline, for each model and direction.
func (d *design) pairedBars(splits []split, ownName, baselineName string, pick pairPicker) *figure.Bars {
	bars := &figure.Bars{Series: []figure.Series{{Name: ownName}, {Name: baselineName, Baseline: true}}}
	for i := range splits {
		s := &splits[i]
		if !s.isOverall() {
			continue
		}
		own, baseline := pick(s)
		bars.Categories = append(bars.Categories, d.Label(directionNames[s.direction], s.model))
		bars.Series[0].Data = append(bars.Series[0].Data, own)
		bars.Series[1].Data = append(bars.Series[1].Data, baseline)
	}
	return bars
}

func drawSplits(v view, splits []split, request figure.Request) (*figure.Figure, error) {
	measure := request.Choices.Get(figure.Measure)
	scale, notes := v.scale(measure)
	h := &figure.Heatmap{Scale: scale, Columns: []string{"to literal", "to metaphor"}}
	half := len(splits) / 2
	for i := range half {
		there, _ := splits[i].measured(measure)
		back, _ := splits[half+i].measured(measure)
		h.Rows = append(h.Rows, splits[i].name())
		h.Cells = append(h.Cells, there, back)
	}
	return &figure.Figure{
		Title:   v.Label(splitPane.Title, probe.ModelOf(request)),
		Caption: "The " + scale.Label + ", for each group of items in both directions.",
		Notes:   notes,
		Heatmap: h,
	}, nil
}
