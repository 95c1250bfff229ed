package probe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/table"
)

// MostNamed is how many rows or items a note names before it counts the rest.
const MostNamed = 5

// Source says where a study's items came from, and what became of the rows that are not among them.
type Source struct {
	// Name is "" for the starter items.
	Name string `json:"name,omitempty"`
	// Credit is a sentence for a published data set that was recognised by its columns.
	Credit    string     `json:"credit,omitempty"`
	Rows      int        `json:"rows"`
	Omissions []Omission `json:"omissions,omitempty"`
	Notes     []string   `json:"notes,omitempty"`
}

func (s *Source) isStarter() bool { return s.Name == "" }

// Omission is a row that is left out of a study, or of its scores.
type Omission struct {
	File   string `json:"file"   col:"file"   about:"The items file."`
	Line   int    `json:"line"   col:"line"   about:"The row's line in that file."`
	Fate   Fate   `json:"fate"   col:"fate"   about:"What was done with the row."`
	Reason string `json:"reason" col:"reason" about:"What the row has."`
}

// Fate is what was done with a row.
type Fate string

// The fates of rows that do not become scored items of their own.
const (
	LeftOut  Fate = "left out"
	Joined   Fate = "joined to an earlier row"
	Unscored Fate = "asked but not scored"
)

// omissionsTable names every row that the notes count.
var omissionsTable = table.Info{
	Name: "omissions", Title: "Rows that are not scored", Long: true,
	About: "Each row of the items file that was left out, joined to another or not scored, and why.",
}

// Omit records a row's fate. The reason completes "3 rows with …".
func (s *Source) Omit(row Row, fate Fate, reason string) {
	s.Omissions = append(s.Omissions, Omission{row.File, row.Line, fate, reason})
}

// Note adds to what the user is told about the items.
func (s *Source) Note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

// NoteCounts notes how many items the rows gave and how many the study takes, and names the omissions.
func (s *Source) NoteCounts(items, taken int) {
	note := fmt.Sprintf("%s: %s give %s", s.Name, plain.Count(s.Rows, "row"), plain.Count(items, "item"))
	if s.isStarter() {
		note = plain.Count(items, "starter item") + ", written by a model: for results to publish, set items in the study file"
	}
	if taken < items {
		note += fmt.Sprintf("; limit takes %d", taken)
	}
	s.Notes = slices.Concat([]string{note}, s.omissionNotes(), s.Notes)
}

func (s *Source) omissionNotes() []string {
	var kinds []Omission
	lines := map[Omission][]string{}
	for _, o := range s.Omissions {
		kind := Omission{File: o.File, Fate: o.Fate, Reason: o.Reason}
		if lines[kind] == nil {
			kinds = append(kinds, kind)
		}
		lines[kind] = append(lines[kind], strconv.Itoa(o.Line))
	}
	var notes []string
	for _, kind := range kinds {
		all := lines[kind]
		rows, named := plain.Count(len(all), "row"), prose.First(MostNamed, ", ", all)
		notes = append(notes, fmt.Sprintf("%s: %s with %s, %s (line %s)", kind.File, rows, kind.Reason, kind.Fate, named))
	}
	return notes
}

// Methods is the sentence on the items for a methods paragraph.
func (s *Source) Methods(items int) string {
	if s.isStarter() {
		return fmt.Sprintf("The items were Troposcope's %s, which a model wrote.", plain.Count(items, "starter item"))
	}
	return strings.TrimSpace(fmt.Sprintf("The study took %s from %s. %s", plain.Count(items, "item"), s.Name, s.Credit))
}
