package audit

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"sync"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

type identity struct {
	once     sync.Once
	key      store.Key
	unworded bool
}

// Key names the group's replies in the store. Groups with the same model, prompt and settings
// share their replies, in one study or across several.
func (g *Group) Key() store.Key {
	g.identity.once.Do(func() {
		sum := sha256.Sum256(g.Description())
		g.identity.key = store.Key(sum[:len(g.identity.key)])
	})
	return g.identity.key
}

// Keep makes the group that of a stored series. Only the engine calls it, before others see the group.
func (g *Group) Keep(series store.Key, description []byte) {
	var sent struct {
		Model, Prompt, Source string
		Settings              provider.Settings
	}
	_ = json.Unmarshal(description, &sent) // a salvaged series may have none
	g.Key()
	g.identity.key, g.identity.unworded = series, g.Prompt == ""
	g.Model, g.Prompt, g.Settings, g.Source = cmp.Or(sent.Model, g.Facets.Get(sample.Model)), sent.Prompt, sent.Settings, sent.Source
}

// Unworded reports whether the group owes its prompt to [Group.Keep] alone.
func (g *Group) Unworded() bool { return g.identity.unworded }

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
			described.Cell = append(described.Cell, [2]string{facet.Name, facet.Value})
		}
	}
	description, err := json.Marshal(described)
	if err != nil {
		panic("audit: a study's checks let a setting through that is not a number: " + err.Error())
	}
	return description
}
