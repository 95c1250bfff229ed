package inputs

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	mostRespondents     = 100_000
	mostSurveyQuestions = 500
)

// keyedQuestion is a survey question with the pole of each of its answers, folded.
type keyedQuestion struct {
	hofstede.Question
	poles   map[string]hofstede.Pole
	answers []string
}

// poleNames are the words of a key's pole column.
var poleNames = map[string]hofstede.Pole{
	"high": hofstede.High, "low": hofstede.Low,
	"none": hofstede.NoPole, "neither": hofstede.NoPole, "neutral": hofstede.NoPole, "skip": hofstede.NoPole,
}

func (l *loader) surveyKey(name string) ([]*keyedQuestion, error) {
	var key []*keyedQuestion
	options := sheet.Options{Fields: []sheet.Field{
		{Name: "question", Required: true}, {Name: "answer", Required: true},
		{Name: "pole", Required: true}, {Name: "dimension", Required: true},
	}}
	byText := map[string]*keyedQuestion{}
	err := l.read(name, options, nil, func(row *sheet.Row) error {
		text, err := row.NeedLine("question")
		if err != nil {
			return err
		}
		d, err := dimensionIn(row, "")
		if err != nil {
			return err
		}
		k := byText[prose.Fold(text)]
		if k == nil {
			if len(key) == mostSurveyQuestions {
				return row.Errorf("", "the key passes the limit of %d questions", mostSurveyQuestions)
			}
			k = &keyedQuestion{Question: hofstede.Question{Dimension: d, Text: text}, poles: map[string]hofstede.Pole{}}
			byText[prose.Fold(text)] = k
			key = append(key, k)
		}
		return k.add(row, d)
	})
	if err != nil {
		return nil, err
	}
	for _, k := range key {
		if p := slices.Index(k.Options[:], ""); p >= 0 {
			return nil, fault.Input("%s: the question %q has no answer for the %s pole", name, k.Text, hofstede.Pole(p))
		}
	}
	return key, nil
}

// answerKey folds an answer, but keeps apart those that differ only by a sign, as on a scale.
func answerKey(answer string) string {
	if strings.ContainsFunc(answer, unicode.IsLetter) {
		return prose.Fold(answer)
	}
	return answer
}

func (k *keyedQuestion) add(row *sheet.Row, d hofstede.Dimension) error {
	answer, err := row.NeedLine("answer")
	if err != nil {
		return err
	}
	p, ok := poleNames[prose.Fold(row.Text("pole"))]
	earlier, listed := k.poles[answerKey(answer)]
	switch {
	case !ok:
		return row.Errorf("pole", "%v", fault.Unknown("pole", row.Text("pole"), []string{"high", "low", "none"}))
	case d != k.Dimension:
		return row.Errorf("dimension", "the question is under %s above, and under %s here", k.Dimension, d)
	case listed && earlier != p:
		return row.Errorf("pole", "the answer %q is %s above, and %s here", answer, earlier, p)
	case listed:
		return nil
	}
	k.poles[answerKey(answer)] = p
	k.answers = append(k.answers, answer)
	if p != hofstede.NoPole {
		k.Options[p] = strings.TrimPrefix(k.Options[p]+" / "+answer, " / ")
	}
	return nil
}

// responses reads a form's export against its key.
type responses struct {
	Survey
	name string
	key  []*keyedQuestion
	// columns holds each keyed question's column, and others the counts of every other's answers.
	columns  []int
	headings []string
	others   map[int]map[string]int
}

