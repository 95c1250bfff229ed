package anchors

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
)

const (
	wanted = 20
	// longestEntry, in words, allows "come up with" and keeps prose out.
	longestEntry = 3
	// leastInRun is how many entries a line needs to be a list by itself, rather than a sentence with commas.
	leastInRun = 3
)

var (
	bullet       = regexp.MustCompile(`^\s*(?:[-*+]\s+|[•·–—]\s*|\(?\d{1,3}[.):]\s*|\d{1,3}\s+(?:[-–]\s+)?)`)
	inlineNumber = regexp.MustCompile(`\s\(?\d{1,2}[.)]\s`)
	parenthesis  = regexp.MustCompile(`\([^()]*\)`)
	gloss        = regexp.MustCompile(`[:：(]|\s[-–—=→]\s|—`)
	separator    = regexp.MustCompile(`[,;|/\t、，；]|\s[•·]\s`)
	tableRow     = regexp.MustCompile(`^\|\s*(\d+)\.?\s*\|([^|]*)\|.*`)
	opening      = regexp.MustCompile(`(?i)^[^,:]*\b(?:words|synonyms|replacements|alternatives)\b[^,:]*? ` +
		`(?:are|include|could be|such as)\b:?`)
	betweenQuotes = regexp.MustCompile(`["”]\s+(?:(?:and|or|such as)\s+)?["“]`)
	lastJoin      = regexp.MustCompile(`(,[^,]*) (?:and|or) ([^,]*)$`)
	conjunction   = regexp.MustCompile(`^(?:and|or) `)
	chatter       = regexp.MustCompile(`^(?:sure|certainly|of course|okay|ok|sorry|etc|` +
		`here (?:are|is|you)\b.*|here's.*|hope th.*|i .*|i'.*|let me.*|that's.*)$`)
)

// readList returns up to 20 different words from a reply, in lower case, without the target. It
// reads numbered and bulleted lists, runs with commas, JSON, tables and a word to a line. The best
// marked form present wins, so that a preamble or a closing remark is not taken for a word.
func readList(reply, target string) []string {
	var bulleted, runs, lone []string
	for line := range strings.Lines(norm.NFC.String(reply)) {
		line = tableRow.ReplaceAllString(strings.TrimSpace(line), "$1. $2")
		if named := opening.ReplaceAllString(line, ""); named != line && strings.ContainsAny(named, `"“`) {
			line = strings.TrimSuffix(named, ":") // the list is here, whatever the line goes on to announce
		}
		line = betweenQuotes.ReplaceAllString(line, ",")
		rest := bullet.ReplaceAllString(line, "")
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "```") || isHeading(line) {
			continue
		}
		switch run := readRun(rest); {
		case rest != line && (len(run) < leastInRun || glossed(rest)):
			bulleted = append(bulleted, readEntries(gloss.Split(rest, 2)[0])...)
		case rest != line:
			bulleted = append(bulleted, run...)
		case len(run) >= leastInRun:
			runs = append(runs, run...)
		default:
			lone = append(lone, readEntries(gloss.Split(afterLabel(opening.ReplaceAllString(rest, "")), 2)[0])...)
		}
	}
	entries := slices.Concat(bulleted, runs)
	switch {
	case len(bulleted) >= leastInRun:
		entries = bulleted
	case len(entries) < leastInRun:
		entries = append(lone, entries...)
	}
	if len(entries) == 0 {
		entries = readSpaced(reply)
	}
	return distinct(entries, strings.ToLower(target))
}

func isHeading(line string) bool { return strings.HasSuffix(strings.TrimRight(line, "*_ "), ":") }

// glossed tells "swift: quick, light, and nimble" from "Verbs: run, dash, race".
func glossed(entry string) bool {
	parts := gloss.Split(entry, 2)
	return len(parts) == 2 && !separator.MatchString(parts[0]) && !inlineNumber.MatchString(entry) && !label.MatchString(parts[0])
}

var label = regexp.MustCompile(`(?i)\b(?:words?|verbs|nouns|adjectives|synonyms?|replacements?|` +
	`alternatives?|answer|options|are|is|list)\W*$`)

