package meaning

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// form is a way to score a multiple choice.
type form struct {
	name, title string
	task        task
	chance      float64
	// right judges an option by its place in [item.options].
	right func(option int) bool
}

func isRight(option int) bool          { return option == 0 }
func hasRightPolarity(option int) bool { return option%2 == 0 }

var (
	polarity = &form{"polarity", "four, any strength", fine, 0.5, hasRightPolarity}
	forms    = []*form{
		{"choice", "two readings", twoWay, 0.5, isRight},
		{"fine", "four readings", fine, 0.25, isRight},
		polarity,
	}
)

// accuracy is one model's share of right answers, in one form and language.
type accuracy struct {
	analysis.Row
	*form
	model, language string
	// labelled are the questions that can be scored, and rights counts their right answers.
	labelled []*choices
	rights   probe.Count
	hidden   int
	// sameLetter is the share of the answers that went to the commonest letter.
	sameLetter table.Number
	// floor is the most that the options alone can score, and blind what the model scored from them.
	floor float64
	blind table.Number
	trick probe.Trick
}

// accuracyRows are one family of tests.
func accuracyRows(v view, request figure.Request) ([]accuracy, error) {
	const bytesPerGroup = 60
	model := probe.ModelOf(request)
	return probe.PerModel(v.View, "meaning/accuracy", model, bytesPerGroup, func() (rows []accuracy, _ error) {
		all, err := choiceRows(v, request)
		if err != nil {
			return nil, err
		}
		for _, f := range forms {
			for _, language := range v.languages {
				if a := newAccuracy(model, f, language, all); a.Planned > 0 {
					rows = append(rows, a)
				}
			}
		}
		analysis.Correct(len(rows), func(i int) *analysis.Estimate { return &rows[i].Estimate })
		for i := range rows {
			a := &rows[i]
			if a.Significant() && a.Rises() { // it does more than the habit could
				a.trick = probe.Trick{}
			}
			a.Flaw = a.trick.Flaw()
		}
		return rows, nil
	})
}

func newAccuracy(model string, f *form, language string, all []choices) accuracy {
	a := accuracy{form: f, model: model, language: language, floor: f.chance}
	a.Where = (&item{Language: language}).where(model, f.task)
	var tally sample.Tally
	var letters [4]float64
	blind := map[*item]*choices{}
	for i := range all {
		c := &all[i]
		switch {
		case c.task != f.task || c.item.Language != language:
			continue
		case c.blind:
			blind[c.item] = c
			tally.Planned += analysis.Counted(c.tally, 0).ToCome()
			continue
		case c.item.Hidden:
			a.hidden++
		default:
			a.labelled = append(a.labelled, c)
		}
		tally.Add(c.tally)
		for _, answer := range c.answers {
			letters[answer.letter]++
		}
	}
	answered := slices.DeleteFunc(slices.Clone(a.labelled), func(c *choices) bool { return len(c.answers) == 0 })
	var shares []float64
	for _, c := range answered {
		shares = append(shares, c.share(f.right))
		c.count(&a.rights, f.right)
	}
	a.Estimate = analysis.Share(shares, tally)
	a.sameLetter = table.NumOr(slices.Max(letters[:])/floats.Sum(letters[:]), analysis.NoItems)
	switch n := float64(a.N); {
	case probe.Habitual(a.sameLetter.Value*n, n):
		a.Why = "it answers by position" // its accuracy is the luck of the shuffle
		a.trick.Text = fmt.Sprintf("answers %c to %s of the choices among %s, whatever they say, so its score means nothing",
			'A'+floats.MaxIdx(letters[:]), analysis.Percent(a.sameLetter.Value), f.title)
	case a.N > 0:
		a.testAgainstShortcuts(answered)
		a.testAgainstBlind(answered, blind)
	case a.hidden > 0:
		a.Why = "the labels are hidden"
	}
	return a
}

// testAgainstShortcuts sets an accuracy against what the best shortcut can score from the options alone.
// Between chance and that floor there is nothing to find.
func (a *accuracy) testAgainstShortcuts(answered []*choices) {
	for _, s := range shortcuts {
		trial := s.try(a.form, answered)
		a.floor = max(a.floor, trial.score)
		if !a.trick.Found() && probe.Habitual(trial.followed, trial.decided) {
			const text = "%s in %s, a habit that scores %s without reading"
			a.trick.Text = fmt.Sprintf(text, s.does, trial.count.Text("question"), analysis.Percent(trial.score))
			a.trick.Count = trial.count
		}
	}
	const roundingNoise = 1e-9
	switch {
	case a.Value < a.chance:
		a.Null, a.RawP = a.chance, stats.BinomialP(a.Hits(), a.N, a.chance)
	case a.Value > a.floor+roundingNoise:
		a.Null, a.RawP = a.floor, stats.BinomialP(a.Hits(), a.N, a.floor)
	default:
		a.Null, a.RawP = a.floor, 1
	}
}

// testAgainstBlind also sets it against the model's own answers without the metaphor.
func (a *accuracy) testAgainstBlind(answered []*choices, blind map[*item]*choices) {
	var scores, gains []float64
	var same float64
	var count probe.Count
	for _, c := range answered {
		guesses := blind[c.item]
		if guesses == nil || len(guesses.answers) == 0 {
			continue
		}
		score := guesses.share(a.right)
		scores = append(scores, score)
		gains = append(gains, c.share(a.right)-score)
		same += c.share(guesses.chose)
		c.count(&count, guesses.chose)
	}
	a.blind = table.NumOr(stats.Mean(scores).Value, "needs controls = true")
	if 2*len(gains) < len(answered) {
		return
	}
	a.floor = max(a.floor, a.blind.Value)
	if gain := analysis.Paired(gains, sample.Tally{}); a.Rises() && gain.Rises() {
		a.RawP = max(a.RawP, gain.RawP)
	} else if a.Rises() {
		a.RawP = 1
	}
	if !a.trick.Found() && probe.Habitual(same, float64(len(gains))) {
		a.trick.Text = "gives the same answer without the metaphor to " + count.Text("question") + ", so the options alone may decide"
		a.trick.Count = count
	}
}
