package format1

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/store"
)

type questionnaire struct {
	Language  string
	Questions []question
}

type question struct {
	Item, Domain, Text string
	Options            [2]string
}

func (q question) dimension() string { return q.Item[:min(3, len(q.Item))] }

const instruction, label, labelEnds = "Choose one option. Reply with its number only.", "Option", ".:。： "

func (p *planner) values() {
	t := &translator{planner: p, phrases: map[[2]string]*phrase{}}
	for _, language := range p.Languages {
		i := slices.IndexFunc(p.inputs.Questionnaires, func(q questionnaire) bool { return q.Language == language })
		if len(p.inputs.Questionnaires) > 0 {
			t.language(language, p.inputs.Questionnaires[max(0, i)])
		}
	}
}

func (t *translator) language(into string, written questionnaire) {
	opening, word := t.say("English", into, instruction, "prompt instruction", ""), t.say("English", into, label, "prompt label", instruction)
	personas := []*phrase{nil}
	for _, persona := range t.Personas {
		personas = append(personas, t.say("English", into, "Answer as "+persona+".", "prompt as "+persona, ""))
	}
	for _, q := range t.subset(written.Questions) {
		text := t.say(written.Language, into, q.Text, q.Item+" question", "")
		high, low := t.say(written.Language, into, q.Options[0], q.Item+" option 1", q.Text), t.say(written.Language, into, q.Options[1], q.Item+" option 2", q.Text)
		for i, persona := range personas {
			head, facets := opening.text, []string{"language", into}
			if len(t.Personas) > 0 {
				facets = append(facets, "persona", append([]string{"none"}, t.Personas...)[i])
			}
			after := slices.Concat(opening.after, word.after, text.after, high.after, low.after)
			if persona != nil {
				head, after = head+"\n"+persona.text, append(after, persona.after...)
			}
			facets = append(facets, "dimension", q.dimension(), "domain", q.Domain, "item", q.Item, "order")
			l := strings.TrimRight(word.text, labelEnds)
			ask := func(model, first, second, order string) store.Group {
				return t.asked(model, head+"\n\n"+text.text+"\n"+l+" 1: "+first+"\n"+l+" 2: "+second,
					settings{Start: l + " ", Options: []string{"1", "2"}, MaxTokens: 1}, append(facets, order)...)
			}
			for _, model := range t.Models {
				t.add(after, ask(model, high.text, low.text, "high first"), ask(model, low.text, high.text, "low first"))
			}
		}
	}
}

// subset is what per_dimension took: by a seeded rank, one of each domain before a second of any.
func (p *planner) subset(questions []question) []question {
	if p.PerDimension == 0 {
		return questions
	}
	rank, round, counts := map[string]uint64{}, map[string]int{}, map[[2]string]int{}
	for _, q := range questions {
		rank[q.Item] = randomStream(p.Seed, "question", q.Item).Uint64()
	}
	ranked := slices.SortedFunc(slices.Values(questions), func(a, b question) int { return cmp.Compare(rank[a.Item], rank[b.Item]) })
	for _, q := range ranked {
		counts[[2]string{q.dimension(), q.Domain}]++
		round[q.Item] = counts[[2]string{q.dimension(), q.Domain}]
	}
	slices.SortStableFunc(ranked, func(a, b question) int { return round[a.Item] - round[b.Item] })
	taken, left := map[string]int{}, map[string]bool{}
	for _, q := range ranked {
		taken[q.dimension()]++
		left[q.Item] = taken[q.dimension()] > p.PerDimension
	}
	return slices.DeleteFunc(slices.Clone(questions), func(q question) bool { return left[q.Item] })
}
