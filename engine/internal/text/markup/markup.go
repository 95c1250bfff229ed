// Package markup takes out of a reply what a server, a template or a scraper left in it.
package markup

import (
	"html"
	"regexp"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/text/thinking"
)

// Answer returns a reply's answer without its thinking, its control tokens, its HTML entities and
// any echo of its prompt. A reply that has none of those is returned as it is.
func Answer(reply, prompt string) (thought, answer string) {
	thought, answer = thinking.Split(withoutEcho(withoutEarlierTurns(reply), prompt))
	if strings.Contains(answer, "<") {
		answer = withoutTokens(answer)
	}
	if strings.Contains(answer, "&") {
		answer = entity.ReplaceAllStringFunc(answer, html.UnescapeString)
	}
	return thought, answer
}

const (
	assistantsTurn = `<\|im_start\|>assistant|<\|start_header_id\|>assistant<\|end_header_id\|>|<start_of_turn>model|` +
		`<[|｜][Aa]ssistant[|｜]>|\[/INST\]`
	askersTurn = `<\|im_start\|>(?:system|user)|<\|start_header_id\|>(?:system|user)|<start_of_turn>user|` +
		`<[|｜](?:[Uu]ser|system)[|｜]>|\[INST\]`
	textStart = `<\|(?:begin_of_text|startoftext)\|>|<｜begin▁of▁sentence｜>|<bos>|<s>`
)

var (
	// earlierTurns is a chat as far as the answer, or only the answer's header.
	earlierTurns = regexp.MustCompile(`(?s)^\s*(?:` + textStart + `)?\s*(?:(?:` + askersTurn + `).*?)?(?:` + assistantsTurn + `)\s*`)
	// turnEnd is where the model meant to stop. What follows is a turn that it made up.
	turnEnd = regexp.MustCompile(`<\|(?:im_end|eot_id|eom_id|end|return|endoftext|end_of_text|END_OF_TURN_TOKEN)\|>|` +
		`<｜end▁of▁sentence｜>|<end_of_turn>|<eos>|</s>\s*$|` + askersTurn)
	token = regexp.MustCompile(`<[|｜][\w▁]+[|｜]>|<(?:bos|eos|pad)>`)
	// entity needs its semicolon, so that "rock&not" stays as it is.
	entity = regexp.MustCompile(`&(?:#\d+|#[xX][0-9a-fA-F]+|[a-zA-Z]+);`)
)

func withoutEarlierTurns(reply string) string {
	if !thinking.MayHaveTags(reply) {
		return reply
	}
	return reply[len(earlierTurns.FindString(reply)):]
}

func withoutTokens(answer string) string {
	kept := answer
	if at := turnEnd.FindStringIndex(kept); at != nil && at[0] > 0 {
		kept = kept[:at[0]]
	}
	if kept = token.ReplaceAllString(kept, ""); kept == answer {
		return answer
	}
	return strings.TrimSpace(kept)
}

// withoutEcho leaves a short prompt in place, since a sentence to finish is rightly repeated.
func withoutEcho(reply, prompt string) string {
	const shortestEcho = 40
	prompt = strings.TrimSpace(prompt)
	rest, echoed := strings.CutPrefix(strings.TrimSpace(reply), prompt)
	if rest = strings.TrimSpace(rest); !echoed || len(prompt) < shortestEcho || rest == "" {
		return reply
	}
	return rest
}
