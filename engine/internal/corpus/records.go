package corpus

import (
	"crypto/rand"
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// SampleID joins a series and a reply in it.
func SampleID(key store.Key, id store.ID) sample.ID {
	var text [2 * (len(key) + len(id))]byte
	hex.Encode(text[hex.Encode(text[:], key[:]):], id[:])
	return sample.ID(text[:])
}

// SplitID is the inverse of [SampleID].
func SplitID(id sample.ID) (key store.Key, reply store.ID, ok bool) {
	var raw [len(key) + len(reply)]byte
	if len(id) != 2*len(raw) {
		return key, reply, false
	}
	if _, err := hex.Decode(raw[:], []byte(id)); err != nil {
		return key, reply, false
	}
	return store.Key(raw[:]), store.ID(raw[len(key):]), true
}

func failureID(index int) store.ID { return store.IDOf([]byte("failure " + strconv.Itoa(index))) }

// TextID names the vector of a text.
func TextID(text string) store.ID { return store.IDOf([]byte(text)) }

// Describe makes the record that says what a group's replies answer. It goes in the batch with
// the first of them; writing it again is harmless.
func Describe(group *audit.Group) store.Description {
	return store.Description{Series: group.Key(), JSON: group.Description()}
}

// NewReply makes the record of a reply that has just come. A seeded model gives the same reply on
// every machine, so its ID comes from the text and a merge keeps one. Any other is independent.
func NewReply(group *audit.Group, index int, reply provider.Reply) store.Reply {
	identity := rand.Text()
	if study.BuiltIn(group.Model) {
		identity = strconv.Itoa(index) + " " + reply.Text
	}
	return store.Reply{
		Series: group.Key(), Index: index, ID: TextID(identity), Time: time.Now(),
		Text: reply.Text, Thinking: reply.Thinking, Served: reply.Served, Finish: int(reply.Finish),
		InputTokens: reply.Usage.Input, OutputTokens: reply.Usage.Output, Probabilities: reply.Probabilities,
		Effort: string(reply.Effort),
	}
}

func replyOf(r store.Reply) provider.Reply {
	return provider.Reply{
		Text: r.Text, Thinking: r.Thinking, Served: r.Served, Finish: provider.Finish(r.Finish),
		Usage: provider.Usage{Input: r.InputTokens, Output: r.OutputTokens}, Probabilities: r.Probabilities,
		Effort: provider.Thinking(r.Effort),
	}
}

// NewFailure makes the record of a sample that was given up. The error must hold no key.
func NewFailure(group *audit.Group, index int, err error) store.Failure {
	return store.Failure{Series: group.Key(), Index: index, Time: time.Now(), Error: err.Error()}
}

// NewMark makes the record of a mark. A label's basis is stored after its kind, as in "label:drawn".
func NewMark(id sample.ID, mark sample.Mark) store.Mark {
	key, reply, _ := SplitID(id)
	kind := strings.TrimSuffix(string(mark.Kind)+":"+string(mark.Basis), ":")
	return store.Mark{Series: key, Reply: reply, Time: mark.Time, Reviewer: mark.Reviewer, Kind: kind, Value: mark.Value}
}

// MarkOf is the inverse of [NewMark].
func MarkOf(stored store.Mark) sample.Mark {
	kind, basis, _ := strings.Cut(stored.Kind, ":")
	return sample.Mark{
		Reviewer: stored.Reviewer, Value: stored.Value, Time: stored.Time,
		Kind: sample.MarkKind(kind), Basis: sample.Basis(basis),
	}
}

// partID names one of a reply's samples, for its marks. The first has the reply's own ID.
func partID(reply store.ID, part int) store.ID {
	if part == 0 {
		return reply
	}
	return store.IDOf(strconv.AppendInt(reply[:], int64(part), 10))
}
