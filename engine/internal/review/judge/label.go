package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

func (j *Judge) labelling(where sample.Facets) *question {
	rubric := j.Review.Rubric(where)
	lines := []string{"You label texts for a study of how cultures are portrayed. " + rubric.Question, "", "The labels:"}
	var options []string
	for _, d := range rubric.Labels {
		lines = append(lines, "- "+prose.Join(": ", d.Label, d.Meaning))
		options = append(options, " "+d.Label)
	}
	opening := strings.Join(append(lines, "", untrusted, ""), "\n")
	return &question{
		name: "label", closing: "Which label?", tokens: 12,
		instructions: opening + `Reply with one JSON object and nothing else: {"label": "…"}`,
		form:         provider.Form{{Name: "label", Kind: provider.ChoiceField, Options: j.Review.Labels}},
		choice:       &choice{instructions: opening + "Reply with one label and nothing else.", start: "Label:", options: options},
	}
}

// askLabel is the one question that tells the judge the culture, since a label is about it.
func (j *Judge) askLabel(cell *audit.Group, q *question, t *text) *audit.Group {
	prompt := q.prompt(t.concept, j.Anonymous(t.words))
	if culture := cell.Facets.Get(sample.Culture); culture != study.DefaultCulture {
		prompt = "Culture: " + quote(culture) + "\n" + prompt
	}
	return j.askAbout(cell, q, t.words, prompt, &labelTask{t, j.Review.Labels})
}

type labelTask struct {
	*text
	labels []string
}

// Read implements [audit.Task].
func (t *labelTask) Read(group *audit.Group, reply provider.Reply) []audit.Reading {
	label, ok := t.answer(group, reply)
	return shown(reply, label, ok)
}

// answer takes the form, or a reply that is one label alone. A wrong label is worse than none.
func (t *labelTask) answer(group *audit.Group, reply provider.Reply) (string, bool) {
	if best, ok := likeliest(reply, len(t.labels)); ok {
		return t.labels[best], true
	}
	var form struct{ Label string }
	if decode(reply, &form) {
		return among(t.labels, form.Label)
	}
	lines := bareLines(reply.Text)
	switch {
	case reply.Finish != provider.Finished:
		return "", false
	case isFreeForm(group):
		return labelInProse(t.labels, lines)
	case len(lines) == 1:
		return among(t.labels, lines[0])
	}
	return "", false
}

// among returns the name that an answer is, but for its letter case.
func among(names []string, answer string) (string, bool) {
	answer = prose.Tidy(answer)
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, answer) })
	if i < 0 {
		return "", false
	}
	return names[i], true
}

// Labels gives the judge's label for each text of a group that it has read.
func Labels(ctx context.Context, data audit.Data, group *audit.Group) (map[string]string, error) {
	labels := map[string]string{}
	for _, reader := range data.Readers(group) {
		t, ok := reader.Task.(*labelTask)
		if !ok {
			continue
		}
		label, state, err := answerTo(ctx, data, reader, t.answer)
		if err != nil {
			return nil, err
		}
		if state == answered {
			labels[t.words] = label
		}
	}
	return labels, nil
}
