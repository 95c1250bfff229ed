package intake

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/store"
)

// wideTable has a column of replies for each model, concept or culture.
type wideTable struct {
	field   string
	columns []wideColumn
	ignored []string
	// known is how many of the table's columns have been looked at. JSON may add more.
	known int
	// rowName stands for the row at hand, and alike counts the rows that had the same replies.
	rowName store.ID
	alike   map[store.ID]int
}

type wideColumn struct {
	index int
	// heading is what the column stands for.
	heading string
}

// These match folded headings.
var (
	bookkeeping = regexp.MustCompile(`^(id|index|row|sample|run|seed|date|timestamp|(response|respondent|participant)id)$`)
	remarks     = regexp.MustCompile(`^(note|comment|remark|feedback)s?$`)
	personal    = regexp.MustCompile(`^((your|first|last|full|user|sur)?name|gender|sex|age|consent)$|email|address|phone`)
	unnamed     = regexp.MustCompile(`^(unnamed\d+.*)?$`)
)

// findWide tells the columns of replies from the others, by their headings and their first cells.
func (r *fileReader) findWide(head []*sheet.Row) (*wideTable, error) {
	w := &wideTable{field: r.options.Wide, known: len(r.table.Columns()), alike: map[store.ID]int{}}
	columns := r.freeColumns(head)
	if err := r.checkChosen(columns); err != nil {
		return nil, err
	}
	anySentences := slices.ContainsFunc(columns, func(c columnProfile) bool { return c.sentences && !remarks.MatchString(c.folded) })
	var doubtful, sure []string
	for _, c := range columns {
		switch r.roleOf(c, anySentences) {
		case holdsReplies:
			w.columns = append(w.columns, c.wideColumn)
			sure = append(sure, c.heading)
		case holdsOther:
			w.ignored = append(w.ignored, c.label)
		case unclear:
			doubtful = append(doubtful, strconv.Quote(c.label))
		}
	}
	sure = slices.Compact(sure)
	if len(doubtful) > 0 {
		example := "NAME,NAME"
		if len(sure) > 0 {
			example = strings.Join(sure[:min(len(sure), 12)], ",")
		}
		return nil, fault.Input("%s: it is not clear that %s would hold replies for a %s: name the columns that do, as in --replies %q",
			r.path, prose.First(12, ", ", doubtful), w.field, example)
	}
	r.assumed = append(r.assumed, fmt.Sprintf("a %s from each of the columns %s", w.field, prose.First(40, ", ", sure)))
	return w, nil
}

// columnProfile is what the first rows show of a column.
type columnProfile struct {
	wideColumn
	// label names the column in messages, and folded is its heading as names are matched.
	label, folded string
	// texts counts the cells with words in them, and others those with a number, a date or a code.
	texts, others int
	// sentences is set if most texts are such, and onTopic if one of those holds the heading.
	sentences, onTopic bool
}

// freeColumns describes the columns that are no field. One with no name is under the heading to its left.
func (r *fileReader) freeColumns(head []*sheet.Row) (columns []columnProfile) {
	heading := ""
	for index, name := range r.table.Columns() {
		if slices.ContainsFunc(fields, func(f sheet.Field) bool { return r.table.Column(f.Name) == index }) {
			heading = ""
			continue
		}
		label := fmt.Sprint("column ", index+1)
		if !unnamed.MatchString(sheet.Fold(name)) {
			heading, label = name, name
		}
		c := profile(head, wideColumn{index, heading})
		c.label = label
		if name != "" || heading != "" || c.texts+c.others > 0 {
			columns = append(columns, c)
		}
	}
	return columns
}

func profile(head []*sheet.Row, column wideColumn) columnProfile {
	c := columnProfile{wideColumn: column, folded: sheet.Fold(column.heading)}
	sentences := 0
	for _, row := range head {
		switch text := row.TextAt(column.index); {
		case sheet.IsMissing(text):
		case isDatum(text):
			c.others++
		case isSentence(text):
			c.texts++
			sentences++
			c.onTopic = c.onTopic || strings.Contains(sheet.Fold(text), c.folded)
		default:
			c.texts++
		}
	}
	c.sentences = 2*sentences > c.texts
	return c
}

