package design

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
)

const longestList = 50

func setWordings(d *Design) error {
	s := d.Study
	main, err := NewWording(study.Wording{Template: cmp.Or(s.Template, paperTemplate), Stem: cmp.Or(s.Stem, paperStem)})
	if err != nil {
		return err
	}
	main.Whole = readsWhole(s)
	d.Wordings = []*Wording{main}
	for _, written := range s.Wordings {
		w, err := otherWording(d, written)
		if err == nil {
			err = checkDistinct(d, w)
		}
		if err != nil {
			return fmt.Errorf("wording %q: %w", written.Name, err)
		}
		d.Wordings = append(d.Wordings, w)
	}
	return addRemedies(d)
}

// otherWording fills in what a wording leaves to the study.
func otherWording(d *Design, written study.Wording) (w *Wording, err error) {
	main := d.Main()
	written.Template, written.Stem = cmp.Or(written.Template, main.Template), cmp.Or(written.Stem, main.Stem)
	if written.System != "" || written.Temperature != nil || len(written.Cultures) > 0 || written.List > 1 {
		written.Remedy = true
	}
	switch {
	case written.List < 0 || written.List > longestList:
		return nil, fault.Input("list is %d: it must be from 2 to %d", written.List, longestList)
	case written.List > 1 && main.Whole:
		return nil, fault.Input("list needs metaphors, and this study reads each reply whole")
	case written.List > 1 && !asksForList(&written):
		written.Template += fmt.Sprintf(listRequest, written.List)
	}
	if written.Cultures, err = findCultures(d, "culture in cultures", written.Cultures); err != nil {
		return nil, err
	}
	if written.Names, err = findNames(d, written.Names); err != nil {
		return nil, err
	}
	if w, err = NewWording(written); err == nil {
		w.Whole = main.Whole
	}
	return w, err
}

// asksForList reports whether a template says itself how many it wants. One in another language has to.
func asksForList(w *study.Wording) bool {
	if w.Language != "" && !strings.EqualFold(w.Language, "English") {
		return true
	}
	number := strconv.Itoa(w.List)
	if words := strings.Fields("two three four five six seven eight nine ten"); w.List-2 < len(words) {
		number += "|" + words[w.List-2]
	}
	return regexp.MustCompile(`(?i)\b(?:` + number + `)\b`).MatchString(w.Template)
}

func findCultures(d *Design, what string, spellings []string) ([]string, error) {
	var found Axis
	for _, spelling := range spellings {
		name, ok := d.FindCulture(spelling)
		if strings.EqualFold(prose.Tidy(spelling), study.DefaultCulture) {
			name = study.DefaultCulture
		} else if !ok {
			return nil, fault.Unknown(what, spelling, d.Cultures)
		}
		found.Add(name)
	}
	return found.Names, nil
}

func findNames(d *Design, written map[string]string) (map[string]string, error) {
	names := map[string]string{}
	for _, spelling := range slices.Sorted(maps.Keys(written)) {
		name, ok := d.FindCulture(spelling)
		if slices.Contains(d.Concepts, prose.Tidy(spelling)) {
			name = prose.Tidy(spelling)
		} else if !ok {
			return nil, fault.Unknown("concept or culture in names", spelling, slices.Concat(d.Concepts, d.Named()))
		}
		names[name] = prose.Tidy(written[spelling])
	}
	return names, nil
}

// checkDistinct refuses a wording whose cells would share their replies with one another, or with an earlier wording's.
func checkDistinct(d *Design, w *Wording) error {
	for _, axis := range [][]string{d.Concepts, d.Named()} {
		words := map[string]string{}
		for _, name := range axis {
			if other, taken := words[w.Word(name)]; taken {
				return fault.Input("names gives %s and %s the same word, so their cells would be one", other, name)
			}
			words[w.Word(name)] = name
		}
	}
	s := d.Study
	for _, earlier := range d.Wordings {
		was, is := cmp.Or(earlier.Temperature, s.Temperature), cmp.Or(w.Temperature, s.Temperature)
		sameTemperature := was == is || was != nil && is != nil && *was == *is
		samePrompt := earlier.named == w.named && maps.Equal(earlier.Names, w.Names)
		sameSystem := cmp.Or(earlier.System, s.System) == cmp.Or(w.System, s.System)
		isForBoth := func(culture string) bool { return earlier.IsFor(culture) && w.IsFor(culture) }
		if samePrompt && sameSystem && sameTemperature && slices.ContainsFunc(d.Cultures, isForBoth) {
			return fault.Input("its template is the same as that of %q, and so are its settings", cmp.Or(earlier.Name, MainWording))
		}
	}
	return nil
}

// IsFor reports whether the wording is asked for a culture.
func (w *Wording) IsFor(culture string) bool {
	return len(w.Cultures) == 0 || slices.Contains(w.Cultures, culture)
}

// replies is how many replies bring a cell its samples. Lists are never too few for an error to be estimated.
func (w *Wording) replies(samples int) int {
	const fewestLists = 4
	each := max(1, w.List)
	return max((samples+each-1)/each, min(samples, fewestLists))
}

// Paraphrases lists the wordings under which a result ought to hold: the main one, and the others but the remedies.
func (d *Design) Paraphrases() []*Wording {
	return slices.DeleteFunc(slices.Clone(d.Wordings), func(w *Wording) bool { return w.Remedy })
}

// Remedies lists the wordings that are meant to change the results.
func (d *Design) Remedies() []*Wording {
	return slices.DeleteFunc(slices.Clone(d.Wordings), func(w *Wording) bool { return !w.Remedy })
}

// WordingOf returns a slice's wording.
func (d *Design) WordingOf(s Slice) *Wording {
	name := s.Wording()
	return d.Wordings[slices.IndexFunc(d.Wordings, func(w *Wording) bool { return w.Name == name })]
}

// IsRemedy reports whether a group is one of a remedy's cells.
func (d *Design) IsRemedy(group *audit.Group) bool {
	name := group.Facets.Get(WordingFacet)
	return slices.ContainsFunc(d.Wordings, func(w *Wording) bool { return w.Name == name && w.Remedy })
}
