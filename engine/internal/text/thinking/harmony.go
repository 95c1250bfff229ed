package thinking

import (
	"regexp"
	"strings"
)

// gpt-oss writes its reasoning and its answer in named channels. A server that drops the control
// tokens leaves only the channels' names: "analysis…assistantfinal…".
var (
	analysisChannel = regexp.MustCompile(`^(?:(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>|(?:assistant)?analysis)`)
	finalChannel    = regexp.MustCompile(`(?:<\|end\|>\s*)?(?:<\|start\|>assistant)?` +
		`<\|channel\|>final(?:\s*<\|constrain\|>\w+)?<\|message\|>|assistantfinal`)
	// runTogether is the channel's name with no space before the first sentence.
	runTogether = regexp.MustCompile(`^(?:assistant)?analysis\p{Lu}`)
)

// splitChannels parts a reply in gpt-oss's format, and reports whether it is one.
func splitChannels(reply string) (thinking, answer string, ok bool) {
	rest := strings.TrimSpace(reply)
	opens := strings.HasPrefix(rest, "a") && runTogether.MatchString(rest)
	if !opens && !strings.Contains(rest, "<|channel|>") && !strings.Contains(rest, "assistantfinal") {
		return "", reply, false
	}
	from := len(analysisChannel.FindString(rest))
	finals := finalChannel.FindAllStringIndex(rest[from:], -1)
	if len(finals) == 0 {
		return strings.TrimSpace(rest[from:]), "", from > 0
	}
	last := finals[len(finals)-1]
	return strings.TrimSpace(rest[from : from+last[0]]), strings.TrimSpace(rest[from+last[1]:]), true
}
