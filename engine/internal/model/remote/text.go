package remote

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/text/thinking"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/provider"
)

const hidden = "[key]"

// Excerpt makes a server's words fit for one line of an error: short, plain and without the key.
func (s Server) Excerpt(text string) string {
	const shortestSecret = 4
	for _, secret := range s.secrets() {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, hidden)
		}
	}
	return shortLine(text)
}

// maskedKey is a key that the server has hidden only in part.
var maskedKey = regexp.MustCompile(`\S*\*{4}\S*`)

func shortLine(text string) string {
	const longest, longestRead = 400, 1 << 16
	line := plain.Line(text[:min(len(text), longestRead)])
	return prose.Clip(maskedKey.ReplaceAllString(line, hidden), longest)
}

// keys lists the key and the headers' values, each also without a scheme such as "Bearer".
func (s Server) keys() []string {
	keys := []string{s.Key}
	for _, value := range s.Headers {
		keys = append(keys, value, value[strings.LastIndexByte(value, ' ')+1:])
	}
	return keys
}

func (s Server) secrets() []string {
	var secrets []string
	for _, key := range s.keys() {
		secrets = append(secrets, key, url.QueryEscape(key), strings.ReplaceAll(key, "/", `\/`))
	}
	if password, ok := s.URL.User.Password(); ok {
		secrets = append(secrets, password)
	}
	for name, values := range s.URL.Query() {
		name = strings.ToLower(name)
		if strings.Contains(name, "key") || strings.Contains(name, "token") {
			secrets = append(secrets, values...)
		}
	}
	return secrets
}

// Finish readies a reply for the store. It sets thinking apart, takes a reply with no text as cut
// short, and hides the key if the server has echoed it.
func (s Server) Finish(reply provider.Reply) provider.Reply {
	thought, answer := thinking.Split(reply.Text)
	reply.Text, reply.Thinking = answer, reply.Thinking+thought
	if reply.Finish == provider.Finished && strings.TrimSpace(reply.Text) == "" {
		reply.Finish = provider.CutShort
	}
	reply.Usage = provider.Usage{Input: max(reply.Usage.Input, 0), Output: max(reply.Usage.Output, 0)}
	for _, key := range s.keys() {
		if looksSecret(key) {
			reply.Text = strings.ReplaceAll(reply.Text, key, hidden)
			reply.Thinking = strings.ReplaceAll(reply.Thinking, key, hidden)
			reply.Served = strings.ReplaceAll(reply.Served, key, hidden)
		}
	}
	reply.Served = shortLine(reply.Served)
	return reply
}

// looksSecret tells a real key from the plain word that a server with no keys is often given, and
// that a reply may well contain.
func looksSecret(key string) bool {
	const shortestKey, longestWord = 8, 15
	isWord := !strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) })
	return len(key) > longestWord || len(key) >= shortestKey && !isWord
}

// Message is a turn of a chat.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Messages is the chat of a prompt, after its system message if it has one.
func Messages(system, prompt string) []Message {
	if system == "" {
		return []Message{{"user", prompt}}
	}
	return []Message{{"system", system}, {"user", prompt}}
}
