package syntax

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/internal/audit/probe"
	"github.com/troposcope/troposcope/engine/plain"
)

// words is a sentence taken apart. The closing stop is kept aside, so that it stays at the end.
type words struct {
	before, after []string
	// target is the marked word with whatever touches it, such as a comma or half a compound.
	target probe.Sentence
	stop   string
}

func split(s probe.Sentence) words {
	rest := strings.TrimRightFunc(s.After, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(".!?…。", r) })
	leadStart := strings.LastIndexByte(s.Before, ' ') + 1
	trail, after, _ := strings.Cut(rest, " ")
	return words{
		before: strings.Fields(s.Before[:leadStart]),
		after:  strings.Fields(after),
		target: probe.Sentence{Before: s.Before[leadStart:], Target: s.Target, After: trail},
		stop:   strings.TrimSpace(s.After[len(rest):]),
	}
}

// join puts the target at a place among the other words.
func (w words) join(others []string, place int) probe.Sentence {
	return probe.Sentence{
		Before: strings.Join(append(slices.Clone(others[:place]), w.target.Before), " "),
		Target: w.target.Target,
		After:  strings.Join(append([]string{w.target.After}, others[place:]...), " ") + w.stop,
	}
}

// shuffle draws again if it gets the sentence back, as short sentences often would.
func shuffle(s probe.Sentence, random *rand.Rand) probe.Sentence {
	const draws = 20
	w := split(s)
	others := slices.Concat(w.before, w.after)
	original := w.join(others, len(w.before))
	for range draws {
		random.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
		if shuffled := w.join(others, random.IntN(len(others)+1)); shuffled != original {
			return shuffled
		}
	}
	return s
}

// move puts the target at a share of the way through the other words, from 0 to 1. Punctuation
// belongs to the sentence, so it stays behind where there is a word to hold it.
func move(s probe.Sentence, share float64) probe.Sentence {
	w := split(s)
	place := int(share * float64(len(w.before)+len(w.after)))
	if place == len(w.before) {
		return s
	}
	if len(w.after) > 0 && !strings.ContainsFunc(w.target.Before, plain.InWord) {
		w.after[0], w.target.Before = w.target.Before+w.after[0], ""
	}
	if len(w.before) > 0 && !strings.ContainsFunc(w.target.After, plain.InWord) {
		w.before[len(w.before)-1] += w.target.After
		w.target.After = ""
	}
	return w.join(slices.Concat(w.before, w.after), place)
}

// excerpt is the target among its nearest words.
func excerpt(s probe.Sentence) string {
	const reach = 5
	w := split(s)
	if extra := len(w.before) - reach; extra > 1 {
		w.before = append([]string{"…"}, w.before[extra:]...)
	}
	if len(w.after) > reach+1 {
		w.after, w.stop = w.after[:reach], " …"
	}
	return w.join(slices.Concat(w.before, w.after), len(w.before)).Starred()
}
