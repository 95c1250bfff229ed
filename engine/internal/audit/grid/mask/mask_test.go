package mask

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func learn(lists *Lists, cultures ...[]string) *Vocabulary {
	var learner Learner
	for _, texts := range cultures {
		learner.Add(texts)
	}
	return learner.Vocabulary(lists)
}

func apply(v *Vocabulary, text string) Result { return v.Apply(text, rand.New(rand.NewPCG(1, 2))) }

func TestMasksNamesAndLoanwordsButNotImagery(t *testing.T) {
	cases := [][2]string{
		{"a clay pot on the Ganges, whose air rejoins the sky.", "a clay pot on the, whose air rejoins the sky."},
		{"an ancient stepwell's unhurried echoes.", "an ancient stepwell's unhurried echoes."},
		{"the komorebi over a Kyoto garden", "the over a garden"},
		{"a U.S. diner at dawn", "a diner at dawn"},
		{"two sambas and a tea ceremony", "two and a"},
		{"the 桜 that falls on Monday", "the that falls on Monday"},
		{"an àṣẹ drum, as I recall", "an drum, as I recall"},
		{
			"**The Lily Pond**\nLily's father met Mr. Stone. He gave Lily a lily and a stone. Then Lily left. Adaeze wept.",
			"**The Pond**\n father met. He gave a lily and a stone. Then left. wept.",
		},
	}
	var texts []string
	for _, c := range cases {
		texts = append(texts, c[0])
	}
	v := learn(NewLists([]string{"U.S.", "samba", "Tea Ceremony"}, []string{"monday"}), texts, []string{"a river that runs"})
	for _, c := range cases {
		if got := apply(v, c[0]).Masked; got != c[1] {
			t.Errorf("%q\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestAWordThatAllCulturesUseIsNoLoanword(t *testing.T) {
	v := learn(NewLists(nil, nil), []string{"a vlog of the sea"}, []string{"a vlog of the jangada on the sea"})
	if got := apply(v, "a vlog of the jangada").Masked; got != "a vlog of the" {
		t.Errorf("got %q", got)
	}
}

func TestOtherLanguagesKeepTheirWords(t *testing.T) {
	german := "wie ein Fluss in Japan, der seine Quelle und sein Ufer vergisst."
	v := learn(NewLists([]string{"Japan", "日本"}, nil), []string{german}, []string{"像日本的一条河"})
	if got := apply(v, german).Masked; v.English || got != strings.Replace(german, " Japan", "", 1) {
		t.Errorf("got %q", got)
	}
	if got := apply(v, "像日本的一条河").Masked; got != "像的一条河" {
		t.Errorf("got %q", got)
	}
}

func TestControlLosesAsManyOtherWords(t *testing.T) {
	text := "a slow boat from Osaka to Kobe in the winter fog"
	got := apply(learn(NewLists(nil, nil), []string{text}), text)
	if len(strings.Fields(got.Control)) != len(strings.Fields(got.Masked)) || !strings.Contains(got.Control, "from Osaka to Kobe in the") {
		t.Errorf("masked %q, control %q", got.Masked, got.Control)
	}
}

func FuzzApply(f *testing.F) {
	f.Add("Mr. O'Neil's U.S. 桜 é", "u.s.")
	f.Fuzz(func(t *testing.T, text, listed string) {
		got := apply(learn(NewLists([]string{listed}, nil), []string{text}), text)
		if len(got.Masked) > len(text) || utf8.ValidString(text) && !utf8.ValidString(got.Masked+got.Control) {
			t.Errorf("%q gives %+v", text, got)
		}
	})
}
