package plain

import (
	"strconv"
	"strings"
)

// Integer writes a whole number with commas between its thousands.
func Integer(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > strings.Count(digits, "-"); at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count writes a number of things, as in "1 reply" and "2,953 replies". The noun is singular.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Integer(n) + " " + Plural(noun)
}

// Plural is that of a noun whose plural is regular.
func Plural(noun string) string {
	if stem, ok := strings.CutSuffix(noun, "y"); ok && strings.TrimRight(stem, "aeiou") == stem {
		return stem + "ies"
	}
	return noun + "s"
}

// OutOf words a count, as in "17 of 20".
func OutOf(n, of int) string { return Integer(n) + " of " + Integer(of) }
