// Package archive writes a study's records as plain files that any tool reads, and reads them back
// exactly. Folders written by a release must stay readable, so fields are only ever added.
package archive

import (
	"encoding/json"

	"github.com/troposcope/troposcope/store"
)

const format = 2

// The files, relative to the exported folder.
const (
	manifestFile  = "records/study.json"
	planFile      = "records/plan.jsonl"
	promptsFile   = "records/prompts.jsonl"
	repliesFile   = "records/replies.jsonl"
	failuresFile  = "records/failures.jsonl"
	sentinelsFile = "records/sentinels.jsonl"
	marksFile     = "records/marks.jsonl"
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

// line is a record of one of the JSON Lines files.
type line interface {
	prompt | sentinel | store.Plan | store.Reply | store.Failure | store.Mark
}

// sentinel is an embedder's vector for [store.SentinelText].
type sentinel struct {
	Embedder string    `json:"embedder"`
	Vector   []float32 `json:"vector"`
}

type prompt struct {
	Series  store.Key       `json:"series"`
	Request json.RawMessage `json:"request"`
}
