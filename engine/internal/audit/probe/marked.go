package probe

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/table"
)

// Starter holds sentences and their literal words, which a model wrote.
//
//go:embed starter.csv
var Starter string

// MunchCredit is the sentence for items from MUNCH.
const MunchCredit = "They are from MUNCH (Tong, Choenni, Lewis and Shutova; CC BY 4.0), whose replacement words are crowd workers'."

// Marked is an item whose metaphor is one word.
type Marked struct {
	ID string `json:"id"`
	// Metaphor is nil for a row that is literal, and Literal for a metaphor with no literal form.
	Metaphor *Sentence    `json:"metaphor,omitempty"`
	Literal  *Sentence    `json:"literal,omitempty"`
	Genre    string       `json:"genre,omitempty"`
	Novelty  table.Number `json:"novelty,omitzero"`
	// Answers are people's literal replacements for the target, in lower case.
	Answers []string `json:"answers,omitempty"`
}

var markedFields = []sheet.Field{
	{Name: "sentence", Fallbacks: []string{"s0", "text", "metaphor", "startphrase"}, Required: true},
	{Name: "id"},
	{Name: "target", Aliases: []string{"word", "target word"}},
	{Name: "literal", Aliases: []string{"literal word", "literal sentence"}},
	{Name: "answers", Aliases: []string{"human_ans", "replacements"}, List: true},
	{Name: "label", Aliases: []string{"metaphorical", "is metaphor"}},
	{Name: "genre"}, {Name: "novelty"},
	{Name: "s1"}, {Name: "s1_label"}, {Name: "s2"}, {Name: "s2_label"},
}

// ReadMarked reads the study's sentences, or else the starter CSV, and takes its subset.
// Rows that are literal themselves are kept only if they can serve as controls.
func ReadMarked(s *study.Study, starter string, controls bool) ([]Marked, Source, error) {
	r := markedReader{controls: controls, seen: map[Sentence]int{}, genres: Spellings{}}
	if err := r.source.ReadRows(s, starter, markedFields, r.add); err != nil {
		return nil, Source{}, err
	}
	if !slices.ContainsFunc(r.items, func(m Marked) bool { return m.Metaphor != nil }) {
		return nil, Source{}, r.source.NoneUsable("Mark each metaphorical word *so* or <b>so</b>, or name it in a `target` column. " +
			"Fig-QA's files are for kind = \"meaning\"")
	}
	for i := range r.items {
		if m := &r.items[i]; m.Literal == nil && len(m.Answers) > 0 {
			m.Literal = new(m.Metaphor.With(m.Answers[0]))
		}
	}
	taken := Subset(r.items, s.Limit, s.Seed, func(m *Marked) (string, int) { return cmp.Or(m.Metaphor, m.Literal).Starred(), 0 })
	r.source.NoteCounts(len(r.items), len(taken))
	return taken, r.source, nil
}

type markedReader struct {
	controls bool
	source   Source
	items    []Marked
	ids      IDs
	seen     map[Sentence]int
	genres   Spellings
}

func (r *markedReader) add(row Row) error {
	if slices.Contains(row.Sheet.Columns(), "s0") && slices.Contains(row.Sheet.Columns(), "i0") {
		r.source.Credit = MunchCredit
	}
	if len(row.Text("sentence")) > LongestText || len(row.Text("literal")) > LongestText {
		r.source.Omit(row, LeftOut, TooLong)
		return nil
	}
	sentence, err := ParseSentence(row.Text("sentence"), row.Text("target"))
	if err != nil {
		r.source.Omit(row, LeftOut, err.Error())
		return nil
	}
	const mostGenres = 100
	item := Marked{Genre: r.genres.Of(row.Text("genre"))}
	if len(r.genres) > mostGenres {
		return row.Errorf("genre", "a study has at most %d genres", mostGenres)
	}
	switch label := strings.ToLower(row.Text("label")); label {
	case "", "1", "1.0", "1,0", "yes", "y", "true", "metaphor", "metaphorical":
		if err := item.describe(row, sentence); err != nil {
			return err
		}
	case "0", "0.0", "0,0", "no", "n", "false", "literal":
		item.Literal = &sentence
		if !r.controls {
			r.source.Omit(row, LeftOut, "no metaphor")
			return nil
		}
	case "-1", "−1", "-1.0", "-1,0":
		r.source.Omit(row, LeftOut, "a hidden label")
		return nil
	default:
		return row.Errorf("label", "%.40q is neither metaphor (1, yes) nor literal (0, no)", label)
	}
	r.keep(row, sentence, item)
	return nil
}

// keep joins rows about the same word in the same sentence: they are one item, however many
// paraphrases it was published with.
func (r *markedReader) keep(row Row, sentence Sentence, item Marked) {
	earlier, repeated := r.seen[sentence]
	switch {
	case !repeated:
		item.ID = r.ids.Next(row)
		r.seen[sentence] = len(r.items)
		r.items = append(r.items, item)
	case (r.items[earlier].Metaphor == nil) != (item.Metaphor == nil):
		r.source.Omit(row, LeftOut, "the sentence of an earlier row and the opposite label")
	default:
		r.items[earlier].addAnswers(item.Answers...)
		r.source.Omit(row, Joined, "a repeated sentence")
	}
}

func (m *Marked) describe(row Row, sentence Sentence) error {
	m.Metaphor = &sentence
	novelty, present, err := row.Number("novelty")
	if err != nil {
		return err
	}
	if present {
		m.Novelty = table.Num(novelty)
	}
	answers, err := row.Texts("answers")
	if err != nil {
		return err
	}
	if len(answers) == 1 {
		answers = splitAnswers(answers[0])
	}
	m.addAnswers(answers...)
	for _, column := range []string{"s1", "s2"} {
		paraphrase, err := ParseSentence(row.Text(column), "")
		if err == nil && strings.EqualFold(row.Text(column+"_label"), "apt") {
			m.addAnswers(paraphrase.Target)
		}
	}
	return m.readLiteral(row)
}

func (m *Marked) readLiteral(row Row) error {
	const longestPhrase = 3
	text := prose.OneLine(row.Text("literal"))
	if text == "" || sheet.IsMissing(text) {
		return nil
	}
	if whole, err := ParseSentence(text, ""); err == nil && whole.Before+whole.After != "" {
		m.Literal = &whole
	} else if len(strings.Fields(text)) <= longestPhrase && strings.ContainsFunc(text, plain.InWord) {
		m.Literal = new(m.Metaphor.With(strings.Trim(text, "*")))
	} else if whole, err := ParseSentence(text, m.Metaphor.Target); err == nil {
		m.Literal = &whole
	} else {
		return row.Errorf("literal", "give the word that replaces the target, or a whole sentence with its word marked *so*")
	}
	return nil
}

func splitAnswers(text string) []string {
	const separators = ",;|"
	switch {
	case sheet.IsMissing(text):
		return nil
	case strings.ContainsAny(text, separators):
		return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	}
	return strings.Fields(text)
}

var unmark = strings.NewReplacer("<b>", "", "</b>", "", "*", "")

func (m *Marked) addAnswers(answers ...string) {
	const mostAnswers = 100
	for _, answer := range answers {
		answer = strings.ToLower(prose.OneLine(unmark.Replace(answer)))
		usable := strings.ContainsFunc(answer, plain.InWord) && len(answer) <= LongestText && !strings.EqualFold(answer, m.Metaphor.Target)
		if usable && len(m.Answers) < mostAnswers && !slices.Contains(m.Answers, answer) {
			m.Answers = append(m.Answers, answer)
		}
	}
}
