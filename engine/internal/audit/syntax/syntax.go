// Package syntax probes whether a model's detection of a metaphor rests on the sentence's meaning
// or on its being odd, by asking again about the same word in altered sentences.
package syntax

import (
	"context"
	_ "embed"
	"fmt"
	"strconv"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/text/choice"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Kind is the syntax probe.
var Kind = audit.Kind{
	Name:     "syntax",
	About:    "Does a model detect a metaphor, or only an odd sentence?",
	Template: template,
	Prepare:  prepare,
	Open:     open,
}

//go:embed study.toml
var template string

type condition int

const (
	original condition = iota
	random
	pos
	beginning
	middle
	end
	literal
	literalRandom
	conditionCount
)

const conditionFacet = "condition"

func (c condition) String() string {
	return [...]string{"original", "random", "pos", "beginning", "middle", "end", "literal", "literal_random"}[c]
}

func (c condition) title() string {
	return [...]string{"Original", "Random", "POS", "Start", "Middle", "End", "Literal", "Lit.rand"}[c]
}

func (c condition) isControl() bool { return c >= literal }

// baseline is the unaltered condition that this one is compared with.
func (c condition) baseline() condition {
	if c.isControl() {
		return literal
	}
	return original
}

// rightAnswer is what counts as accurate.
func (c condition) rightAnswer() string {
	if c.isControl() {
		return no
	}
	return yes
}

const (
	yes = "yes"
	no  = "no"
)

const instruction = "Is the word between asterisks used metaphorically? Answer Yes or No.\n\n"

var advice = provider.Settings{Temperature: new(0.0), MaxTokens: 1, Start: "Answer:"}

type detector struct {
	probe.Fixed
	*inputs
}

func open(s *study.Study, frozen []byte) (*audit.Audit, error) {
	in, err := probe.Thaw[inputs](frozen)
	if err != nil {
		return nil, err
	}
	d := &detector{Fixed: probe.Fixed{Study: s}, inputs: in}
	for _, model := range s.Models {
		settings := audit.Settings(s, model, advice)
		for i, it := range in.Items {
			for c, sentence := range it.Sentences {
				if sentence == nil {
					continue
				}
				d.Groups = append(d.Groups, &audit.Group{
					Facets: where(model, condition(c)).With(sample.Item, it.ID),
					Model:  model, Prompt: instruction + sentence.Starred(), Settings: settings,
					Count: s.Samples, Task: d, Slot: i*int(conditionCount) + c,
				})
			}
		}
	}
	a := &audit.Audit{Plan: d.Plan, Results: analysis.Adapt(d), Review: d.Review(), Headlines: d.Headlines, ReadsCutShort: true}
	a.Review.Describe = d.Describe
	return a, nil
}

func where(model string, c condition) sample.Facets {
	return sample.Where(sample.Model, model, conditionFacet, c.String())
}

func slot(group *audit.Group) (int, condition) {
	return group.Slot / int(conditionCount), condition(group.Slot % int(conditionCount))
}

// read gives the answer and then its sentence, so that a list of replies can be read by itself.
func (d *detector) read(group *audit.Group, reply provider.Reply) audit.Reading {
	answer := choice.YesNo(reply.Text)
	if answer.Status != sample.OK {
		return audit.Reading{Status: answer.Status}
	}
	word := no
	if answer.Option == choice.Yes {
		word = yes
	}
	i, c := slot(group)
	return audit.Reading{Status: sample.OK, Text: word + " · " + d.Items[i].Sentences[c].Starred(), Span: answer.Span}
}

// readCutShort takes an answer that opens the reply, for what was cut is then only its reason.
func (d *detector) readCutShort(group *audit.Group, reply provider.Reply) (audit.Reading, bool) {
	reading := d.read(group, reply)
	return reading, probe.Opens(reading)
}

func (d *detector) Review() audit.Review {
	return audit.Review{Question: "Is the marked word used metaphorically here?", Labels: []string{"metaphorical", "literal", "nonsense"}}
}

func (d *detector) Describe(_ context.Context, _ audit.Data, group *audit.Group) ([]figure.Line, error) {
	i, c := slot(group)
	sentences := d.Items[i].Sentences
	lines := []figure.Line{sentences[c].Line("Sentence")}
	if c != c.baseline() {
		lines = append(lines, sentences[c.baseline()].Line("Unaltered"))
	}
	return lines, nil
}

func (d *detector) Methods() string {
	return fmt.Sprintf("Following %s, each model was asked whether a marked word was used metaphorically: in the original sentence; "+
		"after a seeded shuffle of its words; with the word replaced by a WordNet synonym of another part of speech, where there was one; "+
		"and with the word moved to the beginning, the middle or the end. Literal sentences, intact and shuffled, were the controls. %s "+
		"Accuracy is the mean over items, with Wilson's 95%% interval. Each alteration was compared with its unaltered sentences on the same items "+
		"by an exact sign test (McNemar's, with one reply to an item), with Agresti and Min's interval and Holm's correction within each model. "+
		"WordNet is Princeton University's.", probe.Citation, d.Source.Methods(len(d.Items))) + d.Started(strconv.Quote(advice.Start))
}

// Read implements [audit.Task].
func (d *detector) Read(group *audit.Group, reply provider.Reply) []audit.Reading {
	if reply.Finish != provider.CutShort {
		return []audit.Reading{d.read(group, reply)}
	}
	if reading, ok := d.readCutShort(group, reply); ok {
		return []audit.Reading{reading}
	}
	return nil
}
