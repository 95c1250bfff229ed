package sheet

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/files/textfile"
	"github.com/troposcope/troposcope/engine/internal/prose"
)

// Fold reduces a name to its lower-case letters and digits, which is how columns are matched.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

// Assignments parses the FIELD=VALUE arguments of a flag, as for [Options.Columns] and
// [Options.Constants].
func Assignments(flag string, arguments []string) (map[string]string, error) {
	values := map[string]string{}
	for _, argument := range arguments {
		field, value, _ := strings.Cut(argument, "=")
		field, value = strings.ToLower(strings.TrimSpace(field)), Clean(value)
		if field == "" || value == "" {
			return nil, fault.Input("%s takes FIELD=VALUE, not %q", flag, argument)
		}
		if earlier, ok := values[field]; ok && earlier != value {
			return nil, fault.Input("%s gives %s twice, as %q and %q", flag, field, earlier, value)
		}
		values[field] = value
	}
	return values, nil
}

func (o Options) check() error {
	var names []string
	for _, field := range o.Fields {
		names = append(names, field.Name)
	}
	for _, given := range []map[string]string{o.Columns, o.Constants} {
		for _, field := range slices.Sorted(maps.Keys(given)) {
			if !slices.Contains(names, field) {
				return fault.Unknown("field", field, names)
			}
			if o.Columns[field] != "" && o.Constants[field] != "" {
				return fault.Input("%s is given both a column and a constant: keep one", field)
			}
		}
	}
	return nil
}

// header is a row of names that fields are looked up in.
type header struct {
	names, folded []string
}

func newHeader(names []string) header {
	const longestName = 2000
	h := header{names, make([]string, len(names))}
	for i, name := range names {
		if len(name) <= longestName {
			h.folded[i] = Fold(name)
		}
	}
	return h
}

func (h header) find(names ...string) (found []int) {
	for _, name := range names {
		wanted := Fold(name)
		for i, have := range h.folded {
			if have == wanted && have != "" && !slices.Contains(found, i) {
				found = append(found, i)
			}
		}
	}
	slices.Sort(found)
	return found
}

// chosen finds the column that the user named, by its exact name if there is one.
func (h header) chosen(name string) (found []int) {
	for i, have := range h.names {
		if have == name {
			found = append(found, i)
		}
	}
	if found == nil {
		return h.find(name)
	}
	return found
}

// candidates lists the columns with the best claim to a field.
func (o Options) candidates(h header, field Field) []int {
	if name, ok := o.Columns[field.Name]; ok {
		return h.chosen(name)
	}
	if _, ok := o.Constants[field.Name]; ok || field.OnRequest {
		return nil
	}
	tiers := [][]string{{field.Name}, field.Aliases}
	for _, name := range field.Fallbacks {
		tiers = append(tiers, []string{name})
	}
	for _, names := range tiers {
		if found := slices.DeleteFunc(h.find(names...), o.taken(h, field)); len(found) > 0 {
			return found
		}
	}
	return nil
}

// taken reports the columns that another field has by the user's choice or by its own name.
func (o Options) taken(h header, by Field) func(int) bool {
	return func(column int) bool {
		return slices.ContainsFunc(o.Fields, func(other Field) bool {
			if other.Name == by.Name {
				return false
			}
			if name, ok := o.Columns[other.Name]; ok {
				return !other.Optional && h.folded[column] != Fold(by.Name) && slices.Contains(h.chosen(name), column)
			}
			return h.folded[column] == Fold(other.Name) && !other.Optional && !other.OnRequest
		})
	}
}

// fit counts the fields that a row of names would serve, and says whether none that is needed lacks.
func (o Options) fit(names []string) (matches int, complete bool) {
	h := newHeader(names)
	complete = true
	for _, field := range o.Fields {
		if field.Optional && !o.needsColumn(field) {
			continue
		}
		if len(o.candidates(h, field)) > 0 {
			matches++
		} else if o.needsColumn(field) {
			complete = false
		}
	}
	return matches, complete
}

func (o Options) needsColumn(field Field) bool {
	_, chosen := o.Columns[field.Name]
	_, constant := o.Constants[field.Name]
	return chosen || field.Required && !constant
}

