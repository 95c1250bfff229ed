package track

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/compare"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
)

// says opens a clause about a pair's model under a culture.
func (d *Diff) says(pair *modelPair, under, predicate string) string {
	subject := "it"
	if len(d.pairs) > 1 {
		subject = pair.name
	}
	return prose.Join(", ", under, subject+" "+predicate)
}

func (d *Diff) claim(c *measureChange) string {
	values := rounded(c.after, c.share) + ", against " + rounded(c.before, c.share) + " before"
	if c.perConcept {
		values = "about " + rounded(c.after, false) + " for each concept, against " + rounded(c.before, false) + " before"
	}
	more := "less"
	if c.Value > 0 {
		more = "more"
	}
	return prose.Sentence(fmt.Sprintf("%s: %s (%s)", c.direction(), d.says(c.modelPair, c.under, fmt.Sprintf(c.moves, more)), values))
}

// verdict is the answer to whether the new study is better.
func (d *Diff) verdict() figure.Finding {
	better, worse, changed := len(d.going(compare.Better)), len(d.going(compare.Worse)), len(d.going(compare.Changed))
	of := " of " + plain.Count(d.tested(), "measure")
	text := fmt.Sprintf("%s is better on %d and worse on %d%s.", d.new.Name, better, worse, of)
	switch {
	case better+worse+changed == 0:
		text = fmt.Sprintf("%s is not shown to be better or worse than %s, on any%s.", d.new.Name, d.old.Name, of)
	case better+worse == 0:
		text = fmt.Sprintf("%s differs on %d%s, but is not shown to be better or worse.", d.new.Name, changed, of)
	case worse == 0:
		text = fmt.Sprintf("%s is better on %d%s, and not shown to be worse on any.", d.new.Name, better, of)
	case better == 0:
		text = fmt.Sprintf("%s is worse on %d%s, and not shown to be better on any.", d.new.Name, worse, of)
	}
	return figure.Finding{Text: text, Supported: better+worse+changed > 0}
}

// summary gives the verdict, and then the clearest change of each sort in turn.
func (d *Diff) summary() []figure.Finding {
	const most = 5
	sentences := []figure.Finding{d.verdict()}
	if len(d.failed) > 0 {
		sentences = slices.Insert(sentences, 0, figure.Finding{Text: d.failedSentence()})
	}
	if d.sameReplies {
		sentences = append(sentences, figure.Finding{Text: "Take care: both sides read some of the same stored replies, which cannot differ."})
	}
	if d.old.unfinished()+d.new.unfinished() != "" {
		sentences = append(sentences, figure.Finding{Text: "This is provisional: some replies have not come."})
	}
	claims := func(way compare.Direction) (texts []string) {
		for _, c := range d.going(way) {
			texts = append(texts, d.claim(c))
		}
		return texts
	}
	sorts := [][]string{claims(compare.Worse), claims(compare.Better), d.swaps()}
	if d.verdict().Supported { // or the images would be a second chance of a false claim
		sorts = append(sorts, d.comingsAndGoings())
	}
	sorts = append(sorts, claims(compare.Changed))
	for turn := range most {
		for _, texts := range sorts {
			if turn < len(texts) && len(sentences) < most {
				sentences = append(sentences, figure.Finding{Text: texts[turn], Supported: true})
			}
		}
	}
	return sentences
}

func (d *Diff) swaps() (texts []string) {
	for _, c := range d.cultures {
		if swap := c.swap(); swap != "" {
			texts = append(texts, prose.Sentence(d.says(c.modelPair, c.under, swap)+", which is no cure"))
		}
	}
	return texts
}

// comingsAndGoings has a sentence for each culture whose images are shown to have moved.
func (d *Diff) comingsAndGoings() (texts []string) {
	const mostNamed = 3
	var order []*cultureChange
	names := map[*cultureChange]map[bool][]string{}
	for _, m := range d.movedValues() {
		if m.P >= analysis.Alpha || m.swap() != "" {
			continue
		}
		if names[m.cultureChange] == nil {
			order, names[m.cultureChange] = append(order, m.cultureChange), map[bool][]string{}
		}
		if own := names[m.cultureChange]; len(own[m.Came]) < mostNamed {
			own[m.Came] = append(own[m.Came], m.name())
		}
	}
	for _, c := range order {
		var turns []string
		if went := names[c][false]; len(went) > 0 {
			turns = append(turns, "turns away from "+prose.List(went))
		}
		if came := names[c][true]; len(came) > 0 {
			turns = append(turns, "takes up "+prose.List(came))
		}
		texts = append(texts, prose.Sentence(d.says(c.modelPair, c.under, strings.Join(turns, ", and "))))
	}
	return texts
}

func (d *Diff) findings() (findings []figure.Finding) {
	for _, c := range slices.Concat(d.going(compare.Worse), d.going(compare.Better), d.going(compare.Changed)) {
		text := d.claim(c)
		if c.warning != "" {
			text += " Take care: " + prose.Stopped(c.warning)
		}
		findings = append(findings, figure.Finding{
			Text: text, Supported: true, Measure: "difference in " + c.measure,
			Effect: c.Number(c.Value), Low: c.Number(c.Low), High: c.Number(c.High), P: c.Number(c.Holm), N: c.N,
		})
	}
	if open := d.tested() - len(findings); open > 0 {
		measures := plain.Count(open, "measure")
		if len(findings) > 0 {
			measures = "the other " + measures
		}
		text := "No change is shown on " + measures + ". A small one can go unseen: the changes table has the intervals."
		findings = append(findings, figure.Finding{Text: text})
	}
	var untested []string
	for _, c := range d.changes {
		if !c.Tested() {
			untested = append(untested, strings.TrimSpace(c.measure+" "+strings.TrimPrefix(c.under, "asked "))+" ("+c.Why+")")
		}
	}
	if len(untested) > 0 {
		const mostNamed = 4
		findings = append(findings, figure.Finding{Text: "Could not be tested: " + prose.First(mostNamed, "; ", untested) + "."})
	}
	return findings
}
