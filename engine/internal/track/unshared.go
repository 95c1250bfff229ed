package track

import (
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/culture"
	"github.com/troposcope/troposcope/engine/internal/namelist"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

func (d *Diff) note(text string) {
	if text != "" && !slices.Contains(d.notes, text) {
		d.notes = append(d.notes, text)
	}
}

func (d *Diff) noteOnlyIn(noun string, old, now []string) {
	const mostNamed, longest = 6, 50
	for i, names := range [][]string{old, now} {
		for j := range names {
			names[j] = prose.Clip(names[j], longest)
		}
		if len(names) > 0 {
			owner, listed := []*Study{d.old, d.new}[i].Name, prose.First(mostNamed, "; ", names)
			d.note(prose.Stopped(fmt.Sprintf("Not compared, for only %s has %s: %s", owner, plain.Count(len(names), noun), listed)))
		}
	}
}

// noteUnshared names what only one side has, and what makes the two less than they seem.
func (d *Diff) noteUnshared() {
	for _, pair := range d.pairs {
		old, now := d.old.measuresOf(pair.old), d.new.measuresOf(pair.new)
		oldGroups, newGroups := d.old.groupsOf(pair.old), d.new.groupsOf(pair.new)
		compare := func(noun string, key func(string) string, ours, theirs []string) {
			d.noteOnlyIn(noun, namelist.Lacking(ours, theirs, key), namelist.Lacking(theirs, ours, key))
		}
		condition := sample.Culture
		if len(now) > 0 && now[0].Cells == nil {
			condition = sample.Language
		}
		compare(condition, culture.Key, each(old, cultureOf), each(now, cultureOf))
		compare("concept", strings.ToLower, valuesOf(oldGroups, sample.Concept), valuesOf(newGroups, sample.Concept))
		old, now = inCulturesOf(old, now), inCulturesOf(now, old)
		compare("measure", namelist.AsWritten, d.uncompared(old), d.uncompared(now))
		compare("item", namelist.AsWritten, itemsOf(old), itemsOf(now))
		if len(namelist.Distinct(valuesOf(slices.Concat(oldGroups, newGroups), wordingFacet))) > 0 {
			d.note("Only the main prompt is compared, and no other wording.")
		}
		if condition == sample.Culture && slices.ContainsFunc(slices.Concat(oldGroups, newGroups), namesALanguage) {
			d.note("Only the replies in English are compared, and no other language.")
		}
		d.noteSameReplies(pair, oldGroups, newGroups)
	}
	embedders := d.new.Provenance.Embedders
	dropped := namelist.Lacking(d.old.Provenance.Embedders, embedders, namelist.AsWritten)
	if d.new.Kind == "grid" && len(embedders) > 0 && len(dropped) > 0 {
		d.note("The studies have different embedders. Their vectors are not compared: every measure here rests on counts.")
	}
	d.note(d.old.unfinished())
	d.note(d.new.unfinished())
}

const wordingFacet = "wording"

func namesALanguage(g *audit.Group) bool { return g.Facets.Get(sample.Language) != "" }

// uncompared names the measures that the diff has no row of. People's texts serve both sides, whichever holds them.
func (d *Diff) uncompared(measures []audit.Measure) []string {
	return slices.DeleteFunc(each(measures, nameOf), func(name string) bool {
		return slices.ContainsFunc(d.changes, func(c *measureChange) bool { return c.measure == name })
	})
}

// noteSameReplies warns where both studies read the same stored replies, which then cannot differ.
func (d *Diff) noteSameReplies(pair *modelPair, old, now []*audit.Group) {
	held, same := map[store.Key]bool{}, 0
	for _, group := range old {
		held[group.Key()] = true
	}
	for _, group := range now {
		if held[group.Key()] {
			same++
		}
	}
	if d.sameReplies = d.sameReplies || same > 0; same > 0 {
		d.note(fmt.Sprintf("For %s prompts of %s, both studies read the same stored replies, so no change can show there. "+
			"To ask afresh, run with --round NAME.",
			plain.OutOf(same, len(now)), pair.name))
	}
}

func cultureOf(m *audit.Measure) string { return m.Culture }
func nameOf(m *audit.Measure) string    { return m.Name }

func each(measures []audit.Measure, field func(*audit.Measure) string) (values []string) {
	for i := range measures {
		values = append(values, field(&measures[i]))
	}
	return values
}

func inCulturesOf(measures, others []audit.Measure) []audit.Measure {
	has := map[string]bool{}
	for i := range others {
		has[culture.Key(others[i].Culture)] = true
	}
	return slices.DeleteFunc(slices.Clone(measures), func(m audit.Measure) bool { return !has[culture.Key(m.Culture)] })
}

func itemsOf(measures []audit.Measure) (texts []string) {
	for i := range measures {
		for _, item := range measures[i].Items {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

func valuesOf(groups []*audit.Group, facet string) (values []string) {
	for _, group := range groups {
		values = append(values, group.Facets.Get(facet))
	}
	return values
}
