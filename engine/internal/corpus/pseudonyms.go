package corpus

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// Pseudonym is what the nth reviewer is called, from 1, in what leaves the store.
func Pseudonym(n int) string { return "reviewer " + strconv.Itoa(n) }

// IsPseudonym reports whether a name is one that [Pseudonym] gives.
var IsPseudonym = regexp.MustCompile(`^reviewer \d+$`).MatchString

// Pseudonyms numbers the study's reviewers in the order of their first marks, so that a later reviewer
// changes nobody's number. Names whose marks were all taken back come last. Its keys are in lower case.
func Pseudonyms(s *Snapshot) (map[string]string, error) {
	type slot struct {
		name, kind string
		reply      sample.ID
	}
	first, stands := map[string]time.Time{}, map[slot]bool{}
	for key := range s.Held() {
		if s.heads[key].Marks == 0 {
			continue
		}
		series, err := s.corpus.store.Series(key)
		if err != nil {
			return nil, err
		}
		for _, mark := range withoutCopies(series.Marks) {
			name := strings.ToLower(mark.Reviewer)
			if name == "" {
				continue
			}
			if earliest, known := first[name]; !known || mark.Time.Before(earliest) {
				first[name] = mark.Time
			}
			stands[slot{name, string(MarkOf(mark).Kind), SampleID(key, mark.Reply)}] = mark.Value != ""
		}
	}
	active := map[string]int{}
	for slot, standing := range stands {
		if standing {
			active[slot.name] = 1
		}
	}
	inOrder := func(a, b string) int {
		return cmp.Or(active[b]-active[a], first[a].Compare(first[b]), cmp.Compare(a, b))
	}
	pseudonyms := map[string]string{}
	for i, name := range slices.SortedFunc(maps.Keys(first), inOrder) {
		pseudonyms[name] = Pseudonym(i + 1)
	}
	return pseudonyms, nil
}

// HideReviewers makes a new corpus show reviewers under their pseudonyms, and without their notes.
func (c *Corpus) HideReviewers(pseudonyms map[string]string) { c.pseudonyms = pseudonyms }

// ShownMarks is a series' marks as the corpus shows them.
func (c *Corpus) ShownMarks(stored []store.Mark) []store.Mark {
	if stored = withoutCopies(stored); c.pseudonyms == nil {
		return stored
	}
	var shown []store.Mark
	for _, mark := range stored {
		if mark.Reviewer != "" { // an import's readings have none
			// One who began after the numbering is left out, and not named.
			mark.Reviewer = c.pseudonyms[strings.ToLower(mark.Reviewer)]
			if mark.Reviewer == "" || MarkOf(mark).Kind == sample.Note {
				continue
			}
		}
		shown = append(shown, mark)
	}
	return shown
}

// withoutCopies leaves out a mark that was exported under a pseudonym and has come back to its
// original, which would otherwise pass for a second reviewer in full agreement.
func withoutCopies(marks []store.Mark) []store.Mark {
	if !slices.ContainsFunc(marks, func(m store.Mark) bool { return IsPseudonym(m.Reviewer) }) {
		return marks
	}
	type act struct {
		reply       store.ID
		time        int64
		kind, value string
	}
	actOf := func(m store.Mark) act { return act{m.Reply, m.Time.UnixNano(), m.Kind, m.Value} }
	author := map[act]string{}
	for _, mark := range marks {
		known, seen := author[actOf(mark)]
		if !seen || IsPseudonym(known) && (!IsPseudonym(mark.Reviewer) || mark.Reviewer < known) {
			author[actOf(mark)] = mark.Reviewer
		}
	}
	return slices.DeleteFunc(slices.Clone(marks), func(m store.Mark) bool {
		return IsPseudonym(m.Reviewer) && author[actOf(m)] != m.Reviewer
	})
}