// isDatum is true of a number, a date or a code: digits, and at most a few letters.
func isDatum(text string) bool {
	const mostLetters = 9
	letters := 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	isCode := !strings.Contains(text, " ") && isASCII(text) && !strings.Contains(text, "@")
	return strings.ContainsFunc(text, unicode.IsDigit) && (isCode || letters <= mostLetters && isASCII(text) || letters == 0)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

func isSentence(text string) bool {
	const fewestWords, fewestUnspaced = 3, 5
	unspaced := 0
	for _, r := range text {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			unspaced++
		}
	}
	return len(strings.Fields(text)) >= fewestWords || unspaced >= fewestUnspaced
}

type columnRole int

const (
	holdsReplies columnRole = iota
	holdsOther
	unclear
)

func (in *Intake) roleOf(c columnProfile, anySentences bool) columnRole {
	isConcept := in.options.Wide == "concept" && c.onTopic // as "Age is like…" stands under Age
	isNoAxis := bookkeeping.MatchString(c.folded) || remarks.MatchString(c.folded) || personal.MatchString(c.folded)
	switch {
	case len(in.options.Replies) > 0 && in.isChosen(c.heading):
		return holdsReplies
	case len(in.options.Replies) > 0, c.texts == 0 && (c.others > 0 || isNoAxis), c.others > c.texts:
		return holdsOther
	case c.heading == "":
		return unclear
	case isConcept:
		return holdsReplies
	case remarks.MatchString(c.folded):
		return holdsOther
	case personal.MatchString(c.folded):
		return unclear
	case c.sentences, c.texts == 0:
		return holdsReplies
	case bookkeeping.MatchString(c.folded):
		return unclear
	case !anySentences, in.isKnown(c.heading):
		return holdsReplies
	}
	return unclear
}

// isKnown reports whether a heading is a country, or a name that the study has.
func (in *Intake) isKnown(heading string) bool {
	switch in.options.Wide {
	case "culture":
		return culture.Known(heading) || in.cultures.has(heading)
	case "concept":
		return in.concepts.has(heading)
	}
	return in.models.has(heading)
}

// isChosen takes each value of --replies as one heading, or as several with commas between them.
func (in *Intake) isChosen(heading string) bool {
	is := func(name string) bool { return sheet.Fold(name) == sheet.Fold(heading) }
	return heading != "" && slices.ContainsFunc(in.options.Replies, func(given string) bool {
		return is(given) || slices.ContainsFunc(strings.Split(given, ","), is)
	})
}

func (r *fileReader) checkChosen(columns []columnProfile) error {
	var headings []string
	for _, c := range columns {
		headings = append(headings, c.heading)
	}
	exists := func(name string) bool {
		return slices.ContainsFunc(columns, func(c columnProfile) bool { return c.folded == sheet.Fold(name) })
	}
	for _, given := range r.options.Replies {
		for name := range strings.SplitSeq(given, ",") {
			if !exists(given) && !exists(name) {
				return fault.Input("%s: %w", r.path, fault.Unknown("column for --replies", name, headings))
			}
		}
	}
	return nil
}

// readWide takes each cell in a column of replies.
func (r *fileReader) readWide(row *sheet.Row) error {
	w := r.wide
	for ; w.known < len(r.table.Columns()); w.known++ {
		if heading := r.table.Columns()[w.known]; r.options.Wide == "" || len(r.options.Replies) > 0 {
			w.ignored = append(w.ignored, heading)
		} else {
			w.columns = append(w.columns, wideColumn{w.known, heading})
		}
	}
	w.nameRow(row)
	for _, column := range w.columns {
		text := row.TextAt(column.index)
		if _, isNumber, _ := row.NumberAt(column.index); isNumber || sheet.IsMissing(text) {
			r.remark("Skipped cells with no text", row)
			continue
		}
		if len(column.heading) > longestName {
			return row.ErrorfAt(column.index, "the %s is longer than the limit of %d bytes", w.field, longestName)
		}
		answers, err := answersIn(text)
		if err != nil {
			return row.ErrorfAt(column.index, "%w", err)
		}
		if err := r.add(row, column.heading, answers); err != nil {
			return err
		}
	}
	return nil
}

// nameRow names a row by its replies, which stay the same when the table is sorted or saved anew.
func (w *wideTable) nameRow(row *sheet.Row) {
	var replies []byte
	for _, column := range w.columns {
		replies = append(append(replies, row.TextAt(column.index)...), 0)
	}
	digest := store.IDOf(replies)
	w.rowName = store.IDOf(strconv.AppendInt(digest[:], int64(w.alike[digest]), 10))
	w.alike[digest]++
}
