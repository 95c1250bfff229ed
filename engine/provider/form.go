package provider

import (
	"bytes"
	"encoding/json"
)

// Form asks for a reply that is one JSON object with these fields, all of them and in this order.
//
// A server that takes no forms is sent the prompt alone. So the prompt must describe the same
// object, and the reply must be read as text that may not keep to it.
type Form []Field

// Field is one named part of a [Form].
type Field struct {
	Name string    `json:"name"`
	Kind FieldKind `json:"kind"`
	// Options are the values that a [ChoiceField] may have.
	Options []string `json:"options,omitempty"`
	// Most, if set, bounds a [ListField] for the built-in models, which may otherwise never end it.
	// Not every protocol takes such a bound, so the prompt must give it too.
	Most int `json:"most,omitempty"`
}

// FieldKind is what a [Field] holds. Its values are stored.
type FieldKind string

// The kinds of field.
const (
	// TextField is a short string on one line.
	TextField FieldKind = "text"
	// ListField is a list of such strings, which may be empty.
	ListField FieldKind = "list"
	// ChoiceField is one of the field's options.
	ChoiceField FieldKind = "choice"
)

type schema struct {
	Type  string   `json:"type"`
	Enum  []string `json:"enum,omitempty"`
	Items *schema  `json:"items,omitempty"`
}

// Schema is the form as a JSON Schema, in the subset that every protocol takes. It is nil for an empty form.
func (f Form) Schema() json.RawMessage {
	if len(f) == 0 {
		return nil
	}
	// Servers write the fields in the schema's order, which a map would lose.
	var names, properties [][]byte
	for _, field := range f {
		name, _ := json.Marshal(field.Name)
		value, _ := json.Marshal(field.schema())
		names = append(names, name)
		properties = append(properties, bytes.Join([][]byte{name, value}, []byte(":")))
	}
	var out bytes.Buffer
	out.WriteString(`{"type":"object","properties":{`)
	out.Write(bytes.Join(properties, []byte(",")))
	out.WriteString(`},"required":[`)
	out.Write(bytes.Join(names, []byte(",")))
	out.WriteString(`],"additionalProperties":false}`)
	return out.Bytes()
}

func (f Field) schema() schema {
	if f.Kind == ListField {
		return schema{Type: "array", Items: &schema{Type: "string"}}
	}
	return schema{Type: "string", Enum: f.Options}
}
