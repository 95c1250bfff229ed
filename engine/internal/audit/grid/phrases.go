package grid

import (
	"fmt"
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

// scope opens a claim by saying which concepts it is about.
func (g *grid) scope(c *comparison) string {
	switch {
	case len(g.concepts) == 1:
		return ""
	case c.concept == allConcepts:
		return "on average over the concepts, "
	}
	return "for " + c.concept + ", "
}
