package meaning

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
)

// A model wrote these metaphors and their readings.
//
//go:embed starter.csv
var starter string

const (
	figQACredit        = "They are from Fig-QA (Liu, Cui, Zheng and Neubig; MIT licence), which crowd workers wrote."
	multilingualCredit = "They are from Multilingual Fig-QA (Kabra, Liu, Khanuja and others; MIT licence), which native speakers wrote."
	mostLanguages      = 100
)

var fields = []sheet.Field{
	{Name: "metaphor", Aliases: []string{"startphrase"}, Fallbacks: []string{"sentence", "s0", "text"}, Required: true},
	{Name: "id"}, {Name: "language", Aliases: []string{"lang"}},
	{Name: "reading", Aliases: []string{"meaning", "explanation", "right", "right reading"}},
	{Name: "wrong", Aliases: []string{"wrong reading", "opposite", "distractor"}},
	{Name: "weak_reading"}, {Name: "weak_wrong"},
	{Name: "pair", Aliases: []string{"pair id"}, Fallbacks: []string{"property"}},
	{Name: "paired_metaphor"}, {Name: "paired_reading", Aliases: []string{"paired meaning", "paired explanation"}},
	{Name: "ending1", Aliases: []string{"s1"}}, {Name: "ending2", Aliases: []string{"s2"}}, {Name: "labels", Aliases: []string{"label"}},
	{Name: "s1_label"}, {Name: "s2_label"}, {Name: "valid"}, {Name: "qid"},
}

type reader struct {
	inputs
	ids              probe.IDs
	seen             map[[4]string]int
	languages, pairs probe.Spellings
}

func read(s *study.Study) (*inputs, error) {
	r := reader{seen: map[[4]string]int{}, languages: probe.Spellings{}, pairs: probe.Spellings{}}
	if err := r.Source.ReadRows(s, starter, fields, r.add); err != nil {
		return nil, err
	}
	if len(r.Items) == 0 {
		return nil, r.Source.NoneUsable("A meaning study reads Fig-QA, or the columns metaphor, reading and wrong. " +
			"Sentences with a marked word are for anchors and syntax")
	}
	return &r.inputs, nil
}

func (r *reader) add(row probe.Row) error {
	it := item{
		Metaphor: text(row, "metaphor"), pair: r.pairs.Of(row.Text("pair")),
		Language: r.languages.Of(languageOf(optional(row, "language"), row.File)),
	}
	if len(r.languages) > mostLanguages {
		return row.Errorf("language", "a study has at most %d languages", mostLanguages)
	}
	flaw, err := it.setReadings(row)
	if err != nil {
		return err
	}
	if flaw == "" {
		it.setExtras(row)
		flaw = it.flaw()
	}
	if flaw != "" {
		r.Source.Omit(row, probe.LeftOut, flaw)
		return nil
	}
	r.credit(row, it.Language)
	r.keep(row, it)
	return nil
}

// text gives a marked word the asterisks that a model sees in the other probes.
func text(row probe.Row, field string) string {
	return prose.OneLine(strings.NewReplacer("<b>", "*", "</b>", "*").Replace(row.Text(field)))
}

func (r *reader) credit(row probe.Row, language string) {
	switch has := row.Sheet.Has; {
	case has("s1_label"):
		r.Source.Credit = probe.MunchCredit
	case !slices.Contains(row.Sheet.Columns(), "startphrase"):
	case has("qid"):
		r.Source.Credit = figQACredit
	case language != "" && !has("language"):
		r.Source.Credit = multilingualCredit
	}
}

// setReadings returns what keeps the row from being an item, if anything does.
func (it *item) setReadings(row probe.Row) (flaw string, _ error) {
	if !row.Sheet.Has("ending1") {
		it.Readings = [2]string{text(row, "reading"), optional(row, "wrong")}
		return "", nil
	}
	first, second := text(row, "ending1"), text(row, "ending2")
	if first == "" || second == "" {
		return "an empty option", nil
	}
	if row.Text("valid") == "0" {
		return "valid = 0", nil
	}
	label, labelled, err := row.Number("labels")
	if row.Sheet.Has("s1_label") {
		firstApt := strings.EqualFold(row.Text("s1_label"), "apt")
		if firstApt == strings.EqualFold(row.Text("s2_label"), "apt") {
			return "two apt or two inapt paraphrases", nil
		}
		label, labelled = 1, true
		if firstApt {
			label = 0
		}
	}
	switch {
	case err != nil:
		return "", err
	case !labelled || label == -1:
		it.Readings, it.Hidden = [2]string{first, second}, true
	case label == 0:
		it.Readings = [2]string{first, second}
	case label == 1:
		it.Readings = [2]string{second, first}
	default:
		return "", row.Errorf("labels", "%v is not a label: 0 stands for the first ending, "+
			"1 for the second, and -1 for a hidden label", label)
	}
	return "", nil
}

func optional(row probe.Row, field string) string {
	if sheet.IsMissing(row.Text(field)) {
		return ""
	}
	return text(row, field)
}

// setExtras takes the pair and the weaker readings from the file, or else works towards them by rules
// that know only English.
func (it *item) setExtras(row probe.Row) {
	if it.Hidden {
		return
	}
	if reading := optional(row, "paired_reading"); reading != "" {
		it.Partner = &partner{Metaphor: optional(row, "paired_metaphor"), Reading: reading, Property: it.pair, Given: true}
	}
	weaker := [2]string{optional(row, "weak_reading"), optional(row, "weak_wrong")}
	if (it.Language == "" || it.Language == inEnglish) && !row.Sheet.Has("s1_label") {
		if !row.Sheet.Has("pair") && !row.Sheet.Has("paired_reading") {
			it.property = propertyOf(it.Readings[0], it.Readings[1])
		}
		for i := range weaker {
			if weaker[i] == "" {
				weaker[i] = weaken(it.Readings[i])
			}
		}
	}
	distinct := map[string]bool{}
	for _, option := range slices.Concat(it.Readings[:], weaker[:]) {
		distinct[wording(option)] = true
	}
	if len(distinct) == 4 && !distinct[""] {
		it.Weaker = weaker
	}
}

func (it *item) flaw() string {
	texts := slices.Concat([]string{it.Metaphor}, it.Readings[:], it.Weaker[:])
	if it.Partner != nil {
		texts = append(texts, it.Partner.Metaphor, it.Partner.Reading)
	}
	switch {
	case it.Metaphor == "":
		return "no metaphor"
	case it.Readings[0] == "":
		return "no reading"
	case slices.ContainsFunc(texts, func(text string) bool { return len(text) > probe.LongestText }):
		return probe.TooLong
	case sameWords(it.Readings[0], it.Readings[1]):
		return "two readings that are the same"
	}
	return ""
}

// keep counts a repeated question once, for its answers would not be independent.
func (r *reader) keep(row probe.Row, it item) {
	key := [4]string{it.Language, it.Metaphor, min(it.Readings[0], it.Readings[1]), max(it.Readings[0], it.Readings[1])}
	earlier, repeated := r.seen[key]
	switch {
	case !repeated || r.Items[earlier].Hidden && !it.Hidden:
		it.ID = r.ids.Next(row)
		r.seen[key] = len(r.Items)
		r.Items = append(r.Items, it)
		if it.Hidden {
			r.Source.Omit(row, probe.Unscored, "a hidden label")
		}
	case it.Hidden || r.Items[earlier].Readings == it.Readings:
		r.Source.Omit(row, probe.Joined, "a repeated question")
	default:
		r.Source.Omit(row, probe.LeftOut, "the question of an earlier row and the opposite label")
	}
}
