package report

import (
	"bufio"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/table"
)

func writeJSONTable(out *bufio.Writer, t *table.Table) {
	writeJSONRows(out, t, "")
	out.WriteByte('\n')
}

func writeJSONRows(out *bufio.Writer, t *table.Table, indent string) {
	keys := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		keys[i] = jsonText(column.Name) + ": "
	}
	out.WriteByte('[')
	for r, row := range t.Rows {
		if r > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n" + indent + "  {")
		for i, column := range t.Columns {
			if i > 0 {
				out.WriteString(", ")
			}
			out.WriteString(keys[i])
			if column.Kind == table.Text {
				out.WriteString(jsonText(row[i].Text))
			} else {
				out.WriteString(exact(column.Kind, row[i].Number, "null"))
			}
		}
		out.WriteByte('}')
	}
	if len(t.Rows) > 0 {
		out.WriteString("\n" + indent)
	}
	out.WriteByte(']')
}

// jsonText writes a value as a member of the report. Empty lists are never null.
func jsonText(value any) string {
	text, _ := json.Marshal(value, jsonStyle) // texts and finite numbers cannot fail
	return escapeUnseen(string(text))
}

var jsonStyle = json.JoinOptions(json.Deterministic(true), jsonv1.OmitEmptyWithLegacySemantics(true),
	jsontext.AllowInvalidUTF8(true), jsontext.WithIndentPrefix("  "), jsontext.WithIndent("  "),
	json.WithMarshalers(json.MarshalFunc(func(n table.Number) ([]byte, error) { return []byte(exact(table.Real, n, "null")), nil })))

// escapeUnseen spells out, in JSON, the characters that a terminal would obey and not show.
func escapeUnseen(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		if r != '\n' && unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// findingRow is a finding as programs get it.
type findingRow struct {
	Text      string              `json:"text" col:"text"`
	Supported bool                `json:"supported" col:"supported"`
	Measure   string              `json:"measure" col:"measure"`
	Effect    table.Number        `json:"effect" col:"effect"`
	Low       table.Number        `json:"low" col:"low"`
	High      table.Number        `json:"high" col:"high"`
	P         table.Number        `json:"p" col:"p,p"`
	N         int                 `json:"n" col:"n"`
	Example   string              `json:"example" col:"example"`
	Where     map[string][]string `json:"where"`
}

type jsonProvenance struct {
	Study       string              `json:"study"`
	Kind        string              `json:"kind"`
	Version     string              `json:"version"`
	First       time.Time           `json:"first_reply,omitzero"`
	Last        time.Time           `json:"last_reply,omitzero"`
	Models      []jsonModel         `json:"models"`
	Embedders   []string            `json:"embedders"`
	Seed        uint64              `json:"seed"`
	Prompts     []string            `json:"prompts"`
	PromptCount int                 `json:"prompt_count"`
	Methods     string              `json:"methods"`
	Imports     []string            `json:"imports,omitempty"`
	Notes       []string            `json:"notes"`
	TableNotes  map[string][]string `json:"table_notes"`
}

type jsonModel struct {
	Name         string            `json:"name"`
	Served       []string          `json:"served"`
	Settings     provider.Settings `json:"settings"`
	Planned      int               `json:"planned"`
	OK           int               `json:"ok"`
	Refused      int               `json:"refused"`
	Truncated    int               `json:"truncated"`
	Unread       int               `json:"unread"`
	Failed       int               `json:"failed"`
	Excluded     int               `json:"excluded"`
	InputTokens  int               `json:"input_tokens"`
	OutputTokens int               `json:"output_tokens"`
}

func writeJSONDocument(out *bufio.Writer, doc *Document) {
	out.WriteString("{\n  \"summary\": " + jsonText(summaryRows(doc)))
	out.WriteString(",\n  \"findings\": " + jsonText(findingRows(doc)))
	out.WriteString(",\n  \"results_paragraph\": " + jsonText(resultsParagraph(doc, doc.Findings)))
	for _, t := range doc.Tables {
		out.WriteString(",\n  " + jsonText(t.Name) + ": ")
		writeJSONRows(out, t, "  ")
	}
	out.WriteString(",\n  \"provenance\": " + jsonText(jsonProvenanceOf(doc)) + "\n}\n")
}

// summaryRow is a sentence of the summary as programs get it.
type summaryRow struct {
	Text      string `json:"text"      col:"text"`
	Supported bool   `json:"supported" col:"supported"`
}

func summaryRows(doc *Document) (rows []summaryRow) {
	for _, s := range doc.Summary {
		rows = append(rows, summaryRow{s.Text, s.Supported})
	}
	return rows
}

func findingRows(doc *Document) (rows []findingRow) {
	for _, f := range doc.Findings {
		where := map[string][]string{}
		for _, facet := range f.Where {
			where[facet.Name] = append(where[facet.Name], facet.Value)
		}
		rows = append(rows, findingRow{f.Text, f.Supported, f.Measure, f.Effect, f.Low, f.High, f.P, f.N, f.Example, where})
	}
	return rows
}

func jsonProvenanceOf(doc *Document) jsonProvenance {
	p := doc.Provenance
	out := jsonProvenance{
		Study: p.Study, Kind: p.Kind, Version: p.Version, First: p.First.UTC(), Last: p.Last.UTC(),
		Embedders: p.Embedders, Seed: p.Seed,
		Prompts: p.Prompts, PromptCount: p.PromptCount, Methods: p.Methods,
		Imports: p.Imports, Notes: p.Notes, TableNotes: map[string][]string{},
	}
	for _, m := range p.Models {
		t := m.Tally
		out.Models = append(out.Models, jsonModel{
			Name: m.Name, Served: m.Served, Settings: m.Settings, Planned: t.Planned, OK: t.OK,
			Refused: t.Refused, Truncated: t.Truncated, Unread: t.Unread, Failed: t.Failed, Excluded: t.Excluded,
			InputTokens: m.Usage.Input, OutputTokens: m.Usage.Output,
		})
	}
	for _, t := range doc.Tables {
		if len(t.Notes) > 0 {
			out.TableNotes[t.Name] = t.Notes
		}
	}
	return out
}
