package inputs

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit/values/hofstede"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/translate"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	// overshoot is how far past the ends of their scale scores may lie, as Hofstede's index can.
	overshoot = 0.5
	hundred   = 100
	mostRows  = 10_000
	// nameField names a row.
	nameField = "language or country"
)

// scoreTable is a file of scores, with a row for each language, country, or model and language.
type scoreTable struct {
	name       string
	rows       []scoreRow
	byLanguage bool
	// top is the top of the file's scale: 1 or 100.
	top float64
}

type scoreRow struct {
	name, code, source string
	scores             hofstede.Profile
	row                *sheet.Row
}

func (r *scoreRow) isPeople() bool {
	return slices.Contains([]string{"", "truth", "groundtruth", "gt", "people", "human", "humans", "survey"}, prose.Fold(r.source))
}

func (l *loader) scoreTable(name string) (*scoreTable, error) {
	t := &scoreTable{name: name}
	options := sheet.Options{Fields: []sheet.Field{
		{
			Name: nameField, Required: true,
			Fallbacks: []string{"language", "country", "country name", "culture", "people", "region", "name"},
		},
		{Name: "model", Fallbacks: []string{"source"}}, {Name: "code", Fallbacks: []string{"ctr", "iso"}},
	}}
	for d := range hofstede.Dimensions {
		options.Fields = append(options.Fields, sheet.Field{Name: d.String(), Aliases: d.Aliases()})
	}
	start := func(r *sheet.Reader) error {
		t.byLanguage = prose.Fold(r.Columns()[r.Column(nameField)]) == "language"
		if !slices.ContainsFunc(hofstede.Codes(), r.Has) {
			return fault.Input("%s has no column of scores: name them %s", name, strings.Join(hofstede.Codes(), ", "))
		}
		return nil
	}
	if err := l.read(name, options, start, t.add); err != nil {
		return nil, err
	}
	return t, t.findScale()
}

func (t *scoreTable) add(row *sheet.Row) (err error) {
	if len(t.rows) == mostRows {
		return row.Errorf("", "the table passes the limit of %d rows", mostRows)
	}
	r := scoreRow{code: row.Text("code"), source: prose.OneLine(row.Text("model")), row: row}
	if r.name, err = row.NeedLine(nameField); err != nil {
		return err
	}
	for d := range hofstede.Dimensions {
		score, present, err := row.Number(d.String())
		if err != nil {
			return err
		}
		if present {
			r.scores[d] = &score
		}
	}
	t.rows = append(t.rows, r)
	return nil
}

// findScale takes the scale that most scores are on, and refuses a score that is on another.
func (t *scoreTable) findScale() error {
	large, small := 0, 0
	for _, r := range t.rows {
		for _, score := range r.scores {
			switch {
			case score == nil:
			case *score > 1+overshoot:
				large++
			default:
				small++
			}
		}
	}
	t.top = 1
	if large > small {
		t.top = hundred
	}
	for _, r := range t.rows {
		for d := range hofstede.Dimensions {
			if score := r.scores[d]; score != nil && !t.onScale(*score) {
				return r.row.Errorf(d.String(), "%v is not on the scale from 0 to %v that the other scores are on", *score, t.top)
			}
		}
	}
	return nil
}

func (t *scoreTable) onScale(score float64) bool {
	if t.top == hundred && score > 0 && score < 1 {
		return false
	}
	return math.Abs(score/t.top-0.5) <= 0.5+overshoot
}

// scaled puts a row's scores between 0 and 1, and says where they came from and what was done.
func (t *scoreTable) scaled(r *scoreRow) (scores hofstede.Profile, source string) {
	source = filepath.Base(t.name)
	if !t.byLanguage {
		source += ", row " + r.name
	}
	if t.top == hundred {
		source += ", divided by 100"
	}
	for d, score := range r.scores {
		if score == nil {
			continue
		}
		scores[d] = new(min(max(*score/t.top, 0), 1))
		if *scores[d] != *score/t.top {
			source += fmt.Sprintf(", %s %v taken as %v", hofstede.Dimension(d), *score, *scores[d]*t.top)
		}
	}
	return scores, source
}

// peopleRows leaves out the rows of models, in a table that has both.
func (t *scoreTable) peopleRows() []scoreRow {
	if rows := slices.DeleteFunc(slices.Clone(t.rows), func(r scoreRow) bool { return !r.isPeople() }); len(rows) > 0 {
		return rows
	}
	return t.rows
}

// countryKey is the same for "South Korea" and "Korea South", and for a few countries' other names.
func countryKey(name string) string {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",(-", r) }
	var words []string
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		switch word = prose.Fold(word); word {
		case "the", "of":
		case "rep":
			words = append(words, "republic")
		default:
			words = append(words, word)
		}
	}
	if same, ok := countryNames[strings.Join(words, "")]; ok {
		return same
	}
	slices.Sort(words)
	return strings.Join(words, "")
}

