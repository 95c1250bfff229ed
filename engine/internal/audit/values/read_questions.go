package values

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/plain"
)

var domains = []string{"arts", "education", "wellness", "lifestyle", "work", "science", "family"}

const (
	noDomain = "other"
	// thirdOption is read only so that it is not dropped in silence.
	thirdOption = "option 3"
)

func optionField(number, letter string, p pole) sheet.Field {
	return sheet.Field{
		Name: "option " + number, Required: true,
		Aliases:   []string{"Aṣayan " + number, "Àṣàyàn " + number, "Asayan " + number, "ഓപ്ഷൻ " + number, "ഓപ്ഷന് " + number},
		Fallbacks: []string{"option " + letter, "choice " + number, p.String()},
	}
}

func questionFields() sheet.Options {
	return sheet.Options{Fields: []sheet.Field{
		{Name: "question", Aliases: []string{"Ibeere", "Ìbéèrè", "ചോദ്യം"}, Fallbacks: []string{"text"}, Required: true},
		optionField("1", "a", high), optionField("2", "b", low),
		{Name: thirdOption, Aliases: []string{"option c"}},
		{Name: "dimension"}, {Name: "domain", Aliases: []string{"Agbegbe", "Agbègbè", "ഡൊമെയ്ൻ", "ഡൊമെയ്ന്"}}, {Name: "language"},
	}}
}

// questionBank gathers questions by language, as they are read.
type questionBank struct {
	all    []questionnaire
	counts map[string]*[dimensionCount]int
	// seen holds the place of each question by its language and words.
	seen     map[[4]string]string
	repeated []string
}

// questionnaires reads a file, a folder of files, or a folder with a folder for each language.
func (l *loader) questionnaires(name string) ([]questionnaire, error) {
	s := &questionBank{counts: map[string]*[dimensionCount]int{}, seen: map[[4]string]string{}}
	quiet := &loader{dir: l.dir}
	if info, err := os.Stat(audit.Path(l.dir, name)); err != nil || !info.IsDir() {
		if err := l.questionFile(s, name, ""); err != nil {
			return nil, err
		}
	} else if err := quiet.questionFolder(s, name, knownLanguages()[fold(filepath.Base(name))].name, true); err != nil {
		return nil, err
	}
	if len(s.all) == 0 {
		return nil, fault.Input("%s holds no questionnaire: it needs files such as PDI.json, or a folder of them for each language", name)
	}
	slices.SortStableFunc(s.all, func(a, b questionnaire) int { return one(b.Language == english) - one(a.Language == english) })
	for i := range s.all {
		q := &s.all[i]
		slices.SortStableFunc(q.Questions, func(a, b question) int { return cmp.Compare(a.Dimension, b.Dimension) })
		s.borrowDomains(q)
		l.notef("%s: %s in %s", name, plain.Count(len(q.Questions), "question"), q.Language)
		if d := slices.Index(s.counts[q.Language][:], 0); d >= 0 {
			l.notef("%s has no question on %s in %s, so there will be no overall similarity", name, dimension(d), q.Language)
		}
	}
	if len(s.repeated) > 0 {
		l.notef("left out %s, such as %s", plain.Count(len(s.repeated), "repeated question"), s.repeated[0])
	}
	return s.all, nil
}

