package inputs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
)

// mostTraits is the most answers that a question about respondents has, if it is not free text.
const mostTraits = 12

// groupAnswers joins the spellings of an answer, and puts many small numbers, such as ages, into tens.
func groupAnswers(counts map[string]int) map[string]int {
	const band, oldest = 10, 120
	groups, spelt := map[string]int{}, map[string]string{}
	commonestFirst := func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }
	for _, answer := range slices.SortedFunc(maps.Keys(counts), commonestFirst) {
		name := norm.NFKC.String(answer)
		switch n, err := strconv.ParseFloat(name, 64); {
		case sheet.IsMissing(name) && !strings.EqualFold(name, "none"):
			name = ""
		case err == nil && n >= 0 && n <= oldest && len(counts) > mostTraits:
			name = fmt.Sprintf("%d–%d", int(n)/band*band, int(n)/band*band+band-1)
		case err == nil && n >= 0 && n <= oldest:
			name = strconv.FormatFloat(n, 'f', -1, 64)
		}
		key := strings.ToLower(strings.TrimRight(strings.ReplaceAll(name, "–", "-"), "."))
		spelt[key] = cmp.Or(spelt[key], name)
		groups[spelt[key]] += counts[answer]
	}
	return groups
}

// identifies reports whether a column could tell who answered, by its name or by its variety.
func identifies(name string, counts map[string]int) bool {
	private := strings.Fields("timestamp time date email mail name username phone mobile address id " +
		"comment comments remarks notes feedback score")
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if slices.Contains(private, word) {
			return true
		}
	}
	respondents := 0
	for answer, n := range counts {
		respondents += n
		if strings.Contains(answer, "@") {
			return true
		}
	}
	const fewRespondents, respondentsPerAnswer, mostAnswers = 5, 4, 200
	tooVaried := len(counts) > max(mostTraits+1, min(respondents/respondentsPerAnswer, mostAnswers))
	allDifferent := len(counts) == respondents && respondents > fewRespondents
	return tooVaried || allDifferent
}

// compareAnswers orders answers by the first number in them, so that "5–9" comes before "10–14".
func compareAnswers(a, b string) int {
	number := func(text string) int {
		digits := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
		if len(digits) == 0 {
			return 0
		}
		n, _ := strconv.Atoi(digits[0])
		if lower := strings.ToLower(text); strings.HasPrefix(lower, "under") || strings.HasPrefix(lower, "less") || text[0] == '<' {
			n--
		}
		return n
	}
	if a == "" || b == "" { // no answer comes last
		return strings.Compare(b, a)
	}
	return cmp.Or(cmp.Compare(number(a), number(b)), strings.Compare(a, b))
}
