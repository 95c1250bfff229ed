package audit

import (
	"slices"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

// FacetNames lists the names of the groups' facets: first those of the study's subject, in order
// of appearance, and then those that only its side work has.
func FacetNames(groups []*Group) []string {
	var names []string
	for _, aside := range []bool{false, true} {
		for _, group := range groups {
			for _, facet := range group.Facets {
				if group.Auxiliary == aside && !slices.Contains(names, facet.Name) {
					names = append(names, facet.Name)
				}
			}
		}
	}
	return names
}

// WithFacets puts a column for each named facet before a table's own. Facets has an entry for each row.
func WithFacets(t *table.Table, names []string, facets []sample.Facets) *table.Table {
	columns := make([]table.Column, len(names))
	for i, name := range names {
		columns[i] = table.Column{Name: name, Kind: table.Text}
	}
	t.Columns = append(columns, t.Columns...)
	for r, row := range t.Rows {
		wide := make([]table.Value, len(names), len(t.Columns))
		for i, name := range names {
			wide[i].Text = facets[r].Get(name)
		}
		t.Rows[r] = append(wide, row...)
	}
	return t
}
