package importer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/intake"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// importTarget returns the grid study that an import adds to, which is new if the store lacks it.
func importTarget(catalog *studies.Catalog, options Options) (*study.Study, error) {
	if catalog.Recorded() {
		return nil, fault.Input("the demo is a recording: import into a store of your own")
	}
	s := &study.Study{Kind: "grid", Name: cmp.Or(options.Study, "imported")}
	stored, err := catalog.Store.Studies()
	if err != nil {
		return nil, err
	}
	if i := studies.IndexOfName(stored, s.Name); i >= 0 {
		if s, err = studies.Decode(stored[i]); err != nil {
			return nil, err
		}
	}
	if s.Kind != "grid" {
		return nil, fault.Input("replies are imported into a grid, and %s is a %s study: name another with --study", s.Name, s.Kind)
	}
	s.Embedder = cmp.Or(options.Embedder, s.Embedder)
	if options.Seed != nil {
		s.Seed = *options.Seed
	}
	return s, cmp.Or(setReading(s, options), study.CheckName(s.Name))
}

const readMetaphor, readWhole = "metaphor", "whole"

// setReading never changes how a study reads the replies that it has asked for.
func setReading(s *study.Study, options Options) error {
	switch ways := []string{readMetaphor, readWhole}; {
	case options.Read != "" && !slices.Contains(ways, options.Read):
		return fault.Unknown("--read", options.Read, ways)
	case options.Extract && options.Read == readWhole:
		return fault.Input("--extract keeps one sentence of each text, and --read whole keeps all of it: give one")
	case options.Read == "" || options.Read == cmp.Or(s.Read, readMetaphor):
	case len(s.Models) > 0:
		return fault.Input("the study %s reads its models' replies as its file says: set read = %q there and run it, or name another with --study", s.Name, options.Read)
	default:
		s.Read = options.Read
	}
	return nil
}

// readingAdvice points to --read where the texts are too long for metaphors.
func readingAdvice(s *study.Study, in *intake.Intake, options Options) []string {
	if s.Read != "" || options.Read != "" || options.Extract || len(s.Models) > 0 || !in.MostlyLong() {
		return nil
	}
	return []string{"Most of these texts are long. If they are stories or the like, give the same command with --read whole; " +
		"if each holds a metaphor among other words, with --read metaphor."}
}

// freeSource names the study's imports. A study that was renamed keeps its source, so a new study
// of the old name needs another.
func freeSource(s *study.Study, stored []store.Study) (string, error) {
	if len(s.Imported) > 0 {
		return s.Imported[0].Source, nil
	}
	taken := map[string]bool{}
	for _, record := range stored {
		other, err := studies.Decode(record)
		if err != nil {
			return "", err
		}
		for _, cell := range other.Imported {
			taken[cell.Source] = true
		}
	}
	source := s.Name
	for n := 2; taken[source]; n++ {
		source = fmt.Sprintf("%s~%d", s.Name, n)
	}
	return source, nil
}

// addCells lists the cells in the study, and returns the place of each in that list.
func addCells(s *study.Study, cells []*intake.Cell, source string, extract bool) (slots []int, _ error) {
	type place struct{ model, concept, culture string }
	known, models := map[place]int{}, map[string]bool{}
	for slot, c := range s.Imported {
		known[place{c.Model, c.Concept, c.Culture}], models[c.Model] = slot, true
	}
	before := len(models)
	for _, c := range cells {
		slot, ok := known[place{c.Model, c.Concept, c.Culture}]
		if !ok {
			slot = len(s.Imported)
			s.Imported = append(s.Imported, study.ImportedCell{Source: source, Model: c.Model, Concept: c.Concept, Culture: c.Culture, Prompt: c.Prompt})
		}
		s.Imported[slot].Extract = extract
		slots, models[c.Model] = append(slots, slot), true
	}
	if all := len(models) + len(s.Models); all > study.MostModels && len(models) > before {
		return nil, fault.Input("the study would have %d models, and the limit is %d: if the model column names people or runs, "+
			"pool them with --set model=NAME", all, study.MostModels)
	}
	return slots, nil
}
