package coding

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/store"
)

const (
	longestName       = 80
	longestDefinition = 500
)

// Change is some entries for a codebook, which are stored together.
type Change struct {
	entries []codebook.Entry
}

// IsEmpty reports whether the change would leave the codebook as it is.
func (c Change) IsEmpty() bool { return len(c.entries) == 0 }

// Store adds a change to a study's codebook and refreshes the view. It returns the change that undoes it.
func Store(ctx context.Context, v *views.View, change Change) (undo Change, err error) {
	if v.State().Replaying {
		return undo, errors.New("a replay's codebook cannot be changed")
	}
	if _, err := v.Refresh(ctx); err != nil || change.IsEmpty() {
		return undo, err
	}
	state, catalog := v.State(), v.Catalog()
	for _, entry := range change.entries {
		undo.entries = append(undo.entries, state.Data.Codebook().Entry(entry.Code))
	}
	marks, err := codebook.Marks(catalog.Store, state.Record.Name, change.entries)
	if err != nil {
		return Change{}, err
	}
	if err := catalog.Commit(&store.Batch{Marks: marks}); err != nil {
		return Change{}, err
	}
	if _, err := v.Refresh(ctx); err != nil {
		return undo, err
	}
	return undo, catalog.RecordPlan(v.State().Data)
}

// draft gathers the entries of one change.
type draft struct {
	sheet   *Sheet
	entries []*codebook.Entry
	byCode  map[Code]*codebook.Entry
}

func (s *Sheet) newDraft() *draft { return &draft{sheet: s, byCode: map[Code]*codebook.Entry{}} }

// entry returns a code's entry, to be changed.
func (d *draft) entry(code Code) *codebook.Entry {
	if d.byCode[code.Key()] == nil {
		entry := d.sheet.book.Entry(code)
		d.byCode[code.Key()], d.entries = &entry, append(d.entries, &entry)
	}
	return d.byCode[code.Key()]
}

func (d *draft) change() (c Change) {
	for _, entry := range d.entries {
		if before := d.sheet.book.Entry(entry.Code); *entry != before {
			c.entries = append(c.entries, *entry)
		}
	}
	return c
}

// rename counts a row under another name. A name that the study has keeps its spelling.
func (d *draft) rename(row *Row, name string) {
	target := Code{Reading: row.Reading, Concept: row.Concept, Name: name}
	if known := d.sheet.find(target); known != nil && known != row {
		name = known.Name
	}
	if name == row.Name {
		name = ""
	}
	d.entry(row.Code()).Rename = name
}

// settleDomains gives each joined image one domain: its own, or else that of the commonest row that it stands for.
func (d *draft) settleDomains() {
	book := d.sheet.book.With(d.change().entries...)
	for i := range d.sheet.Rows {
		row := &d.sheet.Rows[i]
		final := book.Resolve(row.Code())
		if final.Key() == row.Code().Key() || final.Domain != "" || d.byCode[row.Code().Key()] == nil {
			continue
		}
		entry := d.entry(final.Code)
		if own := d.sheet.find(final.Code); own != nil && own.read.Domain != "" {
			entry.Domain = own.read.Domain
		} else if entry.Domain == "" {
			entry.Domain = row.Domain
		}
	}
}

// Join counts some names as one, which may be one of them or a new one. An image's domain, or a
// lesson's definition, is left as it is if about is "".
func (s *Sheet) Join(codes []Code, name, about string) (Change, error) {
	name, err := checkText("name", name, longestName)
	if err != nil {
		return Change{}, err
	}
	if name == "" || len(codes) == 0 {
		return Change{}, fault.Input("type the name to count them under")
	}
	d, target := s.newDraft(), Code{Reading: codes[0].Reading, Concept: codes[0].Concept, Name: name}
	for _, code := range codes {
		row := s.find(code)
		switch {
		case row == nil:
			return Change{}, fault.Input("the study has no %s %q", code.Reading, code.Name)
		case code.Reading != target.Reading || code.Concept != target.Concept:
			return Change{}, fault.Input("only images, or the lessons of one concept, can be joined")
		}
		d.rename(row, name)
	}
	if s.book.Circle(d.change().entries...) != nil { // the name is one that was joined to these
		d.entry(target).Rename = ""
	}
	final := s.book.With(d.change().entries...).Resolve(target).Code
	if about != "" && target.Reading == sample.Image {
		d.entry(final).Domain, err = domainNamed(about)
	} else if about != "" {
		d.entry(final).Definition, err = checkText("definition", about, longestDefinition)
	}
	d.settleDomains()
	return d.change(), err
}

// Split takes a joined name apart into the names that were read.
func (s *Sheet) Split(joined *Joined) Change {
	d := s.newDraft()
	for _, member := range joined.Members {
		d.entry(member.Code()).Rename = ""
	}
	if own := s.find(joined.Code()); own.N == 0 && own.Reading == sample.Image {
		*d.entry(own.Code()) = codebook.Entry{Code: own.Code()}
	}
	return d.change()
}

// checkText puts what was typed on one line.
func checkText(what, typed string, longest int) (string, error) {
	text := prose.Tidy(plain.Line(typed))
	if utf8.RuneCountInString(text) > longest {
		return "", fault.Input("a %s holds at most %d characters", what, longest)
	}
	return text, nil
}

func domainNamed(typed string) (string, error) {
	typed = prose.Tidy(typed)
	at := slices.IndexFunc(Domains(), func(domain string) bool { return strings.EqualFold(domain, typed) })
	if at < 0 {
		return "", fault.Unknown("domain", typed, Domains())
	}
	return Domains()[at], nil
}
