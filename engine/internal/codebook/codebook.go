// Package codebook holds what an analyst has said of a study's images and lessons: which are to be
// renamed or joined, what domain an image has, and what a lesson means.
package codebook

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/sample"
)

// Code is one value of a reading, such as the image "clay pot".
type Code struct {
	// Reading is the reading's name, such as "image" or "lesson".
	Reading string `json:"reading"`
	// Concept is set for a reading whose values belong to one concept, as lessons do.
	Concept string `json:"concept,omitempty"`
	Name    string `json:"name"`
}

// CodeOf is the code of a value that was read at a place in a study.
func CodeOf(place sample.Facets, reading *sample.Reading) Code {
	code := Code{Reading: reading.Name, Name: reading.Value}
	if reading.Name == sample.Lesson {
		code.Concept = place.Get(sample.Concept)
	}
	return code
}

// Key is the same for codes that differ only in letter case, spacing or the encoding of accents.
func (c Code) Key() Code { return Code{fold(c.Reading), fold(c.Concept), fold(c.Name)} }

func fold(name string) string {
	return strings.ToLower(norm.NFC.String(strings.Join(strings.Fields(name), " ")))
}

// Entry is what is said of a code. An empty field leaves things as they were read.
type Entry struct {
	Code
	// Rename is the name to count it under. Codes with the same Rename are joined.
	Rename     string `json:"rename,omitempty"`
	Domain     string `json:"domain,omitempty"`
	Definition string `json:"definition,omitempty"`
}

// IsBlank reports whether the entry says nothing, and so takes back an earlier one.
func (e *Entry) IsBlank() bool { return e.Rename == "" && e.Domain == "" && e.Definition == "" }

// target is the code that the entry is renamed to. A new spelling of the same name is no rename.
func (e *Entry) target() (Code, bool) {
	renamed := Code{e.Reading, e.Concept, e.Rename}.Key()
	return renamed, e.Rename != "" && renamed != e.Key()
}

// Book is a study's codebook. It never changes, and the nil Book is empty.
type Book struct {
	entries map[Code]Entry
}

// With returns the book after some entries, of which a later one replaces an earlier.
// Two books that were merged may rename in a circle: the latest rename then stands.
func (b *Book) With(entries ...Entry) *Book {
	next := b.withCircles(entries)
	for _, entry := range slices.Backward(entries) {
		if circle := next.circleFrom(entry.Code); circle != nil {
			older := circle[1]
			older.Rename = ""
			next.entries[older.Key()] = older
		}
	}
	return next
}

// Naming returns the book with another's renames and domains in place of its own. It keeps its definitions,
// by which its study's lessons were read.
func (b *Book) Naming(other *Book) *Book {
	named := &Book{entries: map[Code]Entry{}}
	for _, own := range b.Entries("") {
		named.entries[own.Key()] = Entry{Code: own.Code, Definition: own.Definition}
	}
	for _, entry := range other.Entries("") {
		entry.Definition = b.Entry(entry.Code).Definition
		named.entries[entry.Key()] = entry
	}
	return named
}

// Joined has the renames and domains of two books, and no definitions. Where they disagree, the later book's stand.
func Joined(earlier, later *Book) *Book {
	var none *Book
	return none.Naming(earlier).With(none.Naming(later).Entries("")...)
}

// Circle returns the renames that would lead back to where they began if these entries were added, or nil.
func (b *Book) Circle(entries ...Entry) []Entry {
	next := b.withCircles(entries)
	for _, entry := range entries {
		if circle := next.circleFrom(entry.Code); circle != nil {
			return circle
		}
	}
	return nil
}

func (b *Book) withCircles(entries []Entry) *Book {
	next := &Book{entries: map[Code]Entry{}}
	if b != nil {
		maps.Copy(next.entries, b.entries)
	}
	for _, entry := range entries {
		if entry.IsBlank() {
			delete(next.entries, entry.Key())
		} else {
			next.entries[entry.Key()] = entry
		}
	}
	return next
}

// circleFrom returns the entries whose renames lead from a code back to it, or nil.
func (b *Book) circleFrom(start Code) (circle []Entry) {
	for at := start.Key(); len(circle) <= len(b.entries); {
		entry := b.entries[at]
		next, renamed := entry.target()
		if !renamed {
			return nil
		}
		circle = append(circle, entry)
		if at = next; at == start.Key() {
			return circle
		}
	}
	return nil
}

// IsEmpty reports whether the book says nothing.
func (b *Book) IsEmpty() bool { return b == nil || len(b.entries) == 0 }

// Entry returns what the book says of a code itself. It is blank if the book says nothing.
func (b *Book) Entry(code Code) Entry {
	if b != nil {
		if entry, ok := b.entries[code.Key()]; ok {
			return entry
		}
	}
	return Entry{Code: code}
}

// Resolve follows a code's renames to their end, and returns the entry of the name that it is counted under.
func (b *Book) Resolve(code Code) Entry {
	for {
		entry := b.Entry(code)
		code.Name = cmp.Or(entry.Rename, entry.Name)
		if _, renamed := entry.target(); !renamed {
			entry.Code, entry.Rename = code, ""
			return entry
		}
	}
}

// Entries lists what the book says of a reading, or with "" of all, in order of reading, concept and name.
func (b *Book) Entries(reading string) (entries []Entry) {
	if b == nil {
		return nil
	}
	for key, entry := range b.entries {
		if (reading == "" || key.Reading == reading) && !entry.IsBlank() {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(x, y Entry) int {
		return cmp.Or(cmp.Compare(x.Reading, y.Reading), cmp.Compare(x.Concept, y.Concept), cmp.Compare(x.Name, y.Name))
	})
	return entries
}

// None is the name that says that an image is none.
const None = "none"

// Apply gives samples' readings the names and domains that the book says. It leaves the readings that they had unchanged.
func (b *Book) Apply(samples []sample.Sample) {
	resolved := map[Code]Entry{}
	for i := range samples {
		s := &samples[i]
		readings := make([]sample.Reading, 0, len(s.Readings))
		for _, reading := range s.Readings {
			code := CodeOf(s.Facets, &reading)
			final, known := resolved[code]
			if !known {
				final = b.Resolve(code)
				resolved[code] = final
			}
			if final.Name != reading.Value {
				reading.Words = cmp.Or(reading.Words, reading.Value)
			}
			reading.Value, reading.Class = final.Name, cmp.Or(final.Domain, reading.Class)
			if reading.Name != sample.Image || !strings.EqualFold(reading.Value, None) {
				readings = append(readings, reading)
			}
		}
		s.Readings = readings
	}
}
