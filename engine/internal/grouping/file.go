package grouping

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	mostRows       = 5000
	mostAttributes = 50
	// mostLevels is the number of distinct numbers up to which each is a group. More are cut in thirds.
	mostLevels = 6
	mostNamed  = 8
)

var cultureField = sheet.Field{
	Name: "culture", Required: true,
	Fallbacks: []string{"country", "country name", "nationality", "name", "country code", "code", "iso"},
}

// entry is one row of an attributes file.
type entry struct {
	culture string
	*sheet.Row
}

// Read reads a table with a row for each culture and a column for each attribute. Its notes name
// the study's cultures that it lacks, and its own that the study does not have.
func Read(path string, cultures []string) (attributes []study.Attribute, notes []string, _ error) {
	reader, err := sheet.Open(path, sheet.Options{Fields: []sheet.Field{cultureField}, Others: true})
	if err != nil {
		return nil, nil, err
	}
	defer reader.Close()
	entries, err := readEntries(reader)
	if err != nil {
		return nil, nil, err
	}
	file := filepath.Base(path)
	if n := len(reader.Columns()) - 1; n > mostAttributes {
		return nil, nil, fault.Input("%s has %d attributes, and the limit is %d", file, n, mostAttributes)
	}
	notes, err = mismatches(file, entries, cultures)
	if err != nil {
		return nil, nil, err
	}
	for _, remark := range reader.Summary().Remarks {
		notes = append(notes, file+": "+remark)
	}
	var useless []string
	for column, name := range reader.Columns() {
		if name == "" || column == reader.Column(cultureField.Name) {
			continue
		}
		groups, err := groupsOf(entries, column)
		if err != nil {
			return nil, nil, err
		}
		attribute := study.Attribute{Name: prose.Tidy(name), Groups: groups}
		attributes = append(attributes, attribute)
		if !among(cultures, attribute).divides() {
			useless = append(useless, strconv.Quote(name))
		}
	}
	if len(attributes) == 0 {
		return nil, nil, fault.Input("%s has no column besides the cultures: add one for each attribute, such as income", file)
	}
	if len(useless) > 0 {
		const note = "In %s, the cultures cannot be grouped by %s: no two share a value, or all do."
		notes = append(notes, fmt.Sprintf(note, file, prose.First(mostNamed, ", ", useless)))
	}
	return attributes, notes, nil
}

func readEntries(reader *sheet.Reader) (entries []entry, _ error) {
	seen := map[string]*sheet.Row{}
	for row, err := range reader.Rows() {
		if err != nil {
			return nil, err
		}
		spelling, err := row.Need(cultureField.Name)
		if err != nil {
			return nil, err
		}
		name := culture.FromISO(spelling)
		switch earlier := seen[culture.Key(name)]; {
		case len(entries) == mostRows:
			return nil, row.Errorf(cultureField.Name, "the limit is %d cultures", mostRows)
		case earlier == nil:
			seen[culture.Key(name)] = row
			entries = append(entries, entry{name, row})
		case !sameValues(reader, earlier, row):
			return nil, row.Errorf(cultureField.Name, "%s has other values in %s: give each culture one row", name, earlier.Place())
		}
	}
	return entries, nil
}

func sameValues(reader *sheet.Reader, a, b *sheet.Row) bool {
	for column := range reader.Columns() {
		if column != reader.Column(cultureField.Name) && valueKey(a.TextAt(column)) != valueKey(b.TextAt(column)) {
			return false
		}
	}
	return true
}

// mismatches names the cultures that only the file or only the study has, each with its nearest spelling in the other.
func mismatches(file string, entries []entry, cultures []string) (notes []string, _ error) {
	listed := make([]string, len(entries))
	for i, e := range entries {
		listed[i] = e.culture
	}
	lacking := namelist.Lacking(cultures, listed, culture.Key)
	unknown := namelist.Lacking(listed, cultures, culture.Key)
	if len(lacking) == len(cultures) {
		return nil, fault.Input("%s has none of the study's cultures, such as %s: it has %s",
			file, prose.First(3, ", ", cultures), withNearest(unknown, lacking))
	}
	if len(lacking) > 0 {
		const note = "%s lacks %s of the study, and so gives no group to %s."
		notes = append(notes, fmt.Sprintf(note, file, plain.Count(len(lacking), "culture"), withNearest(lacking, unknown)))
	}
	if len(unknown) > 0 {
		const note = "%s has %s that the study does not: %s."
		notes = append(notes, fmt.Sprintf(note, file, plain.Count(len(unknown), "culture"), withNearest(unknown, lacking)))
	}
	return notes, nil
}

