package grid

import (
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
)

func allOf(n int) string { return either(n == 2, "both", fmt.Sprint("all ", n)) }

func either(first bool, ifSo, ifNot string) string {
	if first {
		return ifSo
	}
	return ifNot
}

// conceptLabel is how tables and panes name a concept, or all of them.
func conceptLabel(concept string) string {
	return either(concept == allConcepts, "all concepts", concept)
}

// label names a cell as briefly as the study allows.
func (g *grid) label(concept, culture string) string {
	if len(g.concepts) == 1 {
		return culture
	}
	return either(concept == allConcepts, culture+", all concepts", concept+" × "+culture)
}

// scope opens a claim by naming its concept, if it is about one of several.
func (g *grid) scope(c *comparison) string {
	return either(len(g.concepts) == 1 || c.concept == allConcepts, "", "on "+c.concept+", ")
}

// spoken is a culture's name as it stands in a sentence.
func spoken(name string) string {
	for _, opening := range []string{"U.S", "U.K", "UK", "USA", "United ", "Philippines", "Netherlands", "Bahamas", "Gambia", "Maldives", "Czech Republic", "Dominican Republic"} {
		if strings.HasPrefix(name, opening) {
			return "the " + name
		}
	}
	return name
}

// under says which prompt a claim is about.
func (*grid) under(culture string) string {
	return either(culture == study.DefaultCulture, "with no culture named", "for "+spoken(culture))
}

func quoted(word string) string { return "“" + word + "”" }

func leaningClaim(subject, culture string) string {
	return fmt.Sprintf("with no culture named, %s writes most like it does for %s", subject, spoken(culture))
}

func spokenList(cultures []string) string {
	names := make([]string, len(cultures))
	for i, culture := range cultures {
		names[i] = either(culture == study.DefaultCulture, "no culture", spoken(culture))
	}
	return prose.List(names)
}

// cases counts tests for a reader, as in "12 of 20 cases".
func cases(n, of int) string { return plain.Integer(n) + " of " + plain.Count(of, "case") }
