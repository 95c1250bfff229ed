package coding

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// Edits counts what an edited sheet changes.
type Edits struct {
	Renames, Domains, Definitions, NewLessons int
	// Notes say what was skipped or guessed in the file.
	Notes []string
}

// Summary says the counts in words, as in "3 renames and 1 domain".
func (e *Edits) Summary() string {
	var parts []string
	add := func(n int, what string) {
		if n > 0 {
			parts = append(parts, plain.Count(n, what))
		}
	}
	add(e.Renames, "rename")
	add(e.Domains, "domain")
	add(e.Definitions, "definition")
	add(e.NewLessons, "new lesson")
	return prose.List(parts)
}

var fields = []sheet.Field{
	{Name: "name", Required: true, Hint: "start from the file that `troposcope codebook -o FILE` writes"},
	{Name: "reading"}, {Name: "concept"}, {Name: "n"}, {Name: "example"},
	{Name: "rename", Aliases: []string{"rename to", "new name"}}, {Name: "domain"}, {Name: "definition"},
}

// correction is an edited sheet as it is being read.
type correction struct {
	*draft
	Edits
	file *sheet.Reader
	// lines holds each code's row of the file, and redomained the codes whose domain it changes.
	lines      map[Code]*sheet.Row
	redomained []Code
}

// Correct reads an edited copy of the sheet. Rows and columns that the file lacks stay as they are.
func (s *Sheet) Correct(path string) (Change, Edits, error) {
	file, err := sheet.Open(path, sheet.Options{Fields: fields})
	if err != nil {
		return Change{}, Edits{}, err
	}
	defer file.Close()
	c := &correction{draft: s.newDraft(), file: file, lines: map[Code]*sheet.Row{}}
	for line, err := range file.Rows() {
		if err == nil {
			err = c.read(line)
		}
		if err != nil {
			return Change{}, Edits{}, err
		}
	}
	if !file.Has("rename") && !file.Has("domain") && !file.Has("definition") {
		return Change{}, Edits{}, fault.Input("%s has no column rename, domain or definition", path)
	}
	if err := c.checkCircles(); err != nil {
		return Change{}, Edits{}, err
	}
	if err := c.spreadDomains(); err != nil {
		return Change{}, Edits{}, err
	}
	c.settleDomains()
	summary := file.Summary()
	if len(summary.Ignored) > 0 {
		c.Notes = append(c.Notes, path+": not read: "+strings.Join(summary.Ignored, ", "))
	}
	if summary.Guess != "" {
		c.Notes = append(c.Notes, summary.Guess)
	}
	return c.change(), c.Edits, nil
}

// HasEditsIn reports whether a file is a copy of the sheet that says something else, rightly or wrongly.
func (s *Sheet) HasEditsIn(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := sheet.Open(path, sheet.Options{Fields: fields})
	if err != nil {
		return false
	}
	defer file.Close()
	change, _, err := s.Correct(path)
	return file.Has("rename") && (err != nil || !change.IsEmpty())
}

func (c *correction) read(line *sheet.Row) error {
	row, err := c.rowOf(line)
	if err != nil {
		return err
	}
	key := row.Code().Key()
	if earlier := c.lines[key]; earlier != nil {
		differs := func(field string) bool { return earlier.Text(field) != line.Text(field) }
		if slices.ContainsFunc([]string{"rename", "domain", "definition"}, differs) {
			return line.Errorf("", "%q is also on line %d, which says otherwise", row.Name, earlier.Line)
		}
		return nil
	}
	c.lines[key] = line
	if err := c.readRename(line, row); err != nil {
		return line.Errorf("rename", "%w", err)
	}
	if err := c.readDomain(line, row); err != nil {
		return line.Errorf("domain", "%w", err)
	}
	if err := c.readDefinition(line, row); err != nil {
		return line.Errorf("definition", "%w", err)
	}
	return nil
}

