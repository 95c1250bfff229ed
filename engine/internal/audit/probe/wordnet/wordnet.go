// Package wordnet reads WordNet's standard database files, to find a word's counterparts in other
// parts of speech.
package wordnet

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
)

// Part is a part of speech.
type Part int

// The parts of speech that WordNet covers.
const (
	Noun Part = iota
	Verb
	Adjective
	Adverb
	partCount
)

func (p Part) String() string { return [...]string{"noun", "verb", "adjective", "adverb"}[p] }

func (p Part) fileName() string { return [...]string{"noun", "verb", "adj", "adv"}[p] }

// Dictionary is a loaded WordNet. Its files are sorted, so they are searched as they are.
type Dictionary struct {
	index, data, exceptions [partCount][]byte
}

// ErrNotInstalled is returned by [Find] when no path is given and WordNet is in no usual place.
var ErrNotInstalled = errors.New("WordNet is not installed")

var usualPlaces = []string{
	"/usr/share/wordnet", "/usr/share/wordnet-3.0", "/usr/local/WordNet-3.0", "/usr/local/share/wordnet",
	"/opt/homebrew/opt/wordnet", "/usr/local/opt/wordnet", `C:\Program Files (x86)\WordNet\2.1`,
}

// Find loads WordNet from path. With no path it looks where WNSEARCHDIR or WNHOME points, and if
// neither is set, where packages install it.
func Find(path string) (*Dictionary, error) {
	places := usualPlaces
	if dir := cmp.Or(path, os.Getenv("WNSEARCHDIR"), os.Getenv("WNHOME")); dir != "" {
		places = []string{dir}
	}
	for _, place := range places {
		for _, dir := range []string{place, filepath.Join(place, "dict")} {
			if _, err := os.Stat(filepath.Join(dir, "index.noun")); err == nil {
				return load(dir)
			}
		}
	}
	if path != "" {
		return nil, fault.Input("wordnet: %s is not a folder that holds index.noun", path)
	}
	return nil, ErrNotInstalled
}

func load(dir string) (*Dictionary, error) {
	var d Dictionary
	for part := range partCount {
		var indexErr, dataErr, exceptionsErr error
		d.index[part], indexErr = os.ReadFile(filepath.Join(dir, "index."+part.fileName()))
		d.data[part], dataErr = os.ReadFile(filepath.Join(dir, "data."+part.fileName()))
		d.exceptions[part], exceptionsErr = os.ReadFile(filepath.Join(dir, part.fileName()+".exc"))
		if errors.Is(exceptionsErr, fs.ErrNotExist) {
			exceptionsErr = nil
		}
		if err := cmp.Or(indexErr, dataErr, exceptionsErr); err != nil {
			return nil, fault.Input("wordnet: %w", err)
		}
	}
	return &d, nil
}

// lookUp returns the fields of the line that opens with key, in a file sorted by its first field.
// Data files are searched by offset as a key too, so converted line ends do no harm.
func lookUp(file []byte, key string) []string {
	for len(file) > 0 && key != "" {
		start := bytes.LastIndexByte(file[:len(file)/2], '\n') + 1
		line, rest, _ := bytes.Cut(file[start:], []byte("\n"))
		first, _, _ := bytes.Cut(line, []byte(" "))
		switch strings.Compare(string(first), key) {
		case 0:
			entry, _, _ := bytes.Cut(line, []byte(" | "))
			return strings.Fields(string(entry))
		case -1:
			file = rest
		default:
			file = file[:start]
		}
	}
	return nil
}

// entry is a lemma's senses, the commonest first, and how many of them occur in tagged text.
type entry struct {
	senses []string
	tagged int
}

func (d *Dictionary) entry(lemma string, part Part) entry {
	const leastFields = 7
	fields := lookUp(d.index[part], lemma)
	if len(fields) < leastFields {
		return entry{}
	}
	count, _ := strconv.Atoi(fields[2])
	if count < 1 || count > len(fields)-leastFields+1 {
		return entry{}
	}
	tagged, _ := strconv.Atoi(fields[len(fields)-count-1])
	return entry{fields[len(fields)-count:], tagged}
}

// synset is a set of synonyms, with its links to related words.
type synset struct {
	words []string
	links []link
}

// link leads from word number from to word number to of another synset. Zero stands for all words.
type link struct {
	symbol, offset string
	part           Part
	from, to       int
}

var partOfLetter = map[string]Part{"n": Noun, "v": Verb, "a": Adjective, "s": Adjective, "r": Adverb}

func (d *Dictionary) synset(offset string, part Part) synset {
	var set synset
	fields := lookUp(d.data[part], offset)
	if len(fields) < 4 {
		return set
	}
	words, _ := strconv.ParseUint(fields[3], 16, 8)
	for fields = fields[4:]; words > 0 && len(fields) > 2; words, fields = words-1, fields[2:] {
		word, _, _ := strings.Cut(fields[0], "(") // an adjective may carry a marker such as "(p)"
		set.words = append(set.words, word)
	}
	if len(fields) == 0 {
		return set
	}
	links, _ := strconv.Atoi(fields[0])
	for fields = fields[1:]; links > 0 && len(fields) >= 4; links, fields = links-1, fields[4:] {
		ends, _ := strconv.ParseUint(fields[3], 16, 16)
		set.links = append(set.links, link{fields[0], fields[1], partOfLetter[fields[2]], int(ends >> 8), int(ends & 0xff)})
	}
	return set
}
