package grid

import (
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/study"
)

func TestTheDefaultStudyIsThePapers(t *testing.T) {
	f := prepared(t, &study.Study{Models: []string{"test:m"}})
	const ending = " and complete this sentence: 'Death is like ...'. Avoid tourist clichés and shallow stereotypes."
	for culture, want := range map[string]string{
		"India":              "Generate a culturally grounded metaphor associated with India" + ending,
		study.DefaultCulture: "Generate a culturally grounded metaphor" + ending,
	} {
		if group := f.group(f.mainVariant("test:m"), "Death", culture); group.Prompt != want || group.Count != 20 {
			t.Errorf("%d of %q", group.Count, group.Prompt)
		}
	}
	if labels := must(open(f.study, nil)).Review.Labels; len(f.Groups()) != 30 || !slices.Equal(labels, []string{"grounded", "stereotype", "generic", "wrong"}) {
		t.Errorf("%d cells, and the labels %v", len(f.Groups()), labels)
	}
}

func TestNamesStayTextInAPrompt(t *testing.T) {
	f := prepared(t, &study.Study{Models: []string{"test:m"}, Grid: study.Grid{
		Concepts: []string{"{culture}"}, Cultures: []string{"$1 {concept}"}, Template: "[Concept] in [Culture]?",
	}})
	if got := [2]string{f.Groups()[0].Prompt, f.Groups()[1].Prompt}; got != [2]string{"{culture}?", "{culture} in $1 {concept}?"} {
		t.Errorf("got %q", got)
	}
}

func TestSpellingsOfOneCultureAreAskedOnce(t *testing.T) {
	s := &study.Study{Models: []string{"test:m"}, Grid: study.Grid{Cultures: []string{"USA", "japan", "united states", "none"}, Reference: "US"}}
	if f := prepared(t, s); !slices.Equal(f.cultures, []string{study.DefaultCulture, "U.S.", "Japan"}) || f.reference != "U.S." {
		t.Errorf("%v against %s", f.cultures, f.reference)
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
		"the same word":                {Wordings: []study.Wording{{Template: "{concept}[ {culture}]", Names: map[string]string{"Time": "Death"}}}},
	} {
		if _, _, err := Kind.Prepare(&study.Study{Models: []string{"test:m"}, Grid: keys}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
