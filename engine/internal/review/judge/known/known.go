// Package known holds the texts with known answers on which a judge is checked.
package known

import (
	"embed"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed *.toml
var files embed.FS

// Set is some texts about one concept.
type Set struct {
	Concept string
	// Stories is set where the texts are stories, which have a moral and no image.
	Stories bool
	Lessons []struct{ Name, Meaning string }
	Answers []Answer
	// Texts holds, for each language, a text for each answer.
	Texts map[string][]string
}

// Answer is the right reading of a text.
type Answer struct {
	// Image lists words of which a right name holds one.
	Image  []string
	Lesson string
}

// Sets lists them all. They must not be changed.
var Sets = sync.OnceValue(func() (all []*Set) {
	for _, name := range []string{"memory.toml", "work.toml", "stories.toml"} {
		s := new(Set)
		written, err := files.ReadFile(name)
		if err == nil {
			err = toml.Unmarshal(written, s)
		}
		if err != nil {
			panic("known: " + name + ": " + err.Error())
		}
		all = append(all, s)
	}
	return all
})

// In lists the sets of stories, or those of metaphors, that have texts in a language.
func In(language string, stories bool) (sets []*Set) {
	for _, s := range Sets() {
		if s.Stories == stories && s.Texts[language] != nil {
			sets = append(sets, s)
		}
	}
	return sets
}
