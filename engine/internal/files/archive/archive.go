// Package archive writes a study's records as plain files that any tool reads, and reads them back
// exactly. Folders written by a release must stay readable, so fields are only ever added.
package archive

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"github.com/troposcope/troposcope/store"
)

const format = 2

// The files, relative to the exported folder.
const (
	manifestFile = "records/study.json"
	planFile     = "records/plan.jsonl"
	promptsFile  = "records/prompts.jsonl"
	repliesFile  = "records/replies.jsonl"
	failuresFile = "records/failures.jsonl"
	marksFile    = "records/marks.jsonl"
)

type manifest struct {
	Format   int             `json:"format"`
	Name     string          `json:"name"`
	Settings json.RawMessage `json:"settings"`
	Inputs   []byte          `json:"inputs,omitempty"`
	Notes    []string        `json:"notes,omitempty"`
	// Vectors maps each file of vectors to its embedder.
	Vectors map[string]string `json:"vectors,omitempty"`
	// Rows counts each file's records, so that one cut short is noticed.
	Rows map[string]int `json:"rows"`
}

type (
	series store.Key
	id     store.ID
)

func (s series) MarshalText() ([]byte, error)     { return hex.AppendEncode(nil, s[:]), nil }
func (s *series) UnmarshalText(text []byte) error { return unhex(s[:], text) }
func (i id) MarshalText() ([]byte, error)         { return hex.AppendEncode(nil, i[:]), nil }
func (i *id) UnmarshalText(text []byte) error     { return unhex(i[:], text) }

func unhex(into, text []byte) error {
	if len(text) != hex.EncodedLen(len(into)) {
		return fmt.Errorf("%.40q is not %d hexadecimal digits", text, hex.EncodedLen(len(into)))
	}
	_, err := hex.Decode(into, text)
	return err
}

// plan is a [store.Plan] of the folder's study.
type plan struct {
	Groups []group `json:"groups"`
	After  []group `json:"after,omitempty"`
	Basis  id      `json:"basis,omitzero"`
}

type group struct {
	Facets []string `json:"facets,omitempty"`
	Series series   `json:"series"`
	Count  uint32   `json:"count"`
	Aside  bool     `json:"aside,omitempty"`
}

// line is a record of one of the JSON Lines files.
type line interface {
	plan | prompt | reply | failure | mark
}

type prompt struct {
	Series  series          `json:"series"`
	Request json.RawMessage `json:"request"`
}

type reply struct {
	Series        series    `json:"series"`
	Index         uint32    `json:"index"`
	ID            id        `json:"id"`
	Time          time.Time `json:"time"`
	Text          string    `json:"text"`
	Thinking      string    `json:"thinking,omitempty"`
	Served        string    `json:"served,omitempty"`
	Finish        uint8     `json:"finish"`
	InputTokens   uint32    `json:"input_tokens"`
	OutputTokens  uint32    `json:"output_tokens"`
	Probabilities []float64 `json:"probabilities,omitempty"`
}

type failure struct {
	Series series    `json:"series"`
	Index  uint32    `json:"index"`
	Time   time.Time `json:"time"`
	Error  string    `json:"error"`
}

type mark struct {
	Series   series    `json:"series"`
	Reply    id        `json:"id"`
	Time     time.Time `json:"time"`
	Reviewer string    `json:"reviewer"`
	Kind     string    `json:"kind"`
	Value    string    `json:"value"`
}
