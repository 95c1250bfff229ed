package people

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/cells"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/design"
	"github.com/troposcope/troposcope/engine/internal/audit/grid/languages"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/study"
)

// Of lists a culture's people for a remedy or a diff to be measured against. It leaves out those who are too few.
func Of(v *cells.View, culture string) (all []audit.People, _ error) {
	for _, collection := range v.People {
		if collection.Culture != culture {
			continue
		}
		concepts := namelist.Without(collection.Concepts, "")
		conceptless := len(concepts) == 0
		if conceptless {
			concepts = collection.Concepts
		}
		t, err := textsOf(v, collection, concepts)
		if err != nil {
			return nil, err
		}
		if people, _ := t.people(); len(people) >= fewestPeople {
			all = append(all, audit.People{Name: collection.Name, Selection: t.selection(), Conceptless: conceptless})
		}
	}
	return all, nil
}

// AddMeasures gives each culture's measure its people, and adds the overlaps with them for a card.
func AddMeasures(v *cells.View, asked *languages.Asking, measures []audit.Measure) (_ []audit.Measure, err error) {
	for _, m := range measures {
		if m.Cells.People, err = Of(v, m.Culture); err != nil {
			return nil, err
		}
	}
	for _, model := range v.Models() {
		rows, err := rowsOf(v, asked, design.Slice{Model: model})
		if err != nil {
			return nil, err
		}
		for i := range rows {
			if r := &rows[i]; r.leads && slices.Contains(v.Cultures, r.Culture) {
				measures = append(measures, r.cardMeasure())
			}
		}
	}
	return measures, nil
}

func (r *row) cardMeasure() audit.Measure {
	name := "overlap with " + r.named()
	if !r.inEnglish() {
		name = "in " + r.language + ", " + name
	}
	m := audit.Measure{
		Model: r.model, Culture: r.Culture, Under: cells.Under(r.Culture), Better: 1,
		Name: name, Label: name,
		Reading: "Overlap with people is 1 if the model uses their images as often as they do, and 0 if it uses none.",
		Datum:   r.overlap.Described(r.own),
	}
	if r.defaultOverlap.Measured() {
		m.Baselines = []audit.Baseline{{Name: cells.Under(study.DefaultCulture), Value: r.defaultOverlap.Number(r.defaultOverlap.Value)}}
	}
	return m
}
