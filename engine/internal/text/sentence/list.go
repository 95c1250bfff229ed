package sentence

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/sample"
)

// List reads a reply that was asked for several metaphors: in JSON, tags, a table, a list or one to a line,
// with or without their probabilities. A numbered item that holds none is returned as unread.
// A reply that is no list gives the one reading of [Reader.Read].
func (r *Reader) List(reply string) (readings []audit.Reading) {
	reply = reply[:min(len(reply), 8*searched)]
	for _, split := range []func(string) []candidate{r.inJSON, r.inTags, r.inNumbers, r.inLines} {
		found := split(reply)
		if !slices.ContainsFunc(found, func(c candidate) bool { return c.form >= bare }) {
			continue
		}
		for _, c := range found {
			readings = append(readings, c.Reading)
		}
		return readings
	}
	return []audit.Reading{r.Read(reply)}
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
	tagged   = regexp.MustCompile(`(?is)<(?:text|metaphor)>(.*?)</(?:text|metaphor)>`)
	numbered = regexp.MustCompile(`(?m)^ {0,2}(?:#+ )?\**\d{1,3}(?:[.):]\**\s|[．、）])`)
)

func (r *Reader) inTags(reply string) (found []candidate) {
	for _, at := range tagged.FindAllStringSubmatchIndex(reply, -1) {
		found = append(found, r.item(reply, at[2], at[3]))
	}
	return found
}

func (r *Reader) inNumbers(reply string) (found []candidate) {
	marks := append(numbered.FindAllStringIndex(reply, -1), []int{len(reply)})
	for i, mark := range marks[:len(marks)-1] {
		found = append(found, r.item(reply, mark[1], marks[i+1][0]))
	}
	return found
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
	for _, p := range r.passages(strings.ReplaceAll(reply, "|", "\n"), 0) {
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
