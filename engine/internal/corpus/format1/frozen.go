package format1

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/store"
)

// spec has the keys of a stored study that shaped its prompts.
type spec struct {
	Kind, System, Template, Stem, Translator        string
	Models, Concepts, Cultures, Languages, Personas []string
	Tasks                                           []string
	Samples                                         int
	Seed                                            uint64
	Temperature                                     *float64
	TopP                                            *float64 `json:"top_p"`
	TopK                                            *int     `json:"top_k"`
	MaxTokens                                       int      `json:"max_tokens"`
	StartReply                                      *bool    `json:"start_reply"`
	EndReply                                        string   `json:"end_reply"`
	PerDimension                                    int      `json:"per_dimension"`
	Wordings                                        []wording
	Imported                                        []struct{ Source, Model, Concept, Culture string }
	Endpoints                                       map[string]struct{ Protocol string }
}

type wording struct {
	Name, Template, Stem string
	Names                map[string]string
}

// request is what a series' key is the hash of.
type request struct {
	Model    string      `json:"model"`
	Prompt   string      `json:"prompt,omitempty"`
	Settings settings    `json:"settings,omitzero"`
	Source   string      `json:"source,omitempty"`
	Cell     [][2]string `json:"cell,omitempty"`
}

type settings struct {
	System      string   `json:"system,omitempty"`
	Temperature *float64 `json:"temperature,omitempty"`
	TopP        *float64 `json:"top_p,omitempty"`
	TopK        *int     `json:"top_k,omitempty"`
	MaxTokens   int      `json:"max_tokens,omitempty"`
	Start       string   `json:"start,omitempty"`
	Until       string   `json:"until,omitempty"`
	Options     []string `json:"options,omitempty"`
	Seed        uint64   `json:"seed,omitempty"`
}

func (r request) key() store.Key {
	description, _ := json.Marshal(r) // its numbers were read from JSON
	sum := sha256.Sum256(description)
	return store.Key(sum[:len(store.Key{})])
}

func randomStream(seed uint64, kind, name string) *rand.Rand {
	hashed := binary.LittleEndian.AppendUint64(nil, seed)
	hashed = append(binary.AppendUvarint(hashed, uint64(len(kind))), kind...)
	hashed = append(binary.AppendUvarint(hashed, uint64(len(name))), name...)
	sum := sha256.Sum256(hashed)
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(sum[:8]), binary.LittleEndian.Uint64(sum[8:16])))
}

func tidy(text string) string { return strings.Join(strings.Fields(norm.NFC.String(text)), " ") }

// controls matches a terminal's escape sequences, and control characters other than spaces.
var controls = regexp.MustCompile(`(?:\x1b\[|\x{9b})[ -?]*[0-~]?` +
	`|\x1b[\]PX^_](?:[^\a\x1b\n]*\a)?` +
	`|\x1b[ -/]*[0-~]?` +
	`|[\x00-\x08\x0e-\x1f\x7f-\x{84}\x{86}-\x{9f}\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

func withoutControls(text string) string { return controls.ReplaceAllString(text, "") }
