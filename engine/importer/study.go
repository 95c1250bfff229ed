package importer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/files/intake"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

const gridKind = "grid"

// importTarget returns the grid study that an import adds to, which is new if the store lacks it.
func importTarget(catalog *studies.Catalog, options Options) (*study.Study, error) {
	if catalog.Recorded() {
		return nil, fault.Input("the demo is a recording: import into a store of your own")
	}
	s := &study.Study{Kind: gridKind, Name: cmp.Or(options.Study, "imported")}
	stored, err := catalog.Records()
	if err != nil {
		return nil, err
	}
	if i := studies.IndexOfName(stored, s.Name); i >= 0 {
		if s, err = studies.Decode(stored[i]); err != nil {
			return nil, err
		}
	}
	if options.People != "" && len(s.Models)+len(s.Imported) == 0 {
		_, err := catalog.Record(s.Name)
		return nil, cmp.Or(err, fault.Input("people's texts are set beside a model's, and %s has none", s.Name))
	}
	if s.Kind != gridKind {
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
	case options.People != "": // their texts are read for what each is, and the models' stay as they were
	case options.Read == "" || options.Read == cmp.Or(s.Read, readMetaphor):
	case len(s.Models) > 0:
		return fault.Input("the study %s reads its models' replies as its file says: set read = %q there and run it, "+
			"or name another with --study", s.Name, options.Read)
	default:
		s.Read = options.Read
	}
	return nil
}

// readingAdvice points to --read where the texts are too long for metaphors.
func readingAdvice(s *study.Study, in *intake.Intake, options Options) []string {
	if s.Read != "" || options.Read != "" || options.Extract || len(s.Models) > 0 || options.People != "" || !in.MostlyLong() {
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

// addCells lists the cells in the study.
func addCells(s *study.Study, cells []*intake.Cell, source string, extract bool) error {
	known, isPeople := map[place]int{}, map[string]bool{}
	for _, model := range s.Models {
		isPeople[model] = false
	}
	for i, c := range s.Imported {
		known[placeOf(c)], isPeople[c.Model] = i, c.IsPeople()
	}
	before := len(isPeople)
	for _, c := range cells {
		if people, taken := isPeople[c.Model]; taken && people != c.People {
			return fault.Input("%q would name both a model and people in the study %s: give one of them another name", c.Model, s.Name)
		}
		isPeople[c.Model] = c.People
		cell := study.ImportedCell{Source: source, Model: c.Model, Concept: c.Concept, Culture: c.Culture, Prompt: c.Prompt}
		cell.People = c.People && !cell.IsPeople()
		i, ok := known[placeOf(cell)]
		if !ok {
			i, s.Imported = len(s.Imported), append(s.Imported, cell)
		}
		s.Imported[i].Extract = extract && c.Concept != ""
	}
	if len(isPeople) > study.MostModels && len(isPeople) > before {
		return fault.Input("the study would have %d models, and the limit is %d: if the model column names people or runs, "+
			"pool them with --set model=NAME", len(isPeople), study.MostModels)
	}
	return nil
}
