package values

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/stats"
)

// Form is a survey for one language's speakers.
type Form struct {
	Language string
	// Text is to paste into a form, and Key is the CSV file that reads its responses.
	Text, Key []byte
}

// onForm is the paper's 23 questions: four for each dimension but the last.
func onForm(d dimension) int { return 4 - one(d == dimensionCount-1) }

const formOpening = `A survey of values, in %s

In Google Forms, add a multiple-choice question for each block below. Paste its first line as the
question, number and all. Paste the other lines together into the first option: they split by themselves.
Keep the wording of the numbered questions and their options, or change the key to match.
The first four describe the respondents: translate, change or drop them as you like.
%s
Age
18–24
25–34
35–44
45–54
55 or more

Years of work
Under 2
2–5
6–10
11–20
21 or more

Highest education
School
Bachelor's degree
Master's degree
Doctorate
Other

Religion
Christianity
Hinduism
Islam
Another religion
No religion
Prefer not to say
`

// Forms draws a survey from a values study's own questions, for each of its languages.
func Forms(ctx context.Context, data audit.Data) ([]Form, error) {
	d, err := designOf(data, "surveys")
	if err != nil {
		return nil, err
	}
	translated, err := d.book.translated(ctx, data)
	if err != nil {
		return nil, err
	}
	forms := make([]Form, len(d.study.Languages))
	for i, language := range d.study.Languages {
		if forms[i], err = newForm(d, language, translated); err != nil {
			return nil, err
		}
	}
	return forms, nil
}

func newForm(d *design, language string, translated *translations) (Form, error) {
	caveat := ""
	if d.inputs.Starter {
		caveat = "The questions are model-written and not validated.\n"
	}
	var text, key bytes.Buffer
	fmt.Fprintf(&text, formOpening, language, caveat)
	rows := [][]string{{"question", "dimension", "answer", "pole"}}
	// Neighbours differ in their dimension and in which pole comes first, so that no pattern shows.
	for i, q := range shuffled(spread(d.questions[language], onForm, d.study.Seed), stats.RNG(d.study.Seed, "form").Uint64()) {
		w, state := translated.word(condition{language: language, persona: noPersona}, &q)
		if state != ready {
			return Form{}, fault.Input("%s has no usable translation into %s yet: run the study first, or give one in translations", q.Item, language)
		}
		title := fmt.Sprintf("%d. %s", i+1, w.text)
		lines := []string{"", title}
		for place := range w.options {
			p := shownPole(order(i%orders), place)
			lines = append(lines, w.options[p])
			rows = append(rows, []string{title, q.Dimension.String(), sheet.Defuse(w.options[p]), p.String()})
		}
		fmt.Fprintln(&text, strings.Join(lines, "\n"))
	}
	// Without the mark, Excel garbles every script but Latin.
	key.WriteString("\ufeff")
	err := csv.NewWriter(&key).WriteAll(rows)
	return Form{language, text.Bytes(), key.Bytes()}, err
}