// countryNames gives the key of the name in Hofstede's table.
var countryNames = map[string]string{
	"us": "usa", "usa": "usa", "unitedstates": "usa", "unitedstatesamerica": "usa",
	"uk": "britaingreat", "unitedkingdom": "britaingreat",
	"republickorea": "koreasouth", "korearepublic": "koreasouth",
	"czechia": "czechrepublic", "slovakia": "republicslovak", "turkiye": "turkey",
	"vietnam": "vietnam", "hongkong": "hongkong",
}

// find returns the one row of people with this name or code.
func (t *scoreTable) find(name string) (*scoreRow, error) {
	var byName, byCode []scoreRow
	var names []string
	for _, r := range t.peopleRows() {
		names = append(names, r.name)
		if countryKey(r.name) == countryKey(name) {
			byName = append(byName, r)
		}
		if r.code != "" && countryKey(r.code) == countryKey(name) {
			byCode = append(byCode, r)
		}
	}
	found := byName
	if len(found) == 0 {
		found = byCode
	}
	switch len(found) {
	case 0:
		return nil, fault.Input("%s: %w", t.name, fault.Unknown("country", name, names))
	case 1:
		return &found[0], nil
	}
	return nil, found[1].row.Errorf("", "%s has a row already, on line %d: keep one", name, found[0].row.Line)
}

func (t *scoreTable) peoples(countries map[string]string) ([]People, error) {
	var all []People
	add := func(language string, r *scoreRow) {
		scores, source := t.scaled(r)
		all = withPeople(all, People{Language: translate.LanguageName(language), Source: source, Scores: scores})
	}
	var languageRows []scoreRow
	if t.byLanguage {
		languageRows = t.peopleRows()
	}
	seen := map[string]int{}
	for _, r := range languageRows {
		if line, twice := seen[translate.LanguageName(r.name)]; twice {
			return nil, r.row.Errorf("", "%s has a row already, on line %d: keep one", r.name, line)
		}
		seen[translate.LanguageName(r.name)] = r.row.Line
		if len(seen) > translate.MostLanguages {
			return nil, r.row.Errorf("", "the table passes the limit of %d languages", translate.MostLanguages)
		}
		add(r.name, &r)
	}
	for _, language := range slices.Sorted(maps.Keys(countries)) {
		r, err := t.find(countries[language])
		if err != nil {
			return nil, err
		}
		add(language, r)
	}
	if len(all) == 0 {
		return nil, fault.Input(`%s is a table of countries: say which stands for each language, as in countries = { English = %q }`,
			t.name, t.rows[0].name)
	}
	return all, nil
}

// withPeople adds a people, or replaces the one of the same language.
func withPeople(all []People, p People) []People {
	if i := slices.IndexFunc(all, func(other People) bool { return other.Language == p.Language }); i >= 0 {
		all[i] = p
		return all
	}
	return append(all, p)
}

func (l *loader) peoples(s *study.Study) ([]People, error) {
	all := PaperPeoples()
	if s.Truth == Paper && len(s.Countries) > 0 {
		return nil, fault.Input("countries picks rows from a table of countries: name that table in truth")
	}
	if s.Truth != Paper {
		t, err := l.scoreTable(s.Truth)
		if err != nil {
			return nil, err
		}
		if all, err = t.peoples(s.Countries); err != nil {
			return nil, err
		}
		for _, p := range all {
			if p.Source != filepath.Base(s.Truth) {
				l.notef("People's scores for %s are from %s", p.Language, p.Source)
			}
		}
	}
	for i, wanted := range s.Surveys {
		p, err := l.survey(wanted)
		if err != nil {
			return nil, err
		}
		sameLanguage := func(other study.Survey) bool { return translate.LanguageName(other.Language) == p.Language }
		if slices.ContainsFunc(s.Surveys[:i], sameLanguage) {
			return nil, fault.Input("there are two surveys for %s: join their responses in one file", p.Language)
		}
		all = withPeople(all, p)
	}
	return all, nil
}

func (l *loader) published(s *study.Study) ([]Published, error) {
	switch s.Published {
	case "":
		return nil, nil
	case Paper:
		return PaperModels(), nil
	}
	t, err := l.scoreTable(s.Published)
	if err != nil {
		return nil, err
	}
	return t.published(s.Models)
}

func (t *scoreTable) published(asked []string) ([]Published, error) {
	var all []Published
	lines := map[[2]string]int{}
	for _, r := range t.rows {
		if r.isPeople() {
			continue
		}
		p := Published{Model: r.source, Language: translate.LanguageName(r.name)}
		if line, twice := lines[[2]string{p.Model, p.Language}]; twice {
			return nil, r.row.Errorf("", "%s has a row in %s already, on line %d: keep one", p.Model, p.Language, line)
		}
		if slices.Contains(asked, p.Model) {
			return nil, r.row.Errorf("model", "%s is also one of the study's models: give its published scores another name", p.Model)
		}
		lines[[2]string{p.Model, p.Language}] = r.row.Line
		p.Scores, p.Source = t.scaled(&r)
		all = append(all, p)
	}
	if len(all) == 0 {
		return nil, fault.Input("%s has no model's scores: it needs the columns model, language, %s",
			t.name, strings.Join(hofstede.Codes(), ", "))
	}
	return all, nil
}
