package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

// behindNumbers is what a page's script needs to show the samples behind a number.
type behindNumbers struct {
	// Groups hold what samples share: their facets and their prompt.
	Groups  []pageGroup  `json:"groups"`
	Samples []pageSample `json:"samples"`
	Links   []pageLink   `json:"links"`
	// Notes say how the page's samples fall short of the study's.
	Notes []string `json:"notes"`

	study   string
	samples []sample.Sample
	// starts has the place of each group's first sample.
	starts []int
	// numbers has those of the links, which a figure's two layouts share.
	numbers map[string]int
	places  map[sample.ID]int
	facets  map[sample.Facet]bool
	names   map[string]bool
}

type pageGroup struct {
	Facets map[string]string `json:"facets"`
	Prompt string            `json:"prompt,omitempty"`
}

type pageSample struct {
	Group int `json:"g"`
	// Status is empty for a sample that counts.
	Status string `json:"s,omitempty"`
	Text   string `json:"t,omitempty"`
	// Reply is left out where it is the text.
	Reply     string `json:"r,omitempty"`
	Corrected bool   `json:"c,omitempty"`
	// Tags are the sample's lesson and its reviewers' labels.
	Tags []string `json:"l,omitempty"`
}

type pageLink struct {
	Title   string              `json:"title,omitempty"`
	Detail  string              `json:"detail,omitempty"`
	Where   map[string][]string `json:"where,omitempty"`
	Samples []int               `json:"samples,omitempty"`
	// Marked are the words for which the samples were chosen.
	Marked []string `json:"marked,omitempty"`
}

// textBudget is how many characters of prompts and replies a page holds.
const textBudget = 5_000_000

func newBehindNumbers(doc *Document) *behindNumbers {
	b := &behindNumbers{
		study: doc.Provenance.Study, samples: doc.Samples, numbers: map[string]int{},
		places: map[sample.ID]int{}, facets: map[sample.Facet]bool{}, names: map[string]bool{},
	}
	longest, shortened := longestText(doc.Samples)
	short := func(text string) string { return plain.Text(prose.Clip(text, longest)) }
	for i := range doc.Samples {
		s := &doc.Samples[i]
		if i == 0 || !sameGroup(s, &doc.Samples[i-1]) {
			b.addGroup(s.Facets, short(s.Prompt))
			b.starts = append(b.starts, i)
		}
		one := pageSample{Group: len(b.Groups) - 1, Text: short(s.Text), Reply: short(otherText(s)), Corrected: s.Corrected}
		one.Tags = tagsOf(s)
		if s.Status != sample.OK {
			one.Status = string(s.Status)
		} else if s.Excluded {
			one.Status = "excluded"
		}
		b.places[s.ID], b.Samples = i, append(b.Samples, one)
	}
	total := doc.Provenance.Samples()
	if all := total.Replied() + total.Failed; all > len(doc.Samples) {
		b.Notes = append(b.Notes, fmt.Sprintf("This page holds %s of the study's %s; the numbers rest on all that count.",
			plain.Integer(len(doc.Samples)), plain.Count(all, "sample")))
	}
	if shortened {
		length := plain.Count(longest, "character")
		b.Notes = append(b.Notes, "Texts are cut at about "+length+" here; an export has them whole.")
	}
	return b
}

func tagsOf(s *sample.Sample) (tags []string) {
	for lesson := range s.Values(sample.Lesson) {
		tags = append(tags, plain.Line("lesson: "+lesson.Value))
	}
	for _, mark := range s.Marks {
		switch {
		case mark.Value == "":
		case mark.Kind == sample.Label:
			tags = append(tags, plain.Line(prose.Join(": ", mark.Reviewer, mark.Value)))
		case mark.Kind == sample.Settlement:
			tags = append(tags, plain.Line("settled: "+mark.Value))
		}
	}
	return tags
}

func sameGroup(a, b *sample.Sample) bool {
	return a.Prompt == b.Prompt && slices.Equal(a.Facets, b.Facets)
}

// otherText is what there is to show of a sample beside its text.
func otherText(s *sample.Sample) string {
	if s.Reply.Text == s.Text {
		return s.Failure
	}
	return cmp.Or(s.Reply.Text, s.Failure)
}

// longestText finds the length at which to cut texts so that they fit the budget, if they need cutting.
func longestText(samples []sample.Sample) (longest int, cut bool) {
	var lengths []int
	for i := range samples {
		s := &samples[i]
		lengths = append(lengths, utf8.RuneCountInString(s.Text), utf8.RuneCountInString(otherText(s)))
		if i == 0 || !sameGroup(s, &samples[i-1]) {
			lengths = append(lengths, utf8.RuneCountInString(s.Prompt))
		}
	}
	slices.Sort(lengths)
	const shortestUseful = 200
	left := textBudget
	for i, length := range lengths {
		if each := max(left/(len(lengths)-i), shortestUseful); length > each {
			return each, true
		}
		left -= length
	}
	return textBudget, false
}

func (b *behindNumbers) addGroup(facets sample.Facets, prompt string) {
	group := pageGroup{Facets: map[string]string{}, Prompt: prompt}
	for _, facet := range facets {
		b.facets[facet], b.names[facet.Name] = true, true
		group.Facets[plain.Line(facet.Name)] = plain.Line(facet.Value)
	}
	b.Groups = append(b.Groups, group)
}

func (b *behindNumbers) any() bool { return len(b.Samples) > 0 }

// facetsOf keeps those of a row's texts that place samples. It gives none for a row about something
// that has no samples, such as a model's published scores.
func (b *behindNumbers) facetsOf(row sample.Facets) (where sample.Facets) {
	for _, f := range row {
		switch {
		case f.Name == sample.Study && f.Value != b.study:
			return nil
		case f.Value == "", !b.names[f.Name]:
		case b.facets[f]:
			where = append(where, f)
		case !strings.HasPrefix(f.Value, "all "):
			return nil
		}
	}
	return where
}