// offer returns advice that only a user with flags can take.
func (o Options) offer(withFlags, without string) string {
	if o.Flags {
		return withFlags
	}
	return without
}

func (o Options) encodingAdvice() string {
	return o.offer("name its encoding with --encoding, or ", "") + textfile.Advice
}

func (r *Reader) bind() error {
	h, bound := newHeader(r.columns), map[string]int{}
	for _, field := range r.options.Fields {
		switch found := r.options.candidates(h, field); {
		case len(found) == 1:
			bound[field.Name] = found[0]
		case len(found) > 1 && !field.Optional:
			return r.ambiguous(field, found[0], found[1])
		case r.options.needsColumn(field):
			return r.lacking(field)
		}
	}
	r.bound = bound
	if !r.options.Others {
		return nil
	}
	first := map[string]int{}
	for i, name := range r.columns {
		if earlier, ok := first[name]; ok && name != "" {
			return r.duplicated(r.columns, earlier, i)
		}
		first[name] = i
	}
	return nil
}

func (o *origin) duplicated(columns []string, a, b int) error {
	return fault.Input("%s: columns %d and %d are both named %s: rename one", o.name, a+1, b+1, quote(columns[a]))
}

func (r *Reader) ambiguous(field Field, a, b int) error {
	if r.columns[a] == r.columns[b] {
		return r.duplicated(r.columns, a, b)
	}
	advice := r.options.offer(fmt.Sprintf("choose with --column %s=NAME", field.Name), fmt.Sprintf("name the right one %q", field.Name))
	return fault.Input("%s: either %s or %s could be the %s column: %s",
		r.name, quote(r.columns[a]), quote(r.columns[b]), field.Name, advice)
}

func (r *Reader) lacking(field Field) error {
	named := slices.DeleteFunc(slices.Clone(r.columns), func(name string) bool { return name == "" })
	if chosen, ok := r.options.Columns[field.Name]; ok {
		return fault.Input("%s has no column %s among %s", r.name, quote(chosen), quoteAll(named))
	}
	advice := r.options.offer(
		fmt.Sprintf("name it with --column %[1]s=NAME, or give one value for all rows with --set %[1]s=VALUE", field.Name)+field.Hint,
		fmt.Sprintf("name one %q", field.Name))
	return fault.Input("%s has no %s column among %s: %s", r.name, field.Name, quoteAll(named), advice)
}

// choose picks one of a file's tables: the one that the user named, or the only one with the
// wanted columns.
func (r *Reader) choose(kind string, names []string, columns func(int) []string) (int, error) {
	if wanted := r.options.Sheet; wanted != "" {
		if found := newHeader(names).chosen(wanted); len(found) > 0 {
			return found[0], nil
		}
		return 0, fault.Input("%s has no %s %s among %s", r.name, kind, quote(wanted), quoteAll(names))
	}
	if len(names) == 1 {
		return 0, nil
	}
	best, most := 0, -1
	var fitting []string
	for i, name := range names {
		header := columns(i)
		matches, complete := r.options.fit(header)
		if complete && (matches > 0 || len(header) > 1) {
			fitting, matches = append(fitting, name), matches+maxColumns
		}
		if matches > most && len(header) > 0 {
			best, most = i, matches
		}
	}
	if len(fitting) > 1 {
		return 0, fault.Input("%s: the %ss %s could each be the table: %s", r.name, kind, quoteAll(fitting),
			r.options.offer("choose with --sheet NAME", "keep one in the file"))
	}
	others := slices.Delete(slices.Clone(names), best, best+1)
	r.remarks.Add(fmt.Sprintf("read the %s %s and not %s", kind, quote(names[best]), quoteAll(others)), "")
	return best, nil
}

// quote shows a piece of a file in a one-line message.
func quote(text string) string {
	const longest = 48
	if head := fmt.Sprintf("%.*s", longest, text); head != text {
		text = head + "…"
	}
	return strconv.QuoteToGraphic(text)
}

func quoteAll(texts []string) string {
	const most = 12
	quoted := make([]string, len(texts))
	for i, text := range texts[:min(len(texts), most)] {
		quoted[i] = quote(text)
	}
	return prose.First(most, ", ", quoted)
}
