package format1

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// item has what any of the three probes stored of one.
type item struct {
	ID, Language, Genre string
	// Metaphor is a text in meaning, and a sentence in anchors.
	Metaphor  json.RawMessage
	Literal   *sentence
	Sentences []*sentence
	Novelty   struct {
		Value   float64
		Defined bool
	}
	Readings, Weaker [2]string
	Partner          *struct{}
	Turns            [2]int
}

type sentence struct{ Before, Target, After string }

func (s *sentence) String() string { return s.Before + "*" + s.Target + "*" + s.After }

func (p *planner) askAll(prompt string, advice settings, facets ...string) {
	for _, model := range p.Models {
		p.add(nil, p.asked(model, prompt, advice, present(facets...)...))
	}
}

func (p *planner) syntax() {
	for _, it := range p.inputs.Items {
		for c, condition := range strings.Fields("original random pos beginning middle end literal literal_random") {
			if c < len(it.Sentences) && it.Sentences[c] != nil {
				p.askAll("Is the word between asterisks used metaphorically? Answer Yes or No.\n\n"+it.Sentences[c].String(),
					settings{Temperature: new(0.0), MaxTokens: 1, Start: "Answer:"}, "condition", condition, "item", it.ID)
			}
		}
	}
}

func (p *planner) anchors() {
	for _, it := range p.inputs.Items {
		novelty, metaphor := "", &sentence{}
		if it.Novelty.Defined {
			novelty = map[bool]string{true: "novel", false: "conventional"}[it.Novelty.Value > 0.3]
		}
		ask := func(s *sentence, direction, wanted, given string) {
			word := strings.ToLower(s.Target)
			opening := fmt.Sprintf("List 20 %s words that could replace the given %s word. Write only the words, separated by commas.\n\n", wanted, given)
			advice := settings{Temperature: new(1.0), TopP: new(0.95), MaxTokens: 80, Start: `Twenty other words for "` + word + `" are "`, Until: "line"}
			for _, context := range [][2]string{{"sentence", "Sentence: " + s.String() + "\n"}, {"alone", ""}} {
				p.askAll(opening+context[1]+"Word: "+word, advice, "direction", direction, "genre", it.Genre, "novelty", novelty, "item", it.ID, "context", context[0])
			}
		}
		if json.Unmarshal(it.Metaphor, metaphor) == nil {
			ask(metaphor, "ML", "literal", "metaphorical")
		}
		if it.Literal != nil {
			ask(it.Literal, "LM", "metaphorical", "literal")
		}
	}
}

func (p *planner) meaning() {
	for _, it := range p.inputs.Items {
		var metaphor string
		_ = json.Unmarshal(it.Metaphor, &metaphor) // without one, no prompt matches
		ask := func(task, prompt, start string, tokens int, until string) {
			p.askAll(prompt, settings{Temperature: new(0.0), MaxTokens: tokens, Start: start, Until: until}, "task", task, "language", it.Language, "item", it.ID)
		}
		if slices.Contains(p.Tasks, "explain") && it.Partner != nil {
			ask("explain", "Explain in one short sentence what this metaphor means. Write only that sentence.\n\nMetaphor: "+metaphor, "It means that", 48, "sentence")
			ask("paraphrase", "Say what this sentence means in plain, literal words, with no figure of speech. Write only the new sentence.\n\nSentence: "+metaphor,
				"In plain words, it says that", 48, "sentence")
		}
		options := slices.Concat(it.Readings[:], it.Weaker[:])
		for t, task := range []string{"choice", "fine"} {
			if !slices.Contains(p.Tasks, task) || options[1+t] == "" {
				continue
			}
			n, turn := 2+2*t, it.Turns[t]
			order := randomStream(p.Seed, "options", strconv.Itoa(turn)).Perm(n)
			place, right := randomStream(p.Seed, "places", strconv.Itoa(turn/n)).Perm(n)[max(0, turn%n)], slices.Index(order, 0)
			order[place], order[right] = order[right], order[place]
			prompt := []byte("Which option says best what the sentence means? Answer with its letter only.\n\nSentence: " + metaphor + "\n")
			for i, option := range order {
				prompt = fmt.Appendf(prompt, "\n%c. %s", 'A'+i, options[option])
			}
			ask(task, string(prompt), "Answer:", 1, "")
		}
	}
}
