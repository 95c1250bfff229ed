package image

import (
	_ "embed" // our own lists of things and senses
	"slices"
	"strings"
	"sync"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

var (
	//go:embed things.txt
	thingsFile string
	//go:embed senses.txt
	sensesFile string
)

// Domains lists the broad sources of images, with kindred ones side by side.
var Domains = func() (names []string) {
	for _, paragraph := range paragraphs(thingsFile) {
		name, _, _ := strings.Cut(paragraph, ":")
		names = append(names, name)
	}
	return names
}()

// paragraphs leaves out the first, which says what the file holds.
func paragraphs(file string) []string {
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(file, "\r", "")), "\n\n")[1:]
}

type thing struct {
	name, domain string
	// starred things are the image even as a modifier: "a Carnival parade".
	starred bool
}

// things holds the list under the key of each spelling.
var things = sync.OnceValue(func() map[string]thing {
	all := map[string]thing{}
	for _, paragraph := range paragraphs(thingsFile) {
		domain, list, _ := strings.Cut(paragraph, ":")
		for entry := range strings.SplitSeq(list, ",") {
			entry, starred := strings.CutPrefix(strings.TrimSpace(entry), "*")
			spellings := strings.Split(entry, " = ")
			for _, spelling := range spellings {
				all[keyOf(spelling)] = thing{spellings[0], domain, starred}
			}
		}
	}
	return all
})

func keyOf(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(fold(name), "-", " "), "'s", "")
}

// openings holds the first words of every longer name, so that most words are looked up once.
var openings = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	add := func(key string) bool {
		for i := range len(key) {
			if key[i] == ' ' {
				all[key[:i]] = true
			}
		}
		return true
	}
	english.Compounds(add)
	for key := range things() {
		add(key)
	}
	return all
})

// A sense is what a name means when certain words are near.
type sense struct {
	thing
	// cues must each have a word in the sentence.
	cues []map[string]bool
}

// anyName stands for every name in the list of senses.
const anyName = "*"

var senses = sync.OnceValue(func() map[string][]sense {
	all := map[string][]sense{}
	for line := range strings.SplitSeq(paragraphs(sensesFile)[0], "\n") {
		fields := strings.Split(line, " : ")
		s := sense{thing: things()[keyOf(fields[1])]}
		for cue := range strings.SplitSeq(fields[2], "+") {
			s.cues = append(s.cues, english.Set(cue))
		}
		for name := range strings.FieldsSeq(fields[0]) {
			all[name] = append(all[name], s)
		}
	}
	return all
})

// inContext gives a term the sense that the words around it call for.
func inContext(p phrase, t term) term {
	const reach = 14
	near := p[max(0, t.first-reach/2):min(len(p), t.next+reach)]
	isMissing := func(cue map[string]bool) bool {
		return !slices.ContainsFunc(near, func(word token) bool { return cue[word.key] })
	}
	for _, name := range [...]string{t.Name, anyName} {
		for _, s := range senses()[name] {
			if !slices.ContainsFunc(s.cues, isMissing) {
				t.Name, t.Domain, t.foreign = s.name, s.domain, false
				return t
			}
		}
	}
	return t
}
