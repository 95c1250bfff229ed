// Package grammar says which bytes may come next in a reply that has a fixed form.
// It allows one layout: {"text": "…", "list": ["…", "…"], "choice": "…"}.
package grammar

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/troposcope/troposcope/engine/provider"
)

// State is a place in a form. It does not change once the form is built.
type State struct {
	edges []edge
	// free marks the inside of a text, where any printable byte may come.
	free bool
	// escaped marks the place after a backslash.
	escaped bool
}

type edge struct {
	char byte
	to   *State
}

// New returns the start of a form, which has at least one field.
func New(form provider.Form) (*State, error) {
	start := new(State)
	at, before := start, "{"
	for _, field := range form {
		value, after := new(State), new(State)
		at.link(before+quote(field.Name)+": ", value)
		if err := value.linkValue(field, after); err != nil {
			return nil, err
		}
		at, before = after, ", "
	}
	at.link("}", new(State))
	return start, nil
}

func (s *State) linkValue(field provider.Field, after *State) error {
	switch field.Kind {
	case provider.TextField:
		s.link(`"`, newText(after))
	case provider.ListField:
		s.linkList(field.Most, after)
	case provider.ChoiceField:
		if len(field.Options) == 0 {
			return fmt.Errorf("the form's field %q has no options", field.Name)
		}
		for _, option := range field.Options {
			s.link(quote(option), after)
		}
	default:
		return fmt.Errorf("the form's field %q is of the unknown kind %q", field.Name, field.Kind)
	}
	return nil
}

// linkList allows so many texts at most, or any number if most is 0.
func (s *State) linkList(most int, after *State) {
	s.link(`[]`, after)
	before, opening := s, `["`
	for range max(1, most) {
		afterItem := new(State)
		item := newText(afterItem)
		before.link(opening, item)
		afterItem.link(`]`, after)
		if most == 0 {
			afterItem.link(`, "`, item)
		}
		before, opening = afterItem, `, "`
	}
}

// newText returns the inside of a text, whose closing quote leads to after.
func newText(after *State) *State {
	text, escape := &State{free: true}, &State{escaped: true}
	text.link(`"`, after)
	text.link(`\`, escape)
	escape.link(`"`, text)
	escape.link(`\`, text)
	return text
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string cannot fail
	return strings.TrimSuffix(quoted.String(), "\n")
}

// link makes text lead from s to end, by the edges that are there already as far as they go.
func (s *State) link(text string, end *State) {
	for i := range len(text) {
		next := s.edgeTo(text[i])
		if next == nil {
			next = end
			if i < len(text)-1 {
				next = new(State)
			}
			s.edges = append(s.edges, edge{text[i], next})
		}
		s = next
	}
}

func (s *State) edgeTo(char byte) *State {
	for _, e := range s.edges {
		if e.char == char {
			return e.to
		}
	}
	return nil
}

// Take returns how many bytes of a token's text may come next, and the place after them. It returns 0
// for a token that cannot be used.
//
// A token that closes a text and goes on in another layout, as a quote and a line break do, is taken as
// far as it fits. Refusing it would make the model write on when it meant to stop.
func (s *State) Take(text string) (int, *State) {
	at, closed := s, false
	for i := range len(text) {
		next := at.edgeTo(text[i])
		if next == nil && at.free && text[i] >= ' ' {
			continue
		}
		if next == nil {
			if !at.free && !at.escaped && (closed || strings.TrimSpace(text[i:]) == "") {
				return i, at
			}
			return 0, s
		}
		closed = closed || at.free && !next.escaped
		at = next
	}
	// A lone backslash may be meant for an escape that is not allowed.
	if at.escaped {
		return 0, s
	}
	return len(text), at
}

// Forced returns the text that must come next, and whether the form then ends.
func (s *State) Forced() (text string, ends bool) {
	var forced []byte
	for !s.free && len(s.edges) == 1 {
		forced = append(forced, s.edges[0].char)
		s = s.edges[0].to
	}
	return string(forced), len(s.edges) == 0
}
