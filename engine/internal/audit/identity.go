package audit

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// Key names the group's replies in the store. Groups with the same model, prompt and settings
// share their replies, in one study or across several.
func (g *Group) Key() store.Key {
	key, known := g.key.Load().(store.Key)
	if !known {
		sum := sha256.Sum256(g.Description())
		key = store.Key(sum[:len(key)])
		g.key.Store(key)
	}
	return key
}

// Answered returns a copy of the group that has a stored series, with the prompt and settings that were sent for it.
func (g *Group) Answered(series store.Key, description []byte) *Group {
	var sent struct {
		Model, Prompt, Source string
		Settings              provider.Settings
	}
	_ = json.Unmarshal(description, &sent) // a salvaged series may have none
	answered := *g
	answered.Planned = g
	answered.Model = cmp.Or(sent.Model, g.Facets.Get(sample.Model))
	answered.Prompt, answered.Settings, answered.Source = sent.Prompt, sent.Settings, sent.Source
	answered.key.Store(series)
	return &answered
}

// Description is what [Group.Key] is the hash of. Its form can never change: stores depend on it.
func (g *Group) Description() []byte {
	described := struct {
		Model    string            `json:"model"`
		Prompt   string            `json:"prompt,omitempty"`
		Settings provider.Settings `json:"settings,omitzero"`
		Source   string            `json:"source,omitempty"`
		Cell     [][2]string       `json:"cell,omitempty"`
	}{Model: g.Model, Prompt: g.Prompt, Settings: g.Settings}
	if g.Source != "" {
		described.Prompt, described.Settings, described.Source = "", provider.Settings{}, g.Source
		for _, facet := range g.Facets {
			if facet.Name == sample.People { // so the texts of a model called "people" keep their series
				facet.Name = sample.Model
			}
			described.Cell = append(described.Cell, [2]string{facet.Name, facet.Value})
		}
	}
	description, err := json.Marshal(described)
	if err != nil {
		panic("audit: a study's checks let a setting through that is not a number: " + err.Error())
	}
	return description
}
