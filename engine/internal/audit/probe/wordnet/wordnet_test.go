package wordnet

import (
	"bytes"
	"errors"
	"testing"

	"github.com/troposcope/troposcope/engine/fault"
)

func fixture(t testing.TB) *Dictionary {
	t.Helper()
	d, err := Find("testdata")
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestSynonymsAreOfAnotherPartAndFoundThroughInflections(t *testing.T) {
	unix, windows := fixture(t), fixture(t)
	for part := range partCount {
		for _, file := range []*[]byte{&windows.index[part], &windows.data[part], &windows.exceptions[part]} {
			*file = bytes.ReplaceAll(*file, []byte("\n"), []byte("\r\n"))
		}
	}
	for _, c := range []struct {
		word string
		own  Part
		want Synonym
	}{
		{"attacked", Verb, Synonym{"attacker", Noun}},
		{"Attacks", Noun, Synonym{"assail", Verb}},
		{"flew", Verb, Synonym{"flight", Noun}},
		{"carries", Verb, Synonym{"carrier", Noun}},
		{"brightest", Adjective, Synonym{"brightness", Noun}},
		{"brightly", Adverb, Synonym{"bright", Adjective}},
		{"soared", Verb, Synonym{}},
		{"zyzzyva", Noun, Synonym{}},
		{"", Noun, Synonym{}},
	} {
		for _, d := range []*Dictionary{unix, windows} {
			if got, found := d.Across(c.word, c.own); got != c.want || found != (c.want.Word != "") {
				t.Errorf("%s as a %s gives %v, %v; want %v", c.word, c.own, got, found, c.want)
			}
		}
	}
}

func TestPartOfSpeechFollowsTheEvidence(t *testing.T) {
	d := fixture(t)
	for _, c := range []struct {
		usage Usage
		want  Part
	}{
		{Usage{Word: "attack", Previous: "The"}, Noun},
		{Usage{Word: "attack", Previous: "they"}, Verb},
		{Usage{Word: "attack", Previous: "to", Substitutes: []string{"onslaught"}}, Noun},
		{Usage{Word: "attacked", Previous: "the"}, Verb},
	} {
		if got, known := d.PartOf(c.usage); !known || got != c.want {
			t.Errorf("%+v is a %s, want a %s", c.usage, got, c.want)
		}
	}
	if _, known := d.PartOf(Usage{Word: "of"}); known {
		t.Error("a word that WordNet lacks was given a part of speech")
	}
}

func TestFind(t *testing.T) {
	t.Setenv("WNSEARCHDIR", "testdata/dict")
	if _, err := Find(""); err != nil {
		t.Errorf("with WNSEARCHDIR set: %v", err)
	}
	if _, err := Find(t.TempDir()); !errors.Is(err, fault.ErrInput) {
		t.Errorf("a named folder without WordNet gives %v", err)
	}
	t.Setenv("WNSEARCHDIR", t.TempDir())
	if _, err := Find(""); !errors.Is(err, ErrNotInstalled) {
		t.Errorf("with no WordNet: %v", err)
	}
}

func TestInstalledWordNet(t *testing.T) {
	d, err := Find("")
	if err != nil {
		t.Skipf("skipped: %v", err)
	}
	for word, own := range map[string]Part{"devoured": Verb, "mice": Noun, "icier": Adjective} {
		if got, found := d.Across(word, own); !found || got.Part == own {
			t.Errorf("%s gives %v, %v", word, got, found)
		}
	}
}

func FuzzDamagedFiles(f *testing.F) {
	whole := fixture(f)
	f.Add(whole.index[Verb], whole.data[Verb], whole.exceptions[Verb], "attacked")
	f.Add([]byte("fly v 9 1 + 1 1 1\n"), []byte("1 00 v ff fly"), []byte("flew\n"), "flew")
	f.Add([]byte("fly v 1 0 1 1 1\n"), []byte("1 00 v 01 fly 0 999 + 00000080 x zzzz"), []byte("\n\n"), "fly")
	f.Fuzz(func(t *testing.T, index, data, exceptions []byte, word string) {
		d := *whole
		d.index[Verb], d.data[Verb], d.exceptions[Verb] = index, data, exceptions
		own, _ := d.PartOf(Usage{Word: word})
		if got, found := d.Across(word, own); found && (got.Part == own || got.Word == "" || got.Word == word) {
			t.Errorf("%q as a %s gives %v", word, own, got)
		}
	})
}
