package meaning

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
)

// summarize puts the plainest task first. Of many languages, it gives the best and the worst.
func (r results) summarize() ([]figure.Sentence, error) {
	claims := make([][]probe.Claim, len(r.choices))
	for i, c := range r.choices {
		var twoWays, fines []probe.Claim
		for j := range c.accuracies {
			if a := &c.accuracies[j]; a.N > 0 && a.task == twoWay {
				twoWays = append(twoWays, r.choiceClaim(a))
			} else if a.N > 0 && a.form != polarity {
				fines = append(fines, r.choiceClaim(a))
			}
		}
		slices.SortStableFunc(twoWays, func(a, b probe.Claim) int { return cmp.Compare(b.Value, a.Value) })
		if claims[i] = twoWays; len(twoWays) > 2 {
			claims[i] = []probe.Claim{twoWays[0], twoWays[len(twoWays)-1]}
		}
		if len(r.drifts) > 0 {
			claims[i] = append(claims[i], r.drifts[i].claims()[0])
		}
		claims[i] = append(claims[i], fines...)
	}
	families := int(probe.One(r.asks(explain)) + probe.One(r.asks(twoWay, fine)))
	return r.Summarize(&r.Source, families, claims), nil
}

func (r results) introduce(model string) (figure.Intro, error) {
	var asked []string
	if r.asks(explain) {
		asked = append(asked, "explained each metaphor in a sentence")
	}
	if r.asks(twoWay, fine) {
		asked = append(asked, "chose among readings of each metaphor")
	}
	example, err := r.Exchange(r.scope, model, func(q *question) string {
		if q.item.Hidden || q.blind {
			return ""
		}
		return q.item.Readings[0]
	})
	return figure.Intro{Question: "Does the model understand what a metaphor means?", Asked: "It " + strings.Join(asked, ", and ") + ".", Example: example}, err
}
