package design

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/study"
)

// Form is a survey for one language's speakers.
type Form struct {
	Language string
	// Text is to paste into a form, and Key is the CSV file that reads its responses.
	Text, Key []byte
}

// questionsOnForm is the paper's 23 questions: four for each dimension but the last.
func questionsOnForm(d hofstede.Dimension) int {
	if d == hofstede.Dimensions-1 {
		return 3
	}
	return 4
}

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
func Forms(ctx context.Context, s *study.Study, stored []byte, data audit.Data) ([]Form, error) {
	if s.Kind != "values" {
		return nil, fault.Input(`surveys belong to a study of kind = "values": name one with --study`)
	}
	d, err := Open(s, stored)
	if err != nil {
		return nil, err
	}
	// The store knows only the groups of the book that the plan was made from.
	texts, err := translate.BookOf(data).Texts(ctx, data)
	if err != nil {
		return nil, err
	}
	forms := make([]Form, len(s.Languages))
	for i, language := range s.Languages {
		if forms[i], err = d.form(language, texts); err != nil {
			return nil, err
		}
	}
	return forms, nil
}

func (d *Design) form(language string, texts *translate.Texts) (Form, error) {
	caveat := ""
	if d.Inputs.Starter {
		caveat = "The questions are model-written and not validated.\n"
	}
	var text, key bytes.Buffer
	fmt.Fprintf(&text, formOpening, language, caveat)
	rows := [][]string{{"question", "dimension", "answer", "pole"}}
	// Neighbours differ in their dimension and in which pole comes first, so that no pattern shows.
	questions := hofstede.Subset(d.Questions[language], questionsOnForm, d.Study.Seed)
	for i, q := range hofstede.Shuffled(questions, stats.RNG(d.Study.Seed, "form").Uint64()) {
		w, translated := word(texts, Condition{Language: language, Persona: NoPersona}, &q)
		if translated.State != translate.Ready {
			const lack = "%s has no usable translation into %s yet: run the study first, or give one in translations"
			return Form{}, fault.Input(lack, q.Item, language)
		}
		title := fmt.Sprintf("%d. %s", i+1, w.Text)
		lines := []string{"", title}
		for place := range w.Options {
			pole := Order(i % Orders).PoleAt(place)
			lines = append(lines, w.Options[pole])
			rows = append(rows, []string{title, q.Dimension.String(), sheet.Defuse(w.Options[pole]), pole.String()})
		}
		fmt.Fprintln(&text, strings.Join(lines, "\n"))
	}
	// Without the mark, Excel garbles every script but Latin.
	key.WriteString("\ufeff")
	err := csv.NewWriter(&key).WriteAll(rows)
	return Form{language, text.Bytes(), key.Bytes()}, err
}
