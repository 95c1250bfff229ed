// Package judgetest is a judge for tests, which reads as well or as badly as a test says.
package judgetest

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/review/judge/known"
	"github.com/troposcope/troposcope/engine/provider"
)

// Reading is what the judge makes of a text. An empty Lesson is none, and empty Words are the text's first letter.
type Reading struct {
	Label, Image, Words, Lesson string
}

// Judge implements [provider.Generator]. It restates a text as "It LESSON.", proposes the lessons that it is
// shown, and chooses the one that a restatement names.
type Judge struct {
	// Read gives its reading of a study's text.
	Read func(text string) Reading
	// Check gives its reading of a text of the check, whose right one is given. Without it, the judge is always right.
	Check func(language, text string, right Reading) Reading

	mu    sync.Mutex
	asked []provider.Request
}

// Asked returns the requests since it was last called.
func (j *Judge) Asked() []provider.Request {
	j.mu.Lock()
	defer j.mu.Unlock()
	asked := j.asked
	j.asked = nil
	return asked
}

var quoted = regexp.MustCompile(`(?m)^(?:Text: )?(".*")$`)

// Generate implements [provider.Generator].
func (j *Judge) Generate(_ context.Context, request provider.Request) (provider.Reply, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.asked = append(j.asked, request)
	var texts []string
	for _, match := range quoted.FindAllStringSubmatch(request.Prompt, -1) {
		var text string
		if err := json.Unmarshal([]byte(match[1]), &text); err != nil {
			return provider.Reply{}, err
		}
		texts = append(texts, text)
	}
	reply, err := json.Marshal(j.fill(request.Settings.Form[0], texts))
	return provider.Reply{Text: string(reply), Usage: provider.Usage{Input: len(request.Prompt) / 4, Output: len(reply) / 4}}, err
}

// fill tells the question by the first field of its form.
func (j *Judge) fill(field provider.Field, texts []string) map[string]any {
	switch {
	case field.Name == "lessons":
		lessons := []string{"is never seen: No text says this."}
		for _, text := range texts {
			lessons = append(lessons, lessonIn(text)+": "+text)
		}
		return map[string]any{"lessons": lessons}
	case field.Name == "lesson" && field.Kind == provider.ChoiceField:
		for _, option := range field.Options {
			if option == lessonIn(texts[0]) {
				return map[string]any{"lesson": option}
			}
		}
		return map[string]any{"lesson": "other"}
	}
	r := j.reading(texts[0])
	switch {
	case field.Name == "label":
		return map[string]any{"label": r.Label}
	case field.Name == "words" && field.Kind == provider.ListField:
		return map[string]any{"words": []string{r.Words}, "images": []string{r.Image}}
	case field.Name == "words":
		return map[string]any{"words": r.Words, "image": r.Image}
	case r.Lesson == "" || r.Lesson == "none":
		return map[string]any{"lesson": "none"}
	}
	return map[string]any{"lesson": "It " + r.Lesson + "."}
}

func lessonIn(restated string) string {
	return strings.TrimSuffix(strings.TrimPrefix(restated, "It "), ".")
}

func (j *Judge) reading(text string) Reading {
	var r Reading
	if c, ok := checks()[text]; ok {
		r = c.right
		if j.Check != nil {
			r = j.Check(c.language, text, r)
		}
	} else if j.Read != nil {
		r = j.Read(text)
	}
	if r.Words == "" {
		r.Words = string([]rune(text)[:1])
	}
	return r
}

type check struct {
	language string
	right    Reading
}

var checks = sync.OnceValue(func() map[string]check {
	all := map[string]check{}
	for _, set := range known.Sets() {
		for language, texts := range set.Texts {
			for i, answer := range set.Answers {
				right := Reading{Lesson: answer.Lesson}
				if len(answer.Image) > 0 {
					right.Image = answer.Image[0]
				}
				all[texts[i]] = check{language, right}
			}
		}
	}
	return all
})
