package trope

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/sample"
)

// tell picks the words of the example that are common in the trope and rare in the other texts.
func (t *Trope) tell(everything profile) string {
	others := float64(max(1, everything.texts-t.Texts()))
	worth := func(w word) float64 {
		inside := t.profile.using(w.stem)
		return float64(inside)/float64(t.Texts()) - float64(everything.using(w.stem)-inside)/others/2
	}
	var words []word
	seen := map[stem]bool{}
	// Far into a long text, the words that all its fellows share are only the commonest of the language.
	const opening = 25
	for _, w := range t.example[:min(len(t.example), opening)] {
		if !seen[w.stem] {
			words, seen[w.stem] = append(words, w), true
		}
	}
	if len(words) == 0 {
		return ""
	}
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(worth(b), worth(a)) })
	count := 1
	for count < min(mostWords, len(words)) && t.profile.using(words[count].stem) > 1 && worth(words[count]) >= worth(words[0])/2 {
		count++
	}
	spans := phrases(t.Example, words[:count])
	shown := make([]string, len(spans))
	for i, span := range spans {
		shown[i] = t.Example[span.Start:span.End]
	}
	return strings.Join(shown, separator)
}

const separator, mostWords = ", ", 4

// Marked says where a trope's words stand in its example, as far as it has them.
func Marked(words, example string) (spans []sample.Span) {
	starts := split(example)
	for phrase := range strings.SplitSeq(words, separator) {
		for _, word := range starts {
			span := sample.Span{Start: word.Start, End: word.Start + len(phrase)}
			if word.End == span.End+1 && example[span.End] == 's' {
				span.End++
			}
			overlaps := func(s sample.Span) bool { return s.Start < span.End && span.Start < s.End }
			if word.End <= span.End && span.End <= len(example) && strings.EqualFold(example[span.Start:][:len(phrase)], phrase) && !slices.ContainsFunc(spans, overlaps) {
				spans = append(spans, span)
				break
			}
		}
	}
	slices.SortFunc(spans, func(a, b sample.Span) int { return cmp.Compare(a.Start, b.Start) })
	return spans
}

// phrases puts words in the order of their text, and joins those that stand side by side.
func phrases(text string, words []word) (spans []sample.Span) {
	slices.SortFunc(words, func(a, b word) int { return cmp.Compare(a.Start, b.Start) })
	for _, w := range words {
		if len(spans) > 0 {
			last := &spans[len(spans)-1]
			if between := text[min(last.End, w.Start):w.Start]; between == "" || between == " " || between == "-" {
				last.End = w.End
				continue
			}
		}
		spans = append(spans, w.Span)
	}
	return spans
}
