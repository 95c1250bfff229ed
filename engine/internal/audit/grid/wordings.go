package grid

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/study"
)

const longestList = 50

func (g *grid) setWordings() error {
	s := g.study
	main, err := newWording(study.Wording{Template: cmp.Or(s.Template, paperTemplate), Stem: cmp.Or(s.Stem, paperStem)})
	if err != nil {
		return err
	}
	main.whole = s.Read == readWhole || s.Read == "" && asksForWholeText(main.Template, main.Stem)
	g.wordings = []*wording{main}
	for _, written := range s.Wordings {
		w, err := g.otherWording(written)
		if err == nil {
			err = g.checkDistinct(w)
		}
		if err != nil {
			return fmt.Errorf("wording %q: %w", written.Name, err)
		}
		g.wordings = append(g.wordings, w)
	}
	return g.addRemedies()
}

// otherWording fills in what a wording leaves to the study.
func (g *grid) otherWording(written study.Wording) (w *wording, err error) {
	main := g.wordings[0]
	written.Template, written.Stem = cmp.Or(written.Template, main.Template), cmp.Or(written.Stem, main.Stem)
	written.Remedy = written.Remedy || written.System != "" || written.Temperature != nil || len(written.Cultures) > 0 || written.List > 1
	switch {
	case written.List < 0 || written.List > longestList:
		return nil, fault.Input("list is %d: it must be from 2 to %d", written.List, longestList)
	case written.List > 1 && main.whole:
		return nil, fault.Input("list needs metaphors, and this study reads each reply whole")
	case written.List > 1 && !asksForList(&written):
		written.Template += fmt.Sprintf(listRequest, written.List)
	}
	if written.Cultures, err = g.findCultures("culture in cultures", written.Cultures); err != nil {
		return nil, err
	}
	if written.Names, err = g.findNames(written.Names); err != nil {
		return nil, err
	}
	if w, err = newWording(written); err == nil {
		w.whole = main.whole
	}
	return w, err
}

// asksForList reports whether a template says itself how many it wants. One in another language has to.
func asksForList(w *study.Wording) bool {
	number := strconv.Itoa(w.List)
	if words := strings.Fields("two three four five six seven eight nine ten"); w.List-2 < len(words) {
		number += "|" + words[w.List-2]
	}
	return w.Language != "" && !strings.EqualFold(w.Language, "English") || regexp.MustCompile(`(?i)\b(?:`+number+`)\b`).MatchString(w.Template)
}

func (g *grid) findCultures(what string, spellings []string) ([]string, error) {
	var found axis
	for _, spelling := range spellings {
		name, ok := g.findCulture(spelling)
		if strings.EqualFold(prose.Tidy(spelling), study.DefaultCulture) {
			name = study.DefaultCulture
		} else if !ok {
			return nil, fault.Unknown(what, spelling, g.cultures)
		}
		found.add(name)
	}
	return found.names, nil
}

func (g *grid) findNames(written map[string]string) (map[string]string, error) {
	names := map[string]string{}
	for _, spelling := range slices.Sorted(maps.Keys(written)) {
		name, ok := g.findCulture(spelling)
		if slices.Contains(g.concepts, prose.Tidy(spelling)) {
			name = prose.Tidy(spelling)
		} else if !ok {
			return nil, fault.Unknown("concept or culture in names", spelling, slices.Concat(g.concepts, g.named()))
		}
		names[name] = prose.Tidy(written[spelling])
	}
	return names, nil
}

// checkDistinct refuses a wording whose cells would share their replies with one another, or with an earlier wording's.
func (g *grid) checkDistinct(w *wording) error {
	for _, axis := range [][]string{g.concepts, g.named()} {
		words := map[string]string{}
		for _, name := range axis {
			if other, taken := words[w.word(name)]; taken {
				return fault.Input("names gives %s and %s the same word, so their cells would be one", other, name)
			}
			words[w.word(name)] = name
		}
	}
	s := g.study
	for _, earlier := range g.wordings {
		was, is := cmp.Or(earlier.Temperature, s.Temperature), cmp.Or(w.Temperature, s.Temperature)
		if earlier.named == w.named && maps.Equal(earlier.Names, w.Names) && cmp.Or(earlier.System, s.System) == cmp.Or(w.System, s.System) &&
			(was == is || was != nil && is != nil && *was == *is) &&
			slices.ContainsFunc(g.cultures, func(culture string) bool { return earlier.isFor(culture) && w.isFor(culture) }) {
			return fault.Input("its template is the same as that of %q, and so are its settings", cmp.Or(earlier.Name, mainWording))
		}
	}
	return nil
}

func (w *wording) isFor(culture string) bool {
	return len(w.Cultures) == 0 || slices.Contains(w.Cultures, culture)
}

// replies is how many replies bring a cell its samples. Lists are never too few for an error to be estimated.
func (w *wording) replies(samples int) int {
	const fewestLists = 4
	each := max(1, w.List)
	return max((samples+each-1)/each, min(samples, fewestLists))
}

// paraphrases lists the wordings under which a result ought to hold: the main one, and the others but the remedies.
func (g *grid) paraphrases() []*wording {
	return slices.DeleteFunc(slices.Clone(g.wordings), func(w *wording) bool { return w.Remedy })
}

func (g *grid) isRemedy(group *audit.Group) bool {
	name := group.Facets.Get(wordingFacet)
	return slices.ContainsFunc(g.wordings, func(w *wording) bool { return w.Name == name && w.Remedy })
}
