// Package mask takes a culture's names, places and loanwords out of texts, and leaves their imagery.
// It never picks a word for being typical of a culture: that would take the imagery out too.
package mask

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/internal/text/english"
)

// Reason is why a word is masked.
type Reason string

// A Listed word comes from a country's list or the study's. The others are found in the texts.
const (
	Listed   Reason = "listed"
	Name     Reason = "name"
	Loanword Reason = "loanword"
)

// Lists are the words that are settled before any text is read. Keep wins over everything.
type Lists struct {
	mask, keep phrases
}

// NewLists takes words and phrases in any case.
func NewLists(mask, keep []string) *Lists { return &Lists{phrasesOf(mask), phrasesOf(keep)} }

// Vocabulary says which words to mask in a set of texts.
type Vocabulary struct {
	lists *Lists
	// names are mostly written with a capital, and loanwords are not English and belong to one culture.
	names, loanwords map[string]bool
	// capitalsMarkNames is false in a language that gives every noun a capital.
	capitalsMarkNames bool
	// English is false when too few of the words are English to tell a loanword from the rest.
	English bool
}

// usage is how a word is written and who writes it.
type usage struct {
	// Capitals counts those that a sentence's start or a title does not explain.
	capitals, small int
	// share sums, over the cultures, the share of their texts that hold the word. Most is the largest.
	share, most float64
}

// Learner gathers a [Vocabulary] from the texts of one culture after another.
type Learner struct {
	words    map[string]*usage
	cultures int
}

// Add reads one culture's texts.
func (l *Learner) Add(texts []string) {
	if len(texts) == 0 {
		return
	}
	if l.cultures++; l.words == nil {
		l.words = map[string]*usage{}
	}
	type holders struct{ texts, last int }
	held := map[*usage]holders{}
	for i, text := range texts {
		for _, w := range split(text) {
			u := l.words[w.key]
			if u == nil {
				u = &usage{}
				l.words[strings.Clone(w.key)] = u
			}
			u.count(&w)
			if h := held[u]; h.last != i+1 {
				held[u] = holders{h.texts + 1, i + 1}
			}
		}
	}
	for u, h := range held {
		share := float64(h.texts) / float64(len(texts))
		u.share, u.most = u.share+share, max(u.most, share)
	}
}

func (u *usage) count(w *word) {
	if !w.capital {
		u.small++
	} else if !w.leading {
		u.capitals++
	}
}

// Vocabulary returns what has been learnt.
func (l *Learner) Vocabulary(lists *Lists) *Vocabulary {
	v := &Vocabulary{lists: lists, names: map[string]bool{}, loanwords: map[string]bool{}}
	var small, smallEnglish, capitals int
	foreign := map[string]*usage{}
	for key, u := range l.words {
		small, capitals = small+u.small, capitals+u.capitals
		if english.IsNative(key) {
			smallEnglish += u.small
		} else {
			foreign[key] = u
		}
		if u.capitals > u.small && !english.IsFunction(key) {
			v.names[key] = true
		}
	}
	const englishShare, nounShare = 0.7, 0.25
	v.English = float64(smallEnglish) >= englishShare*float64(small)
	v.capitalsMarkNames = v.English || float64(capitals) < nounShare*float64(small)
	if !v.English {
		return v
	}
	for key, u := range foreign {
		// A word that all the cultures use alike is English that the dictionary lacks.
		elsewhere := (u.share - u.most) / float64(max(1, l.cultures-1))
		if u.small == 0 && key[0] < unicode.MaxASCII {
			v.names[key] = true
		} else if u.most >= 2*elsewhere {
			v.loanwords[key] = true
		}
	}
	return v
}

// Size is about the bytes that the vocabulary holds.
func (v *Vocabulary) Size() int { return 64 * (len(v.names) + len(v.loanwords) + 2*len(v.lists.mask)) }

// Hit is a word or phrase that was masked, and its place in the text.
type Hit struct {
	Word       string
	Reason     Reason
	Start, End int
}

// Result is one text in the two forms that are compared. Either may be left with no word, and empty.
type Result struct {
	// Masked lacks the Hits. Control keeps them, and lacks as many other words.
	Masked, Control string
	Hits            []Hit
}

// Apply masks a text. The generator picks the control's words.
func (v *Vocabulary) Apply(text string, rng *rand.Rand) Result {
	words := split(text)
	masked := make([]bool, len(words))
	var hits []Hit
	count := 0
	for i := 0; i < len(words); {
		length, reason := v.judge(words[i:])
		if reason != "" {
			start, end := words[i].start, words[i+length-1].end
			hits = append(hits, Hit{withoutEnding(text[start:end]), reason, start, end})
			for j := range length {
				masked[i+j] = true
			}
			count += length
		}
		i += length
	}
	return Result{remove(text, words, masked), remove(text, words, others(words, masked, count, rng)), hits}
}

func withoutEnding(word string) string {
	return strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s")
}

// judge says how many of the opening words go together, and why they are masked, if they are.
func (v *Vocabulary) judge(words []word) (length int, reason Reason) {
	if length := v.lists.keep.match(words); length > 0 {
		return length, ""
	}
	if length := v.lists.mask.match(words); length > 0 {
		return length, Listed
	}
	w := &words[0]
	switch {
	case v.loanwords[w.key]:
		return 1, Loanword
	case v.capitalsMarkNames && w.capital && (v.names[w.key] || !w.leading && !w.isFunction()):
		return 1, Name
	}
	return 1, ""
}

// others picks as many unmasked words as were masked. Masking takes every use of a word and no
// function words, so this does too, for as long as it can.
func others(words []word, masked []bool, count int, rng *rand.Rand) []bool {
	picked := make([]bool, len(words))
	if count == 0 {
		return picked
	}
	uses := map[string][]int{}
	for i := range words {
		if !masked[i] {
			uses[words[i].key] = append(uses[words[i].key], i)
		}
	}
	keys := slices.Sorted(maps.Keys(uses))
	rng.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	last := func(key string) int {
		if english.IsFunction(key) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(last(a), last(b)) })
	for _, key := range keys {
		for _, i := range uses[key][:min(count, len(uses[key]))] {
			picked[i] = true
			count--
		}
	}
	return picked
}

// remove deletes words. A placeholder would be one more word that a culture's texts share.
func remove(text string, words []word, unwanted []bool) string {
	var kept strings.Builder
	from, left := 0, 0
	for i := range words {
		if !unwanted[i] {
			left++
			continue
		}
		before := text[from:words[i].start]
		from = words[i].end
		// The marks inside a name such as "U.S." or "wabi-sabi" go with it.
		if len(before) == 1 && i > 0 && unwanted[i-1] && before != " " && before != "\n" {
			before = ""
		}
		kept.WriteString(strings.TrimSuffix(before, " "))
		initial := words[i].end-words[i].start == 1 && before == ""
		if (initial || words[i].isHonorific()) && strings.HasPrefix(text[from:], ". ") {
			from++
		}
	}
	if left == 0 {
		return ""
	}
	kept.WriteString(text[from:])
	return strings.TrimSpace(kept.String())
}
