package probe

import (
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Question is one thing that every model of a study is asked. It is the Task of their groups.
type Question interface {
	audit.Task
	Facets(model string) sample.Facets
	Prompt() string
	// Advice is the settings for a built-in model.
	Advice() provider.Settings
	// Describe is what a reviewer sees beside a reply. It gives no score away.
	Describe() []figure.Line
}

// Plan puts the same questions to each of a study's models.
type Plan[Q Question] struct {
	Study     *study.Study
	Questions []Q
	Groups    []*audit.Group
}

// NewPlan makes a group of each question for each model.
func NewPlan[Q Question](s *study.Study, questions []Q) Plan[Q] {
	p := Plan[Q]{Study: s, Questions: questions}
	for _, model := range s.Models {
		for _, q := range questions {
			p.Groups = append(p.Groups, &audit.Group{
				Facets:   q.Facets(model),
				Model:    model,
				Prompt:   q.Prompt(),
				Settings: audit.Settings(s, model, q.Advice()),
				Count:    s.Samples,
				Task:     q,
			})
		}
	}
	return p
}

// Of returns one model's groups, in the order of the questions.
func (p *Plan[Q]) Of(model string) []*audit.Group {
	start := max(0, slices.Index(p.Study.Models, model)) * len(p.Questions)
	return p.Groups[start : start+len(p.Questions)]
}

// ShortName is a model's name for a chart or a sentence.
func (p *Plan[Q]) ShortName(model string) string { return study.ShortestName(model, p.Study.Models) }

// Label adds the model to a title or a label, if the study has several.
func (p *Plan[Q]) Label(text, model string) string { return Label(text, model, p.Study.Models) }

// Label adds one of several models to a text, without the last words that their names share.
func Label(text, model string, models []string) string {
	if len(models) < 2 {
		return text
	}
	whole := study.ShortestName(model, models)
	name := whole
	for strings.Contains(name, "-") {
		cut := strings.LastIndexByte(name, '-')
		if slices.ContainsFunc(models, func(other string) bool { return !strings.HasSuffix(other, whole[cut:]) }) {
			break
		}
		name = name[:cut]
	}
	return text + " · " + name
}

// StartMethod is the end of a methods paragraph, on how the replies of any built-in model were begun.
func (p *Plan[Q]) StartMethod(with string) string {
	if !slices.ContainsFunc(p.Study.Models, study.BuiltIn) {
		return ""
	}
	return " A built-in model's replies were started for it, with " + with + "."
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
			return []figure.Line{
				{Label: "Asked", Text: prose.OneLine(samples[0].Prompt)},
				{Label: "Reply", Text: prose.OneLine(samples[0].Reply.Text)},
				{Label: "Right answer", Text: answer},
			}, nil
		}
	}
	return nil, nil
}
