package probe

import (
	"math"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/analysis"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

// Summarize says the models' main claims in turn, as far as there is room. Each model's come from
// so many families of tests, and all those families share one chance of a false claim.
func (p *Plan[Q]) Summarize(source *Source, families int, byModel [][]Claim) []figure.Sentence {
	const most = 4
	var claims []Claim
	for turn := range most {
		for _, own := range byModel {
			if turn < len(own) && (own[turn].Trick != "" || !math.IsNaN(own[turn].Value)) {
				claims = append(claims, own[turn])
			}
		}
	}
	if len(claims) == 0 {
		return nil
	}
	var warnings []figure.Sentence
	if i := slices.IndexFunc(claims, func(c Claim) bool { return c.Warning() != "" }); i >= 0 {
		c := &claims[i]
		warnings = append(warnings, figure.Sentence{Text: "Take care: for " + p.subject(c.Model) + ", " + c.Warning() + ".", Show: c.show(), Where: c.Where})
	} else if source.Name == "" {
		warnings = append(warnings, figure.Sentence{Text: "A model wrote these few starter items: they show the method and settle nothing."})
	}
	if room := most - len(warnings); len(byModel) > room {
		warnings, claims = append(warnings, figure.Sentence{Text: "The findings have the other models."}), claims[:min(len(claims), room-1)]
	}
	var sentences []figure.Sentence
	for _, c := range claims[:min(len(claims), most-len(warnings))] {
		sentences = append(sentences, p.sentence(&c, families*len(byModel)))
	}
	return append(sentences, warnings...)
}

func (p *Plan[Q]) subject(model string) string {
	if len(p.Study.Models) == 1 {
		return "the model"
	}
	return p.Short(model)
}

func (p *Plan[Q]) sentence(c *Claim, families int) figure.Sentence {
	s := figure.Sentence{Text: c.Fact, Show: c.show(), Where: c.Where}
	switch {
	case c.Trick != "":
		s.Text = c.Trick
	case c.Significant() && c.Holm*float64(families) < analysis.Alpha:
		s.Text, s.Supported = c.verdict(), true
	case c.Tested() && !c.Significant():
		s.Text = c.Otherwise
	}
	subject := p.subject(c.Model)
	if c.Unfinished() {
		subject = "So far " + subject
	} else if len(p.Study.Models) == 1 {
		subject = "The model"
	}
	s.Text = subject + " " + s.Text + "."
	return s
}

// Exchange is a model's first usable reply to a question that has a right answer, as an example.
func (p *Plan[Q]) Exchange(scope audit.Scope, model string, right func(Q) string) ([]figure.Line, error) {
	for i, group := range p.Of(model) {
		answer := right(p.Questions[i])
		if answer == "" {
			continue
		}
		samples, err := Counted(scope, group, &sample.Tally{})
		if err != nil {
			return nil, err
		}
		if len(samples) > 0 {
			return []figure.Line{{Label: "Asked", Text: Tidy(group.Prompt)}, {Label: "Reply", Text: Tidy(samples[0].Reply.Text)}, {Label: "Right answer", Text: answer}}, nil
		}
	}
	return nil, nil
}
