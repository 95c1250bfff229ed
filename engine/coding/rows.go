// Package coding lets an analyst rename and join a study's images and lessons, give images domains, and define lessons.
// What they say is the study's codebook. It is stored with the study, and applies to later replies too.
package coding

import (
	"cmp"
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/internal/parallel"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/review/judge"
	"github.com/troposcope/troposcope/engine/internal/text/image"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/engine/views"
)

// Code is one value of a reading, such as the image "clay pot".
type Code = codebook.Code

// Domains lists the domains that an image can be given.
func Domains() []string { return image.Domains }

// Row is one name as it was read, with what the codebook says of it.
type Row struct {
	Reading    string `col:"reading"    about:"What was read: image or lesson."`
	Concept    string `col:"concept"    about:"The concept that a lesson belongs to."`
	Name       string `col:"name"       about:"The name as it was read."`
	N          int    `col:"n"          about:"How many samples were read so."`
	Rename     string `col:"rename"     about:"The name to count it under. Rows with the same one are joined."`
	Domain     string `col:"domain"     about:"An image's domain."`
	Definition string `col:"definition" about:"What a lesson means."`
	Example    string `col:"example"    about:"One of its samples."`

	// read is its domain and definition without the codebook.
	read codebook.Entry
}

// Code names the row.
func (r *Row) Code() Code { return Code{Reading: r.Reading, Concept: r.Concept, Name: r.Name} }

// Sheet is a study's codebook at one moment, with a row for every name that was read or given.
type Sheet struct {
	Rows []Row

	book   *codebook.Book
	places map[Code]int
}

// Read counts a study's images and lessons. The commonest come first.
func Read(ctx context.Context, v *views.View) (*Sheet, error) {
	state := v.State()
	if state.Audit.Read == nil {
		return nil, fault.Input("the study %s has no images or lessons: only a grid has a codebook", v.Name())
	}
	s := &Sheet{book: state.Data.Codebook(), places: map[Code]int{}}
	if err := s.count(ctx, state); err != nil {
		return nil, err
	}
	proposed, err := judge.Proposed(ctx, state.Data)
	if err != nil {
		return nil, err
	}
	for _, lesson := range proposed {
		s.add(lesson.Code).read.Definition = lesson.Definition
	}
	for _, entry := range s.book.Entries("") {
		s.add(entry.Code)
		s.add(s.book.Resolve(entry.Code).Code)
	}
	for i := range s.Rows {
		row := &s.Rows[i]
		entry := s.book.Entry(row.Code())
		row.Rename = entry.Rename
		row.Domain, row.Definition = cmp.Or(entry.Domain, row.read.Domain), cmp.Or(entry.Definition, row.read.Definition)
	}
	slices.SortFunc(s.Rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.Reading, b.Reading), cmp.Compare(a.Concept, b.Concept), b.N-a.N, cmp.Compare(a.Name, b.Name))
	})
	for i := range s.Rows {
		s.places[s.Rows[i].Code().Key()] = i
	}
	return s, nil
}

// count adds a row for each name in the samples that enter statistics.
func (s *Sheet) count(ctx context.Context, state *views.State) error {
	groups := slices.DeleteFunc(slices.Clone(state.Data.Groups()), func(g *audit.Group) bool { return g.Auxiliary })
	sheets, errs := make([]Sheet, len(groups)), make([]error, len(groups))
	err := parallel.Blocks(ctx, len(groups), 1, func(start, end int) {
		for i := start; i < end; i++ {
			var samples []sample.Sample
			samples, errs[i] = state.Data.Uncoded(ctx, groups[i])
			sheets[i] = sheetOf(samples)
		}
	})
	for i := range sheets {
		for _, part := range sheets[i].Rows {
			row := s.add(part.Code())
			row.N += part.N
			row.Example, row.read.Domain = cmp.Or(row.Example, part.Example), cmp.Or(row.read.Domain, part.read.Domain)
		}
	}
	return cmp.Or(err, cmp.Or(errs...))
}

func sheetOf(samples []sample.Sample) Sheet {
	s := Sheet{places: map[Code]int{}}
	for i := range samples {
		one := &samples[i]
		for at, reading := range one.Readings {
			repeats := func(r sample.Reading) bool { return r.Name == reading.Name && r.Value == reading.Value }
			if !one.Counts() || !isCoded(&reading) || slices.ContainsFunc(one.Readings[:at], repeats) {
				continue
			}
			row := s.add(codebook.CodeOf(one.Facets, &reading))
			if row.N++; row.Example == "" {
				row.Example, row.read.Domain = example(one.Text, reading.Span), reading.Class
			}
		}
	}
	return s
}

// isCoded leaves out what the codebook has no say in: a text's language, and the judge's words for no lesson on its list.
func isCoded(r *sample.Reading) bool {
	reserved := r.Name == sample.Lesson && (r.Value == sample.NoLesson || r.Value == sample.OtherLesson)
	return r.Value != "" && !r.Doubtful && r.Name != sample.Language && !reserved
}

// example is a text's opening, or the part of a long one that holds a reading.
func example(text string, span sample.Span) string {
	const longest, lead = 160, 60
	if span.End > longest {
		start := max(0, span.Start-lead)
		for start < span.Start && text[start] != ' ' {
			start++
		}
		text = "…" + text[start:]
	}
	return prose.Clip(prose.Tidy(text), longest)
}

// add returns a code's row, which it makes if there is none.
func (s *Sheet) add(code Code) *Row {
	if row := s.find(code); row != nil {
		return row
	}
	s.places[code.Key()] = len(s.Rows)
	s.Rows = append(s.Rows, Row{Reading: code.Reading, Concept: code.Concept, Name: code.Name})
	return &s.Rows[len(s.Rows)-1]
}

func (s *Sheet) find(code Code) *Row {
	if at, ok := s.places[code.Key()]; ok {
		return &s.Rows[at]
	}
	return nil
}

// Table is the sheet that `codebook -o` writes.
func (s *Sheet) Table() *table.Table {
	about := "Every image and lesson as it was read, with the name that it is counted under."
	return table.Of(table.Info{Name: "codebook", Title: "Codebook", About: about, Long: true}, s.Rows)
}

// Joined is a name as the study counts it, with the rows that it stands for. Its N adds up theirs.
type Joined struct {
	Row
	// Members are the rows that were renamed to it.
	Members []Row
}

// Joined lists the names that the study counts, the commonest first.
func (s *Sheet) Joined() []Joined {
	var all []Joined
	places := map[Code]int{}
	for _, row := range s.Rows {
		final := s.book.Resolve(row.Code())
		at, known := places[final.Key()]
		if !known {
			at, places[final.Key()] = len(all), len(all)
			all = append(all, Joined{Row: *s.find(final.Code)})
			all[at].Name, all[at].N, all[at].Example = final.Name, 0, row.Example
		}
		all[at].N += row.N
		if row.Code().Key() != final.Key() {
			all[at].Members = append(all[at].Members, row)
		}
	}
	slices.SortStableFunc(all, func(a, b Joined) int {
		return cmp.Or(cmp.Compare(a.Reading, b.Reading), cmp.Compare(a.Concept, b.Concept), b.N-a.N)
	})
	return all
}