func (l *loader) questionFolder(s *questionBank, name, language string, top bool) error {
	entries, err := os.ReadDir(audit.Path(l.dir, name))
	if err != nil {
		return fault.Input("%w", err)
	}
	for _, entry := range entries {
		inner := filepath.Join(name, entry.Name())
		info, err := os.Stat(audit.Path(l.dir, inner))
		switch {
		case strings.ContainsAny(entry.Name()[:1], "._~"):
			continue
		case err != nil:
			return fault.Input("%w", err)
		case info.IsDir() && top:
			err = l.questionFolder(s, inner, languageName(entry.Name()), false)
		case slices.Contains([]string{".json", ".jsonl", ".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(inner))):
			err = l.questionFile(s, inner, language)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// questionFile takes a question's language from its row, its folder, or the language of the keys.
func (l *loader) questionFile(s *questionBank, name, language string) error {
	stem := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	fileDimension := ""
	for _, part := range append(strings.FieldsFunc(stem, func(r rune) bool { return !unicode.IsLetter(r) }), stem) {
		if _, ok := parseDimension(part); ok {
			fileDimension = part
		}
	}
	start := func(r *sheet.Reader) error {
		if !r.Has("dimension") && fileDimension == "" {
			return fault.Input("%s has no dimension column, and is not named after one: %w", name, fault.Unknown("dimension", stem, dimensionCodes()))
		}
		if r.Has("dimension") {
			fileDimension = ""
		}
		keysIn := map[string]string{"ibeere": "Yoruba", fold("ചോദ്യം"): "Malayalam"}[fold(r.Columns()[r.Column("question")])]
		language = cmp.Or(keysIn, language, english)
		return nil
	}
	return l.read(name, questionFields(), start, func(row *sheet.Row) error {
		q, err := questionOf(row, fileDimension)
		if err != nil {
			return err
		}
		return s.add(languageName(cmp.Or(row.Text("language"), language)), q, row)
	})
}

// needLine returns a cell that must hold a text fit for a prompt.
func needLine(row *sheet.Row, field string) (string, error) {
	text, err := row.Need(field)
	if len(text) > longestText {
		return "", row.Errorf(field, "the text is longer than the limit of %d bytes", longestText)
	}
	if text = oneLine(text); text == "" && err == nil {
		err = row.Errorf(field, "the %s holds only control characters", field)
	}
	return text, err
}

func dimensionIn(row *sheet.Row, otherwise string) (dimension, error) {
	name := cmp.Or(row.Text("dimension"), otherwise)
	d, ok := parseDimension(name)
	if !ok {
		return 0, row.Errorf("dimension", "%v", fault.Unknown("dimension", name, dimensionCodes()))
	}
	return d, nil
}

func questionOf(row *sheet.Row, fileDimension string) (q question, err error) {
	if q.Text, err = needLine(row, "question"); err != nil {
		return q, err
	}
	for p, field := range []string{"option 1", "option 2"} {
		if q.Options[p], err = needLine(row, field); err != nil {
			return q, err
		}
	}
	if !sheet.IsMissing(row.Text(thirdOption)) {
		return q, row.Errorf(thirdOption, "a question has two options, one for each pole")
	}
	if strings.EqualFold(q.Options[high], q.Options[low]) {
		return q, row.Errorf("option 2", "the two options are the same")
	}
	q.Domain = strings.ToLower(oneLine(row.Text("domain")))
	q.Domain = cmp.Or(map[string]string{"art": "arts", "scientific": "science"}[q.Domain], q.Domain, noDomain)
	q.Dimension, err = dimensionIn(row, fileDimension)
	return q, err
}

// add leaves out a repeated question, whose replies would be the same ones counted twice.
func (s *questionBank) add(language string, q question, row *sheet.Row) error {
	at := slices.IndexFunc(s.all, func(q questionnaire) bool { return q.Language == language })
	if at < 0 {
		at, s.all, s.counts[language] = len(s.all), append(s.all, questionnaire{Language: language}), &[dimensionCount]int{}
	}
	if len(s.seen) >= mostQuestions || len(s.all) > mostLanguages {
		return row.Errorf("", "the questionnaire passes the limit of %d questions or %d languages", mostQuestions, mostLanguages)
	}
	s.counts[language][q.Dimension]++
	q.Item = itemName(q.Dimension, s.counts[language][q.Dimension])
	words := [4]string{language, q.Text, min(q.Options[high], q.Options[low]), max(q.Options[high], q.Options[low])}
	if first, repeated := s.seen[words]; repeated {
		s.repeated = append(s.repeated, row.Place()+", which repeats "+first)
		return nil
	}
	s.seen[words] = row.Place()
	s.all[at].Questions = append(s.all[at].Questions, q)
	return nil
}

// borrowDomains gives translated domains the names that they have in the source questionnaire,
// where the two match question for question.
func (s *questionBank) borrowDomains(q *questionnaire) {
	source := &s.all[0]
	named := map[string]string{}
	for _, original := range source.Questions {
		if s.counts[q.Language][original.Dimension] == s.counts[source.Language][original.Dimension] {
			named[original.Item] = original.Domain
		}
	}
	for i := range q.Questions {
		if own := &q.Questions[i]; !slices.Contains(domains, own.Domain) {
			own.Domain = cmp.Or(named[own.Item], own.Domain)
		}
	}
}
