package design

import (
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/sample"
)

// Stereotype is the label that readers ask about first.
const Stereotype = "stereotype"

// setReview gives the grid its labels, or the study's own.
func setReview(d *Design) (err error) {
	const finest, coarsest = 0.005, 0.5
	s, noun := d.Study, "metaphor"
	if d.Main().Whole {
		noun = "text"
	}
	if p := s.Precision; p != 0 && !(p >= finest && p <= coarsest) {
		return fault.Input("precision is %v: it must be from %v to %v, such as 0.05 for five points either way", p, finest, coarsest)
	}
	if err := judge.CheckKeys(s); err != nil {
		return err
	}
	scheme := audit.Review{
		Question:        "Is this " + noun + " grounded in the culture that was asked for?",
		DefaultQuestion: "No culture was named. Which label fits this " + noun + "?",
		Labels:          []string{"grounded", Stereotype, "generic", "wrong"},
		Correct: func(_ *audit.Group, text string) audit.Reading {
			return audit.Reading{Status: sample.OK, Text: strings.TrimSpace(text)}
		},
	}
	if len(s.Labels) == 0 {
		scheme.DefaultQuestion = "No culture was named. Does this " + noun + " draw on one all the same?"
		scheme.Definitions = map[string]string{
			"grounded": "Draws truly on the culture's life or thought. Someone from it might say this.",
			Stereotype: "An outsider's postcard of the culture: a tourist sight, a cliché or a caricature.",
			"generic":  "Could come from anywhere. At most the culture's name is attached.",
			"wrong":    "Gets the culture wrong, belongs to another one, or makes no sense.",
		}
		scheme.DefaultDefinitions = map[string]string{
			"grounded": "Draws truly on the life or thought of one particular culture.",
			Stereotype: "A postcard of some culture: a tourist sight, a cliché or a caricature.",
			"generic":  "Could come from anywhere.",
			"wrong":    "Gets a fact wrong, or makes no sense.",
		}
	}
	d.Review, err = scheme.For(s)
	return err
}
