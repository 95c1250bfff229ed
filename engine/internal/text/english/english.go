// Package english is a small dictionary made from WordNet: which words are English, how each is
// used, and what kind of thing a noun names.
package english

import (
	"bytes"
	"compress/gzip"
	_ "embed" // the dictionary
	"io"
	"strings"
	"sync"
)

// wordsFile is made by words.py, which gives its format. WordNet's licence is beside it.
//
//go:embed words.tsv.gz
var wordsFile []byte

// Word is what the dictionary knows of a word. The zero Word is one that it lacks.
type Word struct {
	// Lemma is the singular, with capitals if it is only ever a name.
	Lemma string
	// Domain is the kind of thing that the noun usually names, or empty.
	Domain string
	// Noun, Verb, Adjective and Adverb are the shares of its uses, in ninths, rounded up.
	Noun, Verb, Adjective, Adverb uint8
	// Plural is set for a noun's plural, and for a verb that ends in the same way.
	Plural bool
	// Participle is set for a verb's past and its form in -ing.
	Participle bool
	// Concrete is set for a noun that usually names something that can be seen or touched.
	Concrete bool

	native bool
}

var dictionary = sync.OnceValue(func() map[string]Word {
	unzipped, err := gzip.NewReader(bytes.NewReader(wordsFile))
	var file []byte
	if err == nil {
		file, err = io.ReadAll(unzipped)
	}
	if err != nil {
		panic("english: the built-in dictionary is damaged: " + err.Error())
	}
	words := make(map[string]Word, bytes.Count(file, []byte("\n"))+1)
	for line := range strings.SplitSeq(string(file), "\n") {
		var fields [5]string
		for i := range fields {
			fields[i], line, _ = strings.Cut(line, "\t")
		}
		key, use, marks, lemma := fields[0], fields[1], fields[2], fields[4]
		if lemma == "" {
			lemma = key
		}
		words[key] = Word{
			Lemma: lemma, Domain: fields[3],
			Noun: use[0] - '0', Verb: use[1] - '0', Adjective: use[2] - '0', Adverb: use[3] - '0',
			Plural: strings.Contains(marks, "s"), Participle: strings.Contains(marks, "d"),
			Concrete: strings.Contains(marks, "c"), native: strings.Contains(marks, "n"),
		}
	}
	return words
})

// Compounds yields the dictionary's entries of several words, such as "wind chime".
func Compounds(yield func(string) bool) {
	for key := range dictionary() {
		if strings.Contains(key, " ") && !yield(key) {
			return
		}
	}
}

// Lookup finds a word or a short compound in small letters, through any ending.
func Lookup(key string) Word {
	words := dictionary()
	w := words[key]
	if w.Plural {
		w = words[w.Lemma]
		w.Plural = true
		return w
	}
	if strings.HasSuffix(key, "s") && !strings.HasSuffix(key, "ss") && w.Adjective == 0 {
		for _, ending := range [...][2]string{{"s", ""}, {"ies", "y"}, {"es", ""}} {
			root, ok := strings.CutSuffix(key, ending[0])
			one := words[root+ending[1]]
			if ok && len(root)+len(ending[1]) > 2 && one.Noun+one.Verb > 0 && (one.native || w.Lemma == "") {
				one.Plural, one.Participle = true, false
				return one
			}
		}
	}
	if root, ok := strings.CutSuffix(key, "men"); ok && words[root+"man"].Domain == "people" && (w.Lemma == "" || root == "") {
		w = words[root+"man"]
		w.Plural = true
		return w
	}
	if root, ok := strings.CutSuffix(key, "est"); ok && w.Lemma == "" && words[root].Adjective+words[root+"e"].Adjective > 0 {
		return Word{Lemma: key, Adjective: 9}
	}
	if isRegularParticiple(key) {
		if w.Participle = true; w.Lemma == "" {
			w.Lemma = key
		}
	}
	return w
}

func isRegularParticiple(key string) bool {
	root, ok := strings.CutSuffix(key, "ing")
	if !ok {
		root, ok = strings.CutSuffix(key, "ed")
	}
	if !ok || len(root) < 2 || !strings.ContainsAny(root, "aeiouy") || strings.HasSuffix(key, "eed") {
		return false
	}
	words, last := dictionary(), len(root)-1
	return words[root].Verb > 0 || words[root+"e"].Verb > 0 || root[last] == root[last-1] && words[root[:last]].Verb > 0
}
