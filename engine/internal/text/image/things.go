package image

import (
	"cmp"
	_ "embed" // our own list of things
	"strings"
	"sync"
)

//go:embed things.txt
var thingsFile string

// Domains lists the broad sources of images, with kindred ones side by side.
var Domains = func() (names []string) {
	for _, paragraph := range paragraphs() {
		name, _, _ := strings.Cut(paragraph, ":")
		names = append(names, name)
	}
	return names
}()

func paragraphs() []string {
	return strings.Split(strings.ReplaceAll(thingsFile, "\r", ""), "\n\n")[1:]
}

type thing struct {
	name, domain, kin string
	// starred things are the image even as a modifier: "a Carnival parade".
	starred bool
}

// things holds the list under the keys of each spelling's words, with spaces for hyphens.
var things = sync.OnceValue(func() map[string]thing {
	all := map[string]thing{}
	for _, paragraph := range paragraphs() {
		domain, list, _ := strings.Cut(paragraph, ":")
		for group := range strings.SplitSeq(list, ",") {
			kin := ""
			for entry := range strings.SplitSeq(group, "~") {
				entry, starred := strings.CutPrefix(strings.TrimSpace(entry), "*")
				spellings := strings.Split(entry, " = ")
				kin = cmp.Or(kin, spellings[0])
				for _, spelling := range spellings {
					all[keyOf(spelling)] = thing{spellings[0], domain, kin, starred}
				}
			}
		}
	}
	return all
})

func keyOf(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(fold(name), "-", " "), "'s", "")
}

// Kin is the same for images that are near enough to paraphrase each other, as "jar" and "clay pot" are.
func (i Image) Kin() string { return cmp.Or(things()[keyOf(i.Name)].kin, i.Name) }