func (l *loader) survey(s study.Survey) (People, error) {
	if strings.TrimSpace(s.Language) == "" || s.Responses == "" || s.Key == "" {
		return People{}, fault.Input("each of [[surveys]] needs a language, a file of responses and a key")
	}
	key, err := l.surveyKey(s.Key)
	if err != nil {
		return People{}, err
	}
	r := &responses{name: s.Responses, key: key, others: map[int]map[string]int{}}
	options := sheet.Options{Others: true}
	for _, k := range key {
		// Naming the questions lets the reader find their row below a title.
		options.Fields = append(options.Fields, sheet.Field{Name: k.Text})
		r.Questions = append(r.Questions, k.Question)
	}
	quiet := &loader{dir: l.dir}
	if err := quiet.read(s.Responses, options, r.findColumns, r.add); err != nil {
		return People{}, err
	}
	if len(r.Answers) == 0 {
		return People{}, fault.Input("%s: nobody answered a question of the key", s.Responses)
	}
	l.notef("%s: %s to %s", s.Responses, plain.Count(len(r.Answers), "response"), plain.Count(len(key), "question"))
	l.notes = append(l.notes, quiet.notes[1:]...)
	if left := r.gatherTraits(); len(left) > 0 {
		l.notef("%s: kept nothing of %s, which could tell who answered", s.Responses, strings.Join(left, ", "))
	}
	var kept []string
	for _, trait := range r.Traits {
		kept = append(kept, strconv.Quote(trait.Question))
	}
	if kept = slices.Compact(kept); len(kept) > 0 {
		l.notef("%s: took %s to describe the respondents, as the key has no such question", s.Responses, strings.Join(kept, ", "))
	}
	source := fmt.Sprintf("a survey of %s (%s)", plain.Count(len(r.Answers), "respondent"), filepath.Base(s.Responses))
	return People{Language: translate.LanguageName(s.Language), Source: source, Survey: &r.Survey}, nil
}

func (r *responses) findColumns(reader *sheet.Reader) error {
	r.headings = slices.Clone(reader.Columns())
	for _, k := range r.key {
		column := reader.Column(k.Text)
		if column < 0 {
			column = slices.IndexFunc(r.headings, func(name string) bool { return hofstede.MatchKey(name) == hofstede.MatchKey(k.Text) })
		}
		if column < 0 || slices.Contains(r.columns, column) {
			return fault.Input("%s has no column for the key's question %q", r.name, k.Text)
		}
		r.columns = append(r.columns, column)
	}
	for column, name := range r.headings {
		if name != "" && !slices.Contains(r.columns, column) {
			r.others[column] = map[string]int{}
		}
	}
	return nil
}

func (r *responses) add(row *sheet.Row) error {
	if len(r.Answers) == mostRespondents {
		return row.Errorf("", "the survey passes the limit of %d respondents", mostRespondents)
	}
	answers, answered := make([]hofstede.Pole, len(r.key)), false
	for q, k := range r.key {
		answer := prose.OneLine(row.TextAt(r.columns[q]))
		p, listed := k.poles[answerKey(answer)]
		switch {
		case listed:
			answers[q], answered = p, true
		case sheet.IsMissing(answer):
			answers[q] = hofstede.NoPole
		default:
			return row.ErrorfAt(r.columns[q], "the answer %q is not in the key, which has %s: add it there with the pole high, low or none",
				answer, `"`+strings.Join(k.answers, `", "`)+`"`)
		}
	}
	if answered {
		r.Answers = append(r.Answers, answers)
		for column, counts := range r.others {
			counts[prose.OneLine(row.TextAt(column))]++
		}
	}
	return nil
}

// gatherTraits keeps the counts of the columns that describe respondents, and names the rest.
func (r *responses) gatherTraits() (left []string) {
	for _, column := range slices.Sorted(maps.Keys(r.others)) {
		name, counts := r.headings[column], groupAnswers(r.others[column])
		if identifies(name, counts) {
			left = append(left, fmt.Sprintf("%q", name))
			continue
		}
		for _, answer := range slices.SortedFunc(maps.Keys(counts), compareAnswers) {
			r.Traits = append(r.Traits, Trait{name, cmp.Or(answer, "no answer"), counts[answer]})
		}
	}
	return left
}
