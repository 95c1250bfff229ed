// Package thinking parts a reply's answer from the thinking that some models write before it.
package thinking

import (
	"regexp"
	"strings"
)

var (
	opening = regexp.MustCompile(`(?i)<think(?:ing)?>|\[think\]`)
	closing = regexp.MustCompile(`(?i)</think(?:ing)?>|\[/think\]`)
)

// MayHaveTags is false for nearly every reply, and several times as quick as [strings.ContainsAny].
func MayHaveTags(reply string) bool {
	return strings.IndexByte(reply, '<') >= 0 || strings.IndexByte(reply, '[') >= 0
}

// Split parts a reply that opens with thinking. The first tag is missing when a chat template
// wrote it, and the second when the thinking used up the token limit.
func Split(reply string) (thinking, answer string) {
	if thinking, answer, ok := splitChannels(reply); ok {
		return thinking, answer
	}
	if !MayHaveTags(reply) {
		return "", reply
	}
	rest := strings.TrimSpace(reply)
	open, end := opening.FindStringIndex(rest), closing.FindStringIndex(rest)
	opened := open != nil && open[0] == 0
	switch {
	case opened && end == nil:
		return strings.TrimSpace(rest[open[1]:]), ""
	case opened:
		thinking = rest[open[1]:end[0]]
	case end != nil && (open == nil || open[0] > end[0]):
		thinking = rest[:end[0]]
	default:
		return "", reply
	}
	more, answer := Split(strings.TrimSpace(rest[end[1]:]))
	return strings.TrimSpace(thinking + "\n" + more), answer
}
