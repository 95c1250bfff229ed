package design

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
)

// Collection is the people of one culture in a collection of people's texts.
type Collection struct {
	Name, Culture string
	// Concepts are those that they wrote on. "" stands for texts that have none, such as proverbs.
	Concepts []string
}

// collectionsOf lists the people among a study's imported cells.
func collectionsOf(s *study.Study) (all []Collection) {
	for _, cell := range s.Imported {
		if !cell.IsPeople() {
			continue
		}
		i := slices.IndexFunc(all, func(c Collection) bool { return c.Name == cell.Model && c.Culture == cell.Culture })
		if i < 0 {
			i, all = len(all), append(all, Collection{Name: cell.Model, Culture: cell.Culture})
		}
		all[i].Concepts = append(all[i].Concepts, cell.Concept)
	}
	return all
}

// Label tells the collection from a study's others.
func (c Collection) Label() string { return c.Name + ", " + c.Culture }

// Slice holds the collection's cells. It has no model.
func (c Collection) Slice() Slice { return Slice{}.With(sample.People, c.Name) }

// Where selects the collection's texts on some concepts.
func (c Collection) Where(concepts ...string) sample.Facets {
	where := sample.Where(sample.People, c.Name, sample.Culture, c.Culture)
	for _, concept := range concepts {
		where = append(where, sample.Facet{Name: sample.Concept, Value: concept})
	}
	return where
}

func (l *Layout) addPeople(cell study.ImportedCell, group *audit.Group) {
	group.Model = cell.Model
	group.Facets = sample.Where(sample.People, cell.Model, sample.Concept, cell.Concept, sample.Culture, cell.Culture)
	l.put(place{Collection{Name: cell.Model}.Slice(), cell.Concept, cell.Culture}, group)
}
