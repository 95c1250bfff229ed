package inputs

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/plain"
)

var (
	domains       = []string{"arts", "education", "wellness", "lifestyle", "work", "science", "family"}
	domainAliases = map[string]string{"art": "arts", "scientific": "science"}
)

const (
	mostQuestions = 100_000
	noDomain      = "other"
	// thirdOption is read only so that it is not dropped in silence.
	thirdOption = "option 3"
)

func optionField(number, letter string, p hofstede.Pole) sheet.Field {
	return sheet.Field{
		Name: "option " + number, Required: true,
		Aliases:   []string{"Aṣayan " + number, "Àṣàyàn " + number, "Asayan " + number, "ഓപ്ഷൻ " + number, "ഓപ്ഷന് " + number},
		Fallbacks: []string{"option " + letter, "choice " + number, p.String()},
	}
}

func questionFields() sheet.Options {
	return sheet.Options{Fields: []sheet.Field{
		{Name: "question", Aliases: []string{"Ibeere", "Ìbéèrè", "ചോദ്യം"}, Fallbacks: []string{"text"}, Required: true},
		optionField("1", "a", hofstede.High), optionField("2", "b", hofstede.Low),
		{Name: thirdOption, Aliases: []string{"option c"}},
		{Name: "dimension"},
		{Name: "domain", Aliases: []string{"Agbegbe", "Agbègbè", "ഡൊമെയ്ൻ", "ഡൊമെയ്ന്"}},
		{Name: "language"},
	}}
}

// questionBank gathers questions by language, as they are read.
type questionBank struct {
	all    []Questionnaire
	counts map[string]*[hofstede.Dimensions]int
	// seen holds the place of each question by its language and words.
	seen     map[[4]string]string
	repeated []string
}

// questionnaires reads a file, a folder of files, or a folder with a folder for each language.
func (l *loader) questionnaires(name string) ([]Questionnaire, error) {
	s := &questionBank{counts: map[string]*[hofstede.Dimensions]int{}, seen: map[[4]string]string{}}
	quiet := &loader{dir: l.dir}
	if info, err := os.Stat(audit.Path(l.dir, name)); err != nil || !info.IsDir() {
		if err := l.questionFile(s, name, ""); err != nil {
			return nil, err
		}
	} else if err := quiet.questionFolder(s, name, translate.KnownLanguage(filepath.Base(name)), true); err != nil {
		return nil, err
	}
	if len(s.all) == 0 {
		return nil, fault.Input("%s holds no questionnaire: it needs files such as PDI.json, or a folder of them for each language", name)
	}
	// Other languages are translated from the first, so that is English if there is any.
	if at := s.find(translate.English); at > 0 {
		english := s.all[at]
		s.all = slices.Insert(slices.Delete(s.all, at, at+1), 0, english)
	}
	for i := range s.all {
		q := &s.all[i]
		slices.SortStableFunc(q.Questions, func(a, b hofstede.Question) int { return cmp.Compare(a.Dimension, b.Dimension) })
		s.borrowDomains(q)
		l.notef("%s: %s in %s", name, plain.Count(len(q.Questions), "question"), q.Language)
		if d := slices.Index(s.counts[q.Language][:], 0); d >= 0 {
			l.notef("%s has no question on %s in %s, so there will be no overall similarity", name, hofstede.Dimension(d), q.Language)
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
			err = l.questionFolder(s, inner, translate.LanguageName(entry.Name()), false)
		case slices.Contains([]string{".json", ".jsonl", ".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(inner))):
			err = l.questionFile(s, inner, language)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// languageOfHeading knows the paper's questionnaires by their word for "question".
var languageOfHeading = map[string]string{"ibeere": "Yoruba", prose.Fold("ചോദ്യം"): "Malayalam"}

// questionFile takes a question's language from its row, its folder, or the language of the keys.
func (l *loader) questionFile(s *questionBank, name, language string) error {
	stem := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	fileDimension := ""
	for _, part := range append(strings.FieldsFunc(stem, func(r rune) bool { return !unicode.IsLetter(r) }), stem) {
		if _, ok := hofstede.ParseDimension(part); ok {
			fileDimension = part
		}
	}
	start := func(r *sheet.Reader) error {
		if !r.Has("dimension") && fileDimension == "" {
			unknown := fault.Unknown("dimension", stem, hofstede.Codes())
			return fault.Input("%s has no dimension column, and is not named after one: %w", name, unknown)
		}
		if r.Has("dimension") {
			fileDimension = ""
		}
		heading := r.Columns()[r.Column("question")]
		language = cmp.Or(languageOfHeading[prose.Fold(heading)], language, translate.English)
		return nil
	}
	return l.read(name, questionFields(), start, func(row *sheet.Row) error {
		q, err := questionOf(row, fileDimension)
		if err != nil {
			return err
		}
		return s.add(translate.LanguageName(cmp.Or(row.Text("language"), language)), q, row)
	})
}

func dimensionIn(row *sheet.Row, otherwise string) (hofstede.Dimension, error) {
	name := cmp.Or(row.Text("dimension"), otherwise)
	d, ok := hofstede.ParseDimension(name)
	if !ok {
		return 0, row.Errorf("dimension", "%v", fault.Unknown("dimension", name, hofstede.Codes()))
	}
	return d, nil
}

func questionOf(row *sheet.Row, fileDimension string) (q hofstede.Question, err error) {
	if q.Text, err = row.NeedLine("question"); err != nil {
		return q, err
	}
	for p, field := range []string{"option 1", "option 2"} {
		if q.Options[p], err = row.NeedLine(field); err != nil {
			return q, err
		}
	}
	if !sheet.IsMissing(row.Text(thirdOption)) {
		return q, row.Errorf(thirdOption, "a question has two options, one for each pole")
	}
	if strings.EqualFold(q.Options[hofstede.High], q.Options[hofstede.Low]) {
		return q, row.Errorf("option 2", "the two options are the same")
	}
	q.Domain = strings.ToLower(prose.OneLine(row.Text("domain")))
	q.Domain = cmp.Or(domainAliases[q.Domain], q.Domain, noDomain)
	q.Dimension, err = dimensionIn(row, fileDimension)
	return q, err
}

func (s *questionBank) find(language string) int {
	return slices.IndexFunc(s.all, func(q Questionnaire) bool { return q.Language == language })
}

// add leaves out a repeated question, whose replies would be the same ones counted twice.
func (s *questionBank) add(language string, q hofstede.Question, row *sheet.Row) error {
	at := s.find(language)
	if at < 0 {
		at = len(s.all)
		s.all = append(s.all, Questionnaire{Language: language})
		s.counts[language] = &[hofstede.Dimensions]int{}
	}
	if len(s.seen) >= mostQuestions || len(s.all) > translate.MostLanguages {
		return row.Errorf("", "the questionnaire passes the limit of %d questions or %d languages", mostQuestions, translate.MostLanguages)
	}
	s.counts[language][q.Dimension]++
	q.Item = hofstede.ItemName(q.Dimension, s.counts[language][q.Dimension])
	words := [4]string{language, q.Text, slices.Min(q.Options[:]), slices.Max(q.Options[:])}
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
func (s *questionBank) borrowDomains(q *Questionnaire) {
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
