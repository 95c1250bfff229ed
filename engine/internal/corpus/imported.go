package corpus

import (
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// importedKind opens the kind of a mark that holds a reading which came with an import. Such a mark has no reviewer.
const importedKind = "imported:"

// NewImportedReading makes the record of a reading that was made elsewhere.
func NewImportedReading(series store.Key, reply store.ID, when time.Time, name, value string) store.Mark {
	return store.Mark{Series: series, Reply: reply, Time: when, Kind: importedKind + name, Value: value}
}

// ImportedReading returns the name of the reading that a mark holds, if it came with an import.
func ImportedReading(mark store.Mark) (name string, ok bool) {
	return strings.CutPrefix(mark.Kind, importedKind)
}

// addImported gives a sample a reading in place of any earlier one of that name.
func addImported(s *sample.Sample, name, value string) {
	s.Imported = slices.DeleteFunc(s.Imported, func(r sample.Reading) bool { return r.Name == name })
	s.Imported = append(s.Imported, sample.Reading{Name: name, Value: value, Source: sample.ByImport})
	if name == sample.Image && s.Status == sample.Unread {
		// Someone has found a metaphor here, though the rules could not.
		whole := audit.Reading{Status: sample.OK, Text: s.Reply.Text, Span: sample.Span{End: len(s.Reply.Text)}}
		whole.Fill(s)
	}
}