// withNearest lists first the names that look like a slip for one of the others.
func withNearest(names, others []string) string {
	var slips, rest []string
	for _, name := range names {
		if near := nearestSpelling(name, others); near != "" {
			slips = append(slips, fmt.Sprintf("%q (is it %q?)", name, near))
		} else {
			rest = append(rest, strconv.Quote(name))
		}
	}
	return prose.First(max(mostNamed, len(slips)), ", ", append(slips, rest...))
}

// nearestSpelling also pairs "Egypt" with "Egypt, Arab Rep.". Two countries are never a slip for each other.
func nearestSpelling(name string, others []string) string {
	if culture.Known(name) {
		others = slices.DeleteFunc(slices.Clone(others), culture.Known)
	}
	for _, other := range others {
		if startsWith(name, other) || startsWith(other, name) {
			return other
		}
	}
	return fault.Nearest(name, others)
}

func startsWith(long, short string) bool {
	return strings.HasPrefix(long, short+",") || strings.HasPrefix(long, short+" ")
}

// groupsOf gives a column's values in the file's order, or a column of many numbers in thirds.
func groupsOf(entries []entry, column int) ([]study.Group, error) {
	numbers, distinct := map[string]float64{}, map[float64]bool{}
	var failures []error
	for _, e := range entries {
		switch number, present, err := e.NumberAt(column); {
		case err != nil:
			failures = append(failures, err)
		case present:
			numbers[e.culture], distinct[number] = number, true
		}
	}
	switch isNumeric := len(numbers) > len(failures); {
	case isNumeric && len(distinct) > mostLevels && len(failures) > 0:
		return nil, failures[0]
	case isNumeric && len(distinct) > mostLevels:
		return thirds(entries, numbers), nil
	}
	var groups []study.Group
	places := map[string]int{}
	for _, e := range entries {
		value := prose.Tidy(e.TextAt(column))
		if isMissing(value, len(failures) == 0) {
			continue
		}
		i, known := places[valueKey(value)]
		if !known {
			i, groups = len(groups), append(groups, study.Group{Name: value})
			places[valueKey(value)] = i
		}
		groups[i].Cultures = append(groups[i].Cultures, e.culture)
	}
	return groups, nil
}

// valueKey is the same whatever a value's case, the width of its letters, or a full stop after it.
func valueKey(value string) string {
	return strings.TrimSuffix(strings.ToLower(norm.NFKC.String(value)), ".")
}

// isMissing keeps "none" among words, where it may be a faith.
func isMissing(value string, amongNumbers bool) bool {
	return sheet.IsMissing(value) && (amongNumbers || !strings.EqualFold(value, "none"))
}

// thirds keeps equal numbers together, and names each third by its range.
func thirds(entries []entry, numbers map[string]float64) (groups []study.Group) {
	var sorted []string
	for _, e := range entries {
		if _, ok := numbers[e.culture]; ok {
			sorted = append(sorted, e.culture)
		}
	}
	slices.SortStableFunc(sorted, func(a, b string) int { return cmp.Compare(numbers[a], numbers[b]) })
	text := func(i int) string { return strconv.FormatFloat(numbers[sorted[i]], 'f', -1, 64) }
	for start, third := 0, 1; start < len(sorted); third++ {
		end := max(third*len(sorted)/3, start+1)
		for end < len(sorted) && numbers[sorted[end]] == numbers[sorted[end-1]] {
			end++
		}
		groups = append(groups, study.Group{Name: text(start) + " to " + text(end-1), Cultures: sorted[start:end:end]})
		start = end
	}
	return groups
}
