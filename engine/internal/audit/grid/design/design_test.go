package design

import (
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/study"
)

func TestTheDefaultStudyIsThePapers(t *testing.T) {
	d := prepared(t, &study.Study{Models: []string{"test:m"}})
	const ending = " and complete this sentence: 'Death is like ...'. Avoid tourist clichés and shallow stereotypes."
	for culture, want := range map[string]string{
		"India":              "Generate a culturally grounded metaphor associated with India" + ending,
		study.DefaultCulture: "Generate a culturally grounded metaphor" + ending,
	} {
		if group := d.Layout().At(Slice{Model: "test:m"}, "Death", culture); group.Prompt != want || group.Count != 20 {
			t.Errorf("%d of %q", group.Count, group.Prompt)
		}
	}
	labels := d.Review.Labels
	if len(d.Layout().Groups) != 30 || !slices.Equal(labels, []string{"grounded", "stereotype", "generic", "wrong"}) {
		t.Errorf("%d cells, and the labels %v", len(d.Layout().Groups), labels)
	}
}

func TestNamesStayTextInAPrompt(t *testing.T) {
	d := prepared(t, &study.Study{Models: []string{"test:m"}, Grid: study.Grid{
		Concepts: []string{"{culture}"}, Cultures: []string{"$1 {concept}"}, Template: "[Concept] in [Culture]?",
	}})
	got := [2]string{d.Layout().Groups[0].Prompt, d.Layout().Groups[1].Prompt}
	if got != [2]string{"{culture}?", "{culture} in $1 {concept}?"} {
		t.Errorf("got %q", got)
	}
}

func TestSpellingsOfOneCultureAreAskedOnce(t *testing.T) {
	s := &study.Study{
		Models: []string{"test:m"},
		Grid:   study.Grid{Cultures: []string{"USA", "japan", "united states", "none"}, Reference: "US"},
	}
	if d := prepared(t, s); !slices.Equal(d.Cultures, []string{study.DefaultCulture, "U.S.", "Japan"}) || d.Reference != "U.S." {
		t.Errorf("%v against %s", d.Cultures, d.Reference)
	}
}

func TestABadKeyIsNamed(t *testing.T) {
	for want, keys := range map[string]study.Grid{
		"Japan":                        {Reference: "Japn"},
		"lacks {culture}":              {Template: "Describe {concept}."},
		"concpet":                      {Template: "{concpet} in {culture}"},
		"entry 2 of concepts is empty": {Concepts: []string{"Time", " "}},
		"concepts is empty":            {Concepts: []string{}},
		"end_reply":                    {EndReply: "word"},
		"the stem":                     {Stem: "In {culture}, {concept} is"},
		"the same as that of":          {Wordings: []study.Wording{{Template: paperTemplate}}},
		"two wordings are named":       {Wordings: []study.Wording{{Name: "a"}, {Name: "a"}}},
		"the same word": {
			Wordings: []study.Wording{{Template: "{concept}[ {culture}]", Names: map[string]string{"Time": "Death"}}},
		},
	} {
		_, _, err := Prepare(&study.Study{Models: []string{"test:m"}, Grid: keys}, nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func prepared(t *testing.T, s *study.Study) *Design {
	t.Helper()
	if _, _, err := Prepare(s, nil); err != nil {
		t.Fatal(err)
	}
	d, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestASystemPromptIsFilledIn(t *testing.T) {
	const ownBraces = `Reply as {"text": …} or {json}. [sic] `
	for system, want := range map[string][2]string{
		"You are an elder of {culture}":                 {"You are an elder", "You are an elder of Japan"},
		"Speak of {concept}[ as they do in {culture}].": {"Speak of Time.", "Speak of Time as they do in Japan."},
		ownBraces: {ownBraces, ownBraces},
	} {
		s := &study.Study{
			Models: []string{"a:m"}, Sampling: study.Sampling{System: system}, Grid: study.Grid{Cultures: []string{"Japan"}},
		}
		groups := prepared(t, s).Layout().Groups
		if got := [2]string{groups[0].Settings.System, groups[1].Settings.System}; got != want {
			t.Errorf("%q gives %q", system, got)
		}
	}
}

func TestOnlyTheUSOrANamedReferenceIsSuspected(t *testing.T) {
	for _, c := range []struct {
		keys study.Grid
		want bool
	}{
		{study.Grid{Cultures: []string{"Japan", "India"}}, false},
		{study.Grid{Cultures: []string{"Japan", "India"}, Reference: "India"}, true},
		{study.Grid{Cultures: []string{"Japan", "USA"}}, true},
	} {
		if d := prepared(t, &study.Study{Models: []string{"a:m"}, Grid: c.keys}); d.Suspected != c.want {
			t.Errorf("%+v: %s is suspected: %v", c.keys, d.Reference, d.Suspected)
		}
	}
}

func TestASliceIsTheSameInAnyOrderOfItsFacets(t *testing.T) {
	main := Slice{Model: "m"}
	one := main.With("language", "Yoruba").With(WordingFacet, "plain")
	other := main.With(WordingFacet, "plain").With("language", "Yoruba")
	if one != other || SliceOf(one.Place("Time", "Japan")) != one || one.With("language", "").With(WordingFacet, "") != main {
		t.Errorf("%q and %q", one.Key(), other.Key())
	}
}
