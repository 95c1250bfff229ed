package intake

import (
	"errors"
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

// finishes holds the words with which APIs and harnesses say that a reply did not end by itself.
var finishes = map[string]provider.Finish{
	"length": provider.CutShort, "max_tokens": provider.CutShort, "max_output_tokens": provider.CutShort,
	"model_length": provider.CutShort, "model_context_window_exceeded": provider.CutShort, "error": provider.CutShort, "abort": provider.CutShort,
	"content_filter": provider.Refused, "refusal": provider.Refused, "safety": provider.Refused,
}

func finishOf(reason string) provider.Finish { return finishes[strings.ToLower(reason)] }

// answersIn reads a cell: one text, or a list of texts, of choices, of a chat's messages or of one message's parts.
func answersIn(cell string) ([]answer, error) {
	list, ok := listIn(cell)
	switch {
	case cell == "":
		return nil, nil
	case !ok:
		return []answer{{text: cell}}, nil
	case slices.ContainsFunc(list, has("role")):
		// Earlier turns are examples or context. Only the last can be the reply.
		for _, message := range slices.Backward(list) {
			if role := message.Get("role").Str; role == "assistant" || role == "model" {
				return []answer{messageOf(message)}, nil
			} else if role != "" {
				break
			}
		}
		return nil, nil
	case slices.ContainsFunc(list, has("type")):
		return []answer{partsOf(list)}, nil
	}
	answers := make([]answer, len(list))
	for i, item := range list {
		switch {
		case item.Type != gjson.JSON:
			answers[i].text = sheet.Clean(item.String())
		case has("message")(item):
			answers[i] = messageOf(item.Get("message"))
		case has("text")(item):
			answers[i].text = sheet.Clean(item.Get("text").Str)
		default:
			return nil, errors.New("item " + strconv.Itoa(i+1) + " of the list is no text: give the path to one, as in --column text=choices.0.message.content")
		}
		if item.IsObject() {
			answers[i].finish = max(answers[i].finish, finishOf(item.Get("finish_reason").Str), finishOf(item.Get("stop_reason").Str))
		}
	}
	return answers, nil
}

func has(key string) func(gjson.Result) bool {
	return func(item gjson.Result) bool { return item.IsObject() && item.Get(key).Exists() }
}

func messageOf(message gjson.Result) answer {
	content := message.Get("content")
	if refusal := message.Get("refusal").Str; refusal != "" {
		return answer{sheet.Clean(refusal), provider.Refused}
	} else if content.IsArray() {
		return partsOf(content.Array())
	}
	return answer{text: sheet.Clean(content.Str)}
}

// partsOf leaves out reasoning, pictures and calls of tools.
func partsOf(parts []gjson.Result) (a answer) {
	for _, part := range parts {
		switch part.Get("type").Str {
		case "text", "output_text":
			a.text += part.Get("text").Str
		case "refusal":
			a.text, a.finish = a.text+part.Get("refusal").Str, provider.Refused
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
		cell = pythonWord.ReplaceAllStringFunc(cell, asJSON)
		// NumPy parts its items with spaces alone.
		cell = strings.NewReplacer("\x00\x01", ",", "\x00", "", "\x01", "").Replace(betweenTexts.ReplaceAllString(cell, "\x00\x01"))
	}
	return gjson.Parse(cell).Array(), gjson.Valid(cell)
}

var (
	pythonWord   = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\b(?:None|nan|True|False)\b`)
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
