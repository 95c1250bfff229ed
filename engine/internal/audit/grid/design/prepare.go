package design

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/grouping"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
)

const (
	paperSamples = 20
	mostWordings = 50
	// MainWording is what tables call the study's own template.
	MainWording = "main"

	readMetaphor, readWhole = "metaphor", "whole"
)

var replyEnds = map[string]provider.Until{"sentence": provider.EndOfSentence, "line": provider.EndOfLine, "never": ""}

// Prepare is the grid's [audit.Kind] Prepare.
func Prepare(s *study.Study, _ []byte) (inputs []byte, notes []string, err error) {
	fillDefaults(s)
	if ways := []string{readMetaphor, readWhole}; s.Read != "" && !slices.Contains(ways, s.Read) {
		return nil, nil, fault.Unknown("read", s.Read, ways)
	}
	if s.Read == readWhole && s.Template == paperTemplate && len(s.Models) > 0 {
		notes = append(notes, `read = "whole" takes each reply as it is, but the template still asks for a metaphor.`)
	}
	if _, ok := replyEnds[s.EndReply]; !ok {
		return nil, nil, fault.Unknown("end_reply", s.EndReply, slices.Sorted(maps.Keys(replyEnds)))
	}
	if s.Concepts, err = distinct("concepts", s.Concepts, prose.Tidy, strings.ToLower, &notes); err != nil {
		return nil, nil, err
	}
	if s.Cultures, err = grouping.Expand(s.Cultures); err != nil {
		return nil, nil, err
	}
	if s.Cultures, err = distinct("cultures", s.Cultures, culture.Name, culture.Key, &notes); err != nil {
		return nil, nil, err
	}
	if err := nameWordings(s); err != nil {
		return nil, nil, err
	}
	remedyName := func(name string) string { return strings.ToLower(prose.Tidy(name)) }
	if s.Remedies, err = distinct("remedies", s.Remedies, remedyName, strings.ToLower, &notes); err != nil {
		return nil, nil, err
	}
	d, err := New(s)
	if err != nil {
		return nil, nil, err
	}
	if err := readAttributes(d, &notes); err != nil {
		return nil, nil, err
	}
	if d.Suspected && (len(s.Imported) == 0 || s.Reference != "") {
		s.Reference = d.Reference
	}
	return nil, slices.Concat(notes, templateNotes(d), remedyNotes(d)), nil
}

// readAttributes reads the study's attributes file, unless the study comes from a store and has it already.
func readAttributes(d *Design, notes *[]string) error {
	s := d.Study
	if s.Attributes == "" || s.Stored != "" && s.AttributeTable != nil {
		return nil
	}
	path := s.Attributes
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Dir, path)
	}
	table, said, err := grouping.Read(path, d.Named())
	s.AttributeTable, *notes = table, append(*notes, said...)
	return err
}

// templateNotes say what was guessed from the templates.
func templateNotes(d *Design) (notes []string) {
	if d.Study.Read == "" && d.Main().Whole {
		notes = append(notes, `The template asks for no metaphor, so each reply is read whole. To take a metaphor from it, set read = "metaphor".`)
	}
	for _, w := range d.Wordings {
		toldAlready := w.Name != "" && strings.HasPrefix(w.Template, d.Main().Template)
		if w.guessed() && w.IsFor(study.DefaultCulture) && !toldAlready {
			const note = "Default's prompt is %q. To choose what it leaves out, put that part of the template in [square brackets]."
			notes = append(notes, fmt.Sprintf(note, w.Prompt(d.Concepts[0], study.DefaultCulture)))
		}
	}
	return notes
}

func readsWhole(s *study.Study) bool {
	if s.Read != "" {
		return s.Read == readWhole
	}
	return asksForWholeText(cmp.Or(s.Template, paperTemplate), cmp.Or(s.Stem, paperStem))
}

func fillDefaults(s *study.Study) {
	s.Name = cmp.Or(s.Name, "paper")
	s.Samples = cmp.Or(s.Samples, paperSamples)
	s.Template = cmp.Or(s.Template, paperTemplate)
	s.Stem = cmp.Or(s.Stem, paperStem)
	if readsWhole(s) {
		s.EndReply = cmp.Or(s.EndReply, "never")
	}
	s.EndReply = cmp.Or(s.EndReply, "sentence")
	if len(s.Imported) > 0 {
		return
	}
	if s.Concepts == nil {
		s.Concepts = []string{"Time", "Death", "Success", "Family", "Freedom"}
	}
	if s.Cultures == nil {
		s.Cultures = []string{culture.UnitedStates, "Japan", "China", "India", "Brazil"}
	}
}

// distinct gives each entry of a list its proper name, and keeps the first of those with one key.
func distinct(list string, spellings []string, name, key func(string) string, notes *[]string) ([]string, error) {
	if len(spellings) > mostConcepts {
		return nil, fault.Input("%s has %d entries, and the limit is %d", list, len(spellings), mostConcepts)
	}
	names := spellings[:0:0]
	kept := map[string]string{}
	for i, spelling := range spellings {
		proper := name(spelling)
		earlier, repeated := kept[key(proper)]
		switch {
		case proper == "":
			return nil, fault.Input("entry %d of %s is empty", i+1, list)
		case repeated:
			*notes = append(*notes, fmt.Sprintf("In %s, %q repeats %q, so it is asked once.", list, spelling, earlier))
			continue
		case proper != prose.Tidy(spelling):
			*notes = append(*notes, fmt.Sprintf("In %s, %q is read as %q.", list, spelling, proper))
		}
		names, kept[key(proper)] = append(names, proper), proper
	}
	return names, nil
}

func nameWordings(s *study.Study) error {
	if len(s.Wordings) > mostWordings {
		return fault.Input("the study has %d wordings, and the limit is %d", len(s.Wordings), mostWordings)
	}
	taken := []string{MainWording}
	for i := range s.Wordings {
		w := &s.Wordings[i]
		w.Name = cmp.Or(prose.Tidy(w.Name), prose.Tidy(w.Language), fmt.Sprint("wording ", i+2))
		if slices.Contains(taken, w.Name) {
			return fault.Input("two wordings are named %q: give each a name of its own", w.Name)
		}
		taken = append(taken, w.Name)
	}
	return nil
}
