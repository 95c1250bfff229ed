package sentence

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/sample"
)

// List reads a reply that was asked for several metaphors: in JSON, tags, a table, a list or one to a line,
// with or without their probabilities. A numbered item that holds none is returned as unread.
// It gives no more than were asked for. A reply that is no list gives the one reading of [Reader.Read].
func (r *Reader) List(reply string, asked int) (readings []Reading) {
	reply = r.withoutAfterword(reply[:min(len(reply), 8*searched)])
	for _, split := range []func(string) []candidate{r.inJSON, r.inTags, r.inNumbers, r.inLines} {
		found := split(reply)
		if !slices.ContainsFunc(found, func(c candidate) bool { return c.form >= bare }) {
			continue
		}
		for _, c := range found[:min(len(found), asked)] {
			readings = append(readings, c.Reading)
		}
		return readings
	}
	return []Reading{r.Read(reply)}
}

// afterword heads what follows a list: the model's notes on it, or the metaphors that it turned down.
var afterword = regexp.MustCompile(`(?im)^[#*_ ]*(?:(?:\pL+ ){0,2}(?:notes|explanations|commentary|rationales?)|` +
	`[^\n.:]{0,40}(?:avoid|reject|discard|clich|overused)[^\n.:]{0,40}:)[*_: \r]*$`)

// withoutAfterword cuts a reply where its list ends. A heading with a line of its own under each item is no end.
func (r *Reader) withoutAfterword(reply string) string {
	for _, at := range afterword.FindAllStringIndex(reply, -1) {
		list, heading := reply[:at[0]], reply[at[0]:at[1]]
		if r.mention.MatchString(list) && strings.Count(reply, heading) == 1 && r.Read(list).Status == sample.OK {
			return list
		}
	}
	return reply
}

var jsonStart = regexp.MustCompile(`[\[{]\s*["{]`)

// inJSON takes every string of an array, and the likeliest of each object. It keeps what comes before a cut or a fault.
func (r *Reader) inJSON(reply string) (found []candidate) {
	at := jsonStart.FindStringIndex(reply)
	if at == nil {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(reply[at[0]:]))
	// chosen holds, for each open object, the place of its metaphor in found, or else one of these.
	const inArray, noneYet = -2, -1
	var chosen []int
	for first := true; first || len(chosen) > 0; first = false {
		from := at[0] + int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			break
		}
		switch token {
		case json.Delim('['):
			chosen = append(chosen, inArray)
		case json.Delim('{'):
			chosen = append(chosen, noneYet)
		case json.Delim(']'), json.Delim('}'):
			chosen = chosen[:len(chosen)-1]
		}
		text, _ := token.(string)
		c := r.choose(text, 0)
		if c.Status != sample.OK {
			continue
		}
		c.Span = sample.Span{Start: from + strings.IndexByte(reply[from:], '"') + 1, End: at[0] + int(decoder.InputOffset()) - 1}
		switch place := &chosen[len(chosen)-1]; {
		case *place == noneYet:
			*place = len(found)
			fallthrough
		case *place == inArray, c.form >= title && found[*place].form >= title:
			found = append(found, c)
		case c.form > found[*place].form:
			found[*place] = c
		}
	}
	return found
}

var (
	tagged = regexp.MustCompile(`(?is)<(?:text|metaphor)>(.*?)</(?:text|metaphor)>`)
	// numbered finds an item's number: in the first group if it opens a line, and else in the second.
	numbered = regexp.MustCompile(`(?m)(?:^ {0,2}(?:#+ )?\**\(?(\d{1,3})|[ 。]\**\(?(\d{1,3}))(?:[.):]\**\s|[．、）])`)
)

func (r *Reader) inTags(reply string) (found []candidate) {
	for _, at := range tagged.FindAllStringSubmatchIndex(reply, -1) {
		found = append(found, r.item(reply, at[2], at[3]))
	}
	return found
}

func (r *Reader) inNumbers(reply string) (found []candidate) {
	marks := append(r.itemMarks(reply), []int{len(reply)})
	for i, mark := range marks[:len(marks)-1] {
		c := r.item(reply, mark[1], marks[i+1][0])
		// Where the numbers start again, what holds no metaphor is a note on the list.
		if c.Status != sample.OK && i > 0 && numberAt(reply, mark) <= numberAt(reply, marks[i-1]) {
			break
		}
		found = append(found, c)
	}
	return found
}

// itemMarks finds the numbers that open items. Within a line, one must be the next in turn, and be followed by the concept.
func (r *Reader) itemMarks(reply string) (marks [][]int) {
	last := 0
	for _, mark := range numbered.FindAllStringSubmatchIndex(reply, -1) {
		opensLine, number := mark[2] >= 0, numberAt(reply, mark)
		rest := strings.TrimLeft(reply[mark[1]:min(len(reply), mark[1]+longestSentence/10)], openingQuotes+"*_ ")
		if opensLine || number == last+1 && r.startsWithSubject(rest) {
			marks, last = append(marks, mark), number
		}
	}
	return marks
}

func numberAt(reply string, mark []int) int {
	// Only one of the two groups has matched, and the other is at -1.
	number, _ := strconv.Atoi(reply[max(mark[2], mark[4]):max(mark[3], mark[5])])
	return number
}

// item reads a part of a reply that should hold one metaphor.
func (r *Reader) item(reply string, start, end int) candidate {
	c := r.choose(reply[start:end], start)
	if c.Status != sample.OK {
		c.Span = sample.Span{Start: start, End: end}
	}
	return c
}

// inLines takes the lines and table cells that open with the stem or, if none does, that hold a metaphor in other words.
func (r *Reader) inLines(reply string) []candidate {
	var stemmed, others []candidate
	for _, p := range r.passages(r.oneToALine(reply), 0) {
		for _, c := range r.candidates([]passage{p}) {
			if c.form >= title {
				stemmed = append(stemmed, c)
			} else if c.form >= bare || c.form == mentioned {
				others = append(others, c)
			}
		}
	}
	if len(stemmed) > 0 {
		return stemmed
	}
	return others
}

// oneToALine breaks the line at a table's cells, and where a semicolon or a slash comes before the stem. Offsets stay as they were.
func (r *Reader) oneToALine(reply string) string {
	lines := []byte(strings.ReplaceAll(reply, "|", "\n"))
	for _, at := range r.opening.FindAllStringIndex(reply, -1) {
		if before := strings.TrimRight(reply[:at[0]], " "); strings.HasSuffix(before, ";") || strings.HasSuffix(before, "/") {
			lines[len(before)-1] = '\n'
		}
	}
	return string(lines)
}