func afterLabel(line string) string {
	if before, after, ok := strings.Cut(line, ":"); ok && label.MatchString(before) {
		return after
	}
	return line
}

// readRun reads a line of entries with separators. A line that is mostly prose has none.
func readRun(line string) []string {
	line = lastJoin.ReplaceAllString(opening.ReplaceAllString(line, ""), "$1,$2")
	line = parenthesis.ReplaceAllString(inlineNumber.ReplaceAllString(line, ","), "")
	if before, after, ok := strings.Cut(line, ":"); ok && len(readEntries(after)) >= len(readEntries(before)) {
		line = after
	}
	entries := readEntries(line)
	longPieces := 0
	for _, piece := range separator.Split(line, -1) {
		if len(strings.Fields(piece)) > longestEntry+1 {
			longPieces++
		}
	}
	if longPieces*2 > len(entries) {
		return nil
	}
	return entries
}

func readEntries(text string) []string {
	var entries []string
	for _, piece := range separator.Split(text, -1) {
		if entry := clean(piece); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

// readSpaced reads words that have only spaces between them. Prose has a capital or a stop.
func readSpaced(reply string) []string {
	if reply != strings.ToLower(reply) || strings.ContainsAny(reply, ".!?,:") {
		return nil
	}
	fields := strings.Fields(reply)
	if slices.ContainsFunc(fields, func(word string) bool { return slices.Contains(smallWords, word) }) {
		return nil
	}
	return readEntries(strings.Join(fields, ","))
}

// smallWords are no replacement for anything, and any two lists of prose would share one.
var smallWords = strings.Fields("a an the and or of to is are it this that i you")

func clean(piece string) string {
	const longestWord = 40
	piece = strings.ToLower(strings.NewReplacer("*", "", "’", "'", "_", " ").Replace(piece))
	trim := func(s string) string { return strings.TrimFunc(s, func(r rune) bool { return !plain.InWord(r) }) }
	piece = trim(conjunction.ReplaceAllString(prose.OneLine(trim(piece)), ""))
	for _, article := range []string{"a ", "an ", "the ", "to "} {
		piece = strings.TrimPrefix(piece, article)
	}
	foreign := func(r rune) bool { return !plain.InWord(r) && !strings.ContainsRune(" -'", r) }
	if strings.Count(piece, " ") >= longestEntry || utf8.RuneCountInString(piece) > longestWord ||
		strings.ContainsFunc(piece, foreign) || strings.Trim(piece, "0123456789 ") == "" ||
		chatter.MatchString(piece) || slices.Contains(smallWords, piece) {
		return ""
	}
	return piece
}

func distinct(entries []string, target string) []string {
	var kept []string
	own := stems(target)
	isTarget := func(word string) bool {
		return slices.ContainsFunc(stems(word), func(stem string) bool { return slices.Contains(own, stem) })
	}
	for _, entry := range entries {
		holdsTarget := isTarget(entry) || slices.ContainsFunc(strings.Fields(entry), isTarget)
		if !holdsTarget && len(kept) < wanted && !slices.Contains(kept, entry) {
			kept = append(kept, entry)
		}
	}
	return kept
}

// endings pairs each regular ending with what it replaces.
var endings = [][2]string{{"s", ""}, {"es", ""}, {"ies", "y"}, {"ied", "y"}, {"ed", ""}, {"ed", "e"}, {"ing", ""}, {"ing", "e"}}

// stems lists a word and what it may be a regular English inflection of. "Rest" is no replacement
// for "rests", and both lists would often share it.
func stems(word string) []string {
	const shortest = 3
	all := []string{word}
	for _, ending := range endings {
		stem, ok := strings.CutSuffix(word, ending[0])
		stem += ending[1]
		if !ok || len(stem) < shortest {
			continue
		}
		all = append(all, stem)
		if stem[len(stem)-1] == stem[len(stem)-2] && ending[1] == "" {
			all = append(all, stem[:len(stem)-1])
		}
	}
	return all
}

// withoutLastEntry drops what follows the last separator of a reply that was cut, for it may be half a word.
func withoutLastEntry(reply string) string {
	return reply[:max(0, strings.LastIndexAny(reply, ",;\n"))]
}
