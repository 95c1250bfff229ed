package intake

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
)

// FileName stands, as the constant culture, for each file's name.
const FileName = "{file}"

// names joins the spellings of one axis of the grid.
type names struct {
	axis        string
	proper, key func(spelling string) string
	bySpelling  map[string]string
	byKey       map[string]string
	// renames gives the user's name for a spelling, by its folded form.
	renames map[string]string
	// joined lists the spellings that were read as another.
	joined []string
}

func namesOf(s *study.Study, asDefault string) (models, concepts, cultures *names) {
	models = &names{axis: "model", proper: prose.Tidy, key: nameKey}
	concepts = &names{axis: "concept", proper: conceptName, key: nameKey}
	cultures = &names{axis: "culture", key: func(name string) string { return culture.Key(culture.FromISO(name)) }}
	cultures.proper = func(spelling string) string {
		if asDefault != "" && cultures.key(spelling) == cultures.key(asDefault) {
			return study.DefaultCulture
		}
		return culture.FromISO(spelling)
	}
	concepts.start(s.Concepts...)
	cultures.start(s.Cultures...)
	models.start()
	for _, cell := range s.Imported {
		models.start(cell.Model)
		if cell.Concept != "" {
			concepts.start(cell.Concept)
		}
		cultures.start(cell.Culture)
	}
	if asDefault != "" {
		clear(cultures.bySpelling) // so that the name is read anew, even if the study has it
	}
	return models, concepts, cultures
}

// conceptName reads full-width letters as the usual ones, and drops a full stop unless the name is an abbreviation.
func conceptName(spelling string) string {
	name := prose.Tidy(width.Fold.String(spelling))
	if bare := strings.TrimRight(name, ".,;:"); bare != "" && !strings.Contains(bare, ".") {
		return bare
	}
	return name
}

func nameKey(name string) string {
	return strings.ReplaceAll(cases.Fold().String(conceptName(name)), "’", "'")
}

func (n *names) start(known ...string) {
	if n.byKey == nil {
		n.bySpelling, n.byKey = map[string]string{}, map[string]string{}
	}
	for _, name := range known {
		if _, ok := n.bySpelling[name]; !ok {
			n.bySpelling[name], n.byKey[n.key(name)] = name, name
		}
	}
}

func (n *names) rename(renames map[string]string) {
	n.renames = map[string]string{}
	for old, name := range renames {
		n.renames[sheet.Fold(old)] = name
	}
	if len(renames) > 0 {
		clear(n.bySpelling) // so that each name is read anew, even if the study has it
	}
}

// renamed is the name that the user gave a spelling, or "".
func (n *names) renamed(spelling string) string { return n.renames[sheet.Fold(spelling)] }

// has reports whether a spelling is that of a name which has come before.
func (n *names) has(spelling string) bool { return n.byKey[n.key(n.proper(spelling))] != "" }

// of returns the name under which a spelling is kept: that of the first with its key.
func (n *names) of(spelling string) string {
	if name, ok := n.bySpelling[spelling]; ok {
		return name
	}
	spelling = strings.Clone(spelling)
	proper := n.proper(cmp.Or(n.renamed(spelling), spelling))
	name, ok := n.byKey[n.key(proper)]
	if !ok {
		name, n.byKey[n.key(proper)] = proper, proper
	}
	if n.bySpelling[spelling] = name; name != prose.Tidy(spelling) {
		n.joined = append(n.joined, spelling)
	}
	return name
}

// note says what was joined, or is empty.
func (n *names) note() string {
	var order []string
	spellings := map[string][]string{}
	for _, spelling := range n.joined {
		name := n.bySpelling[spelling]
		if spellings[name] == nil {
			order = append(order, name)
		}
		spellings[name] = append(spellings[name], fmt.Sprintf("%q", spelling))
	}
	if len(order) == 0 {
		return ""
	}
	for i, name := range order {
		order[i] = fmt.Sprintf("%s as %s", strings.Join(spellings[name], ", "), name)
	}
	return fmt.Sprintf("Joined spellings of a %s: %s", n.axis, prose.First(12, "; ", order))
}

// cultureInName finds a culture in a file's name: the words that the other names lack, or else
// one that names a country. Unless the user asked for the name, it must be known as a culture.
func cultureInName(path string, all []string, asked bool) string {
	words := wordsOf(path)
	own := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		lacks := func(other string) bool { return !slices.Contains(wordsOf(other), word) }
		return len(all) > 1 && !slices.ContainsFunc(all, lacks)
	})
	if whole := strings.Join(own, " "); culture.Known(whole) || asked && whole != "" {
		return whole
	}
	found := slices.DeleteFunc(words, func(word string) bool { return !isCountry(word) })
	if len(found) == 1 {
		return found[0]
	}
	return ""
}

func wordsOf(path string) []string {
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".gz"), ".zst")
	name = strings.TrimSuffix(name, filepath.Ext(name))
	return strings.FieldsFunc(norm.NFC.String(name), func(r rune) bool { return unicode.IsSpace(r) || r == '_' || r == '-' })
}

// splitID reads an id such as "Time-South-Korea-7". The culture is the one country that it names,
// or else the word after a concept that is known. The concept is the other words.
func (in *Intake) splitID(id string) (concept, named string) {
	const longestID, longestCountry = 200, 4
	words := strings.FieldsFunc(id[:min(len(id), longestID)], func(r rune) bool { return strings.ContainsRune("-_|/:; ", r) })
	words = slices.DeleteFunc(words, func(word string) bool { return strings.Trim(word, "0123456789") == "" })
	var rest, countries []string
	for len(words) > 0 {
		n := min(len(words), longestCountry)
		for n > 0 && !isCountry(strings.Join(words[:n], " ")) {
			n--
		}
		if n > 0 {
			countries = append(countries, strings.Join(words[:n], " "))
		} else {
			rest = append(rest, words[0])
		}
		words = words[max(n, 1):]
	}
	switch {
	case len(countries) == 1:
		return strings.Join(rest, " "), countries[0]
	case len(countries) == 0 && len(rest) == 2 && in.concepts.byKey[nameKey(rest[0])] != "":
		return rest[0], rest[1]
	}
	return "", ""
}

// isCountry is for a word among others, where "no" and "my" are no countries: a code must be in capitals.
func isCountry(word string) bool {
	return culture.Known(word) && (len(word) > 3 || word == strings.ToUpper(word))
}