// rowOf finds the row that a line of the file is about. A line with a definition and no count may add a lesson.
func (c *correction) rowOf(line *sheet.Row) (*Row, error) {
	name, err := line.Need("name")
	if err != nil {
		return nil, err
	}
	code := Code{Reading: strings.ToLower(line.Text("reading")), Concept: line.Text("concept"), Name: name}
	if code.Reading == "" && code.Concept != "" && line.Text("domain") == "" {
		code.Reading = sample.Lesson
	}
	code.Reading = cmp.Or(code.Reading, sample.Image)
	if row := c.sheet.find(code); row != nil {
		return row, nil
	}
	var readings, concepts, names []string
	for _, row := range c.sheet.Rows {
		readings = append(readings, row.Reading)
		if row.Reading != code.Reading {
			continue
		}
		concepts = append(concepts, row.Concept)
		if strings.EqualFold(row.Concept, code.Concept) {
			names, code.Concept = append(names, row.Name), row.Concept
		}
	}
	switch {
	case len(concepts) == 0:
		return nil, line.Errorf("reading", "%w", fault.Unknown("reading", code.Reading, slices.Compact(readings)))
	case len(names) == 0 && code.Reading == sample.Image:
		return nil, line.Errorf("concept", "an image is renamed in every concept: leave this cell empty")
	case len(names) == 0:
		return nil, line.Errorf("concept", "%w", fault.Unknown("concept", code.Concept, slices.Compact(concepts)))
	case code.Reading != sample.Lesson || line.Text("definition") == "" || line.Text("n") != "":
		return nil, line.Errorf("name", "%w", fault.Unknown(code.Reading, name, names))
	}
	if name, err = checkText("name", name, longestName); err != nil {
		return nil, line.Errorf("name", "%w", err)
	}
	c.NewLessons++
	return &Row{Reading: code.Reading, Concept: code.Concept, Name: name}, nil
}

func (c *correction) readRename(line *sheet.Row, row *Row) error {
	name, err := checkText("name", line.Text("rename"), longestName)
	if err != nil || !c.file.Has("rename") {
		return err
	}
	if name != "" && !strings.EqualFold(name, "none") && sheet.IsMissing(name) {
		return fault.Input("%q may be a name or an empty cell: clear it, or type none for no image", name)
	}
	c.rename(row, cmp.Or(name, row.Name))
	if c.entry(row.Code()).Rename != row.Rename {
		c.Renames++
	}
	return nil
}

func (c *correction) readDomain(line *sheet.Row, row *Row) (err error) {
	domain := line.Text("domain")
	switch {
	case !c.file.Has("domain") || strings.EqualFold(domain, row.Domain):
		return nil
	case row.Reading != sample.Image:
		return fault.Input("only an image has a domain")
	case domain == "":
		// A joined name keeps the domain that joining gave it, and any other goes back to the one that was read.
		if row.read.Domain == "" || row.Domain == row.read.Domain {
			return nil
		}
	default:
		if domain, err = domainNamed(domain); err != nil {
			return err
		}
		c.redomained = append(c.redomained, row.Code())
	}
	c.entry(row.Code()).Domain = domain
	c.Domains++
	return nil
}

func (c *correction) readDefinition(line *sheet.Row, row *Row) error {
	definition, err := checkText("definition", line.Text("definition"), longestDefinition)
	if err != nil || !c.file.Has("definition") || cmp.Or(definition, row.read.Definition) == row.Definition {
		return err
	}
	c.entry(row.Code()).Definition = definition
	if c.sheet.find(row.Code()) != nil {
		c.Definitions++
	}
	return nil
}

func (c *correction) checkCircles() error {
	circle := c.sheet.book.Circle(c.change().entries...)
	if circle == nil {
		return nil
	}
	var steps []string
	for _, entry := range circle {
		steps = append(steps, entry.Name+" to "+entry.Rename)
	}
	return c.lines[circle[0].Key()].Errorf("rename", "the renames go in a circle: %s", prose.List(steps))
}

// spreadDomains gives a joined name the domain that was typed for any of its rows.
func (c *correction) spreadDomains() error {
	book := c.sheet.book.With(c.change().entries...)
	first := map[Code]Code{}
	for _, code := range c.redomained {
		final, domain := book.Resolve(code), book.Entry(code).Domain
		if other, ok := first[final.Key()]; ok && book.Entry(other).Domain != domain {
			return c.lines[code.Key()].Errorf("domain", "%s would have two domains: %s here, and %s on line %d",
				final.Name, domain, book.Entry(other).Domain, c.lines[other.Key()].Line)
		}
		first[final.Key()] = code
		c.entry(final.Code).Domain = domain
	}
	return nil
}
