package study

import (
	"slices"
	"strings"
)

// PeopleModel is the name under which imported replies are people's without more being said.
const PeopleModel = "people"

// IsPeople reports whether the cell holds people's texts, and no model's.
func (c ImportedCell) IsPeople() bool { return c.People || strings.EqualFold(c.Model, PeopleModel) }

// ModelConcepts lists the concepts on which models are asked, or have imported replies.
func (g *Grid) ModelConcepts() []string {
	concepts, seen := slices.Clone(g.Concepts), map[string]bool{}
	for _, concept := range concepts {
		seen[concept] = true
	}
	for _, cell := range g.Imported {
		if !cell.IsPeople() && !seen[cell.Concept] {
			concepts, seen[cell.Concept] = append(concepts, cell.Concept), true
		}
	}
	return concepts
}
