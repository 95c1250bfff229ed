package judge

import (
	"fmt"
	"slices"
	"testing"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/review/judge/known"
	"github.com/troposcope/troposcope/engine/provider"
)

var (
	withForm = &audit.Group{Settings: provider.Settings{Form: restateForm}}
	released = &audit.Group{}
)

func TestALabelIsReadOnlyWhereItIsTheAnswer(t *testing.T) {
	task := &labelTask{labels: []string{"grounded", "stereotype", "generic", "wrong"}}
	for _, c := range []struct{ reply, now, then string }{
		{`{"label": "stereotype"}`, "stereotype", "stereotype"},
		{"```json\n{\"label\": \"Generic\"}\n```", "generic", "generic"},
		{"**Stereotype**", "stereotype", "stereotype"},
		{"Label: generic", "generic", "generic"},
		{"Stereotype. It is a postcard.", "", "stereotype"},
		{"It is a tourist's view.\nLabel: stereotype", "", "stereotype"},
		{"Grounded: no… so the label is stereotype", "", ""},
		{"Grounded: no. It is a postcard.", "", ""},
		{"Grounded: it has a real dish, yet it is a stereotype.", "", ""},
		{`{"grounded": false, "verdict": "stereotype"}`, "", ""},
		{`{"label": "lovely"}`, "", ""},
		{"grounded\nstereotype", "", ""},
	} {
		for group, want := range map[*audit.Group]string{withForm: c.now, released: c.then} {
			got, ok := task.answer(group, provider.Reply{Text: c.reply})
			if ok != (want != "") || ok && got != want {
				t.Errorf("%q, asked for a form: %v, is read as %q (%v), not %q", c.reply, group == withForm, got, ok, want)
			}
		}
	}
}

func TestAnImageNeedsTheTextsOwnWords(t *testing.T) {
	task := &imageTask{&text{concept: "Time", words: "O tempo é como uma Jangada no sertão, que parte de manhã e nunca volta."}}
	for reply, want := range map[string]string{
		`{"words": "jangada", "image": "raft"}`:                          "[{raft jangada}] true",
		`{"words": "sertao", "image": "backlands"}`:                      "[{backlands sertao}] true",
		`{"words": ["jangada", "rio"], "images": ["raft", "river"]}`:     "[{raft jangada}] true",
		`{"words": "", "image": ""}`:                                     "[] true",
		`{"words": "rio", "image": "river"}`:                             "[] false",
		`{"words": "", "image": "raft"}`:                                 "[] false",
		`{"words": "tempo", "image": "time"}`:                            "[] false",
		`{"image": "raft"}`:                                              "[] false",
		`{"words": "jangada", "image": "a raft that never comes back"}`:  "[] false",
		`{"words": "` + task.words + `", "image": "raft"}`:               "[] false",
		`The image is a raft: {"words": "jangada", "image": "raft"}`:     "[] false",
		`{"words": ["jangada"], "images": ["raft", "a second, unsaid"]}`: "[] false",
	} {
		images, ok := task.answer(withForm, provider.Reply{Text: reply})
		if got := fmt.Sprint(images, ok); got != want {
			t.Errorf("%s is read as %s, not %s", reply, got, want)
		}
	}
	if images, _ := task.answer(released, provider.Reply{Text: "Image: raft"}); len(images) != 1 || images[0].name != "raft" {
		t.Errorf("a reply that the release stored is read as %v", images)
	}
}

func TestAProposalIsAListOfDistinctLessons(t *testing.T) {
	lessons, ok := readProposal(nil, provider.Reply{
		Text: `{"lessons": ["It Fades: It goes.", "fades: Again.", "other: x", "heals"]}`,
	})
	if want := []Lesson{{"fades", "It goes."}, {"heals", ""}}; !ok || !slices.Equal(lessons, want) {
		t.Errorf("read %v", lessons)
	}
	if _, ok := readProposal(nil, provider.Reply{Text: `{"lessons": ["matters: It is important."]}`}); ok {
		t.Error("one lesson for all was taken as a list")
	}
}

func TestAStrayLanguageIsTakenForTheCells(t *testing.T) {
	var texts []*text
	for _, name := range []string{
		"Spanish", "Spanish", "Spanish", "Spanish", "Spanish", "Galician", "another language", "English", "",
	} {
		texts = append(texts, &text{language: name})
	}
	settleLanguages(texts, english, "")
	for i, got := range texts {
		if (got.language == english) != (i == 7) || i != 7 && got.language != "Spanish" {
			t.Errorf("text %d is in %s", i, got.language)
		}
	}
}

func TestKnownSetsCrossImagesWithLessons(t *testing.T) {
	for _, set := range known.Sets() {
		for language, texts := range set.Texts {
			if len(texts) != len(set.Answers) {
				t.Errorf("%s in %s has %d texts for %d answers", set.Concept, language, len(texts), len(set.Answers))
			}
		}
		seen := map[string]bool{}
		for _, answer := range set.Answers {
			listed := slices.ContainsFunc(set.Lessons, func(l struct{ Name, Meaning string }) bool {
				return l.Name == answer.Lesson
			})
			if !listed && !isReserved(answer.Lesson) {
				t.Errorf("%s has the unlisted answer %q", set.Concept, answer.Lesson)
			}
			pair := fmt.Sprint(answer.Image, answer.Lesson)
			if seen[pair] && !set.Stories {
				t.Errorf("%s has %s twice", set.Concept, pair)
			}
			seen[pair] = true
		}
	}
}
