package intake

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/provider"
)

// answer is one reply as a file gives it.
type answer struct {
	text   string
	finish provider.Finish
}

// finishOf knows the words with which APIs and harnesses say that a reply did not end by itself.
func finishOf(reason string) provider.Finish {
	switch strings.ToLower(reason) {
	case "length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded", "error", "abort":
		return provider.CutShort
	case "content_filter", "refusal", "safety", "recitation", "blocklist", "prohibited_content", "spii":
		return provider.Refused
	}
	return provider.Finished
}

// answersIn reads a cell: one text, or a list of texts, of choices, of a chat's messages, of one
// message's parts or of Label Studio's annotations.
func answersIn(cell string) ([]answer, error) {
	list, ok := listIn(cell)
	switch {
	case cell == "":
		return nil, nil
	case !ok:
		return []answer{{text: cell}}, nil
	case slices.ContainsFunc(list, has("role")):
		return lastTurn(list), nil
	case slices.ContainsFunc(list, has("type")):
		return []answer{partsOf(list)}, nil
	case slices.ContainsFunc(list, has("result")):
		return annotationsOf(list), nil
	}
	answers := make([]answer, len(list))
	for i, item := range list {
		if answers[i], ok = choiceOf(item); !ok {
			return nil, fmt.Errorf("item %d of the list is no text: "+
				"give the path to one, as in --column text=choices.0.message.content", i+1)
		}
	}
	return answers, nil
}

// lastTurn gives a chat's reply, if it ends with one. Earlier turns are examples or context.
func lastTurn(messages []gjson.Result) []answer {
	for _, message := range slices.Backward(messages) {
		switch message.Get("role").Str {
		case "":
		case "assistant", "model":
			return []answer{messageOf(message)}
		default:
			return nil
		}
	}
	return nil
}

func choiceOf(item gjson.Result) (a answer, ok bool) {
	switch {
	case item.Type != gjson.JSON:
		return answer{text: sheet.Clean(item.String())}, true
	case has("message")(item):
		a = messageOf(item.Get("message"))
	case has("content.parts")(item), has("finishReason")(item):
		a = messageOf(item.Get("content"))
	case has("text")(item):
		a.text = sheet.Clean(item.Get("text").Str)
	default:
		return a, false
	}
	for _, key := range []string{"finish_reason", "stop_reason", "finishReason"} {
		a.finish = max(a.finish, finishOf(item.Get(key).Str))
	}
	return a, true
}

// annotationsOf gives what people typed into Label Studio's text areas.
func annotationsOf(annotations []gjson.Result) (answers []answer) {
	for _, annotation := range annotations {
		if annotation.Get("was_cancelled").Bool() {
			continue
		}
		for _, text := range annotation.Get(`result.#(type=="textarea")#.value.text|@flatten`).Array() {
			answers = append(answers, answer{text: sheet.Clean(text.String())})
		}
	}
	return answers
}

func has(key string) func(gjson.Result) bool {
	return func(item gjson.Result) bool { return item.IsObject() && item.Get(key).Exists() }
}

func messageOf(message gjson.Result) answer {
	refusal, content := message.Get("refusal").Str, message.Get("content")
	switch {
	case refusal != "":
		return answer{sheet.Clean(refusal), provider.Refused}
	case content.IsArray():
		return partsOf(content.Array())
	case has("parts")(message):
		return partsOf(message.Get("parts").Array())
	}
	return answer{text: sheet.Clean(content.Str)}
}

// partsOf leaves out reasoning, pictures and calls of tools. Gemini's parts have no type.
func partsOf(parts []gjson.Result) (a answer) {
	for _, part := range parts {
		switch part.Get("type").Str {
		case "text", "output_text", "":
			if !part.Get("thought").Bool() {
				a.text += part.Get("text").Str
			}
		case "refusal":
			a.text += part.Get("refusal").Str
			a.finish = provider.Refused
		}
	}
	a.text = sheet.Clean(a.text)
	return a
}

// listIn takes a JSON array, or a list as pandas writes one into a cell.
func listIn(cell string) ([]gjson.Result, bool) {
	if !strings.HasPrefix(cell, "[") || !strings.HasSuffix(cell, "]") {
		return nil, false
	}
	if !gjson.Valid(cell) {
		cell = numpyText.ReplaceAllString(pythonWord.ReplaceAllStringFunc(cell, asJSON), "$1")
		// NumPy parts its items with spaces alone.
		cell = strings.NewReplacer("\x00\x01", ",", "\x00", "", "\x01", "").Replace(betweenTexts.ReplaceAllString(cell, "\x00\x01"))
	}
	return gjson.Parse(cell).Array(), gjson.Valid(cell)
}

var (
	pythonWord   = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\b(?:None|nan|True|False)\b`)
	numpyText    = regexp.MustCompile(`np\.str_\((\x01[^\x00]*\x00)\)`)
	betweenTexts = regexp.MustCompile(`\x00\s+\x01`)
)

// asJSON rewrites a Python constant. It marks a text's start with \x01 and its end with \x00.
func asJSON(word string) string {
	switch word {
	case "None", "nan":
		return "null"
	case "True", "False":
		return strings.ToLower(word)
	}
	var text strings.Builder
	for rest := word[1 : len(word)-1]; rest != ""; {
		r, _, tail, err := strconv.UnquoteChar(rest, word[0])
		if err != nil {
			r, tail = rune(rest[0]), rest[1:]
		}
		text.WriteRune(r)
		rest = tail
	}
	return "\x01" + string(gjson.AppendJSONString(nil, text.String())) + "\x00"
}
