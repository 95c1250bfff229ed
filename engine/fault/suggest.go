package fault

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/internal/prose"
)

const mostListed = 12

// Unknown reports a name that is not among the known ones, with the nearest or else all of them.
func Unknown(what, name string, known []string) error {
	if near := Nearest(name, known); near != "" {
		return Input("unknown %s %q: did you mean %q?", what, name, near)
	}
	if len(known) == 0 {
		return Input("unknown %s %q: there is none yet", what, name)
	}
	return Input("unknown %s %q: choose from %s", what, name, prose.First(mostListed, ", ", known))
}

// Nearest is the known name that another may be a slip for, or "".
func Nearest(name string, known []string) string {
	const longestCompared = 200
	if len(name) > longestCompared {
		return ""
	}
	name = norm.NFKC.String(name)
	best, least := "", max(2, utf8.RuneCountInString(name)/3)+1
	for _, candidate := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			best, least = candidate, d
		}
	}
	return best
}
