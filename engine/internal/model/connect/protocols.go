package connect

import (
	"slices"

	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/internal/model/remote/anthropic"
	"github.com/troposcope/troposcope/engine/internal/model/remote/gemini"
	"github.com/troposcope/troposcope/engine/internal/model/remote/google"
	"github.com/troposcope/troposcope/engine/internal/model/remote/ollama"
	"github.com/troposcope/troposcope/engine/internal/model/remote/openai"
)

// Protocols lists the providers that are reached over the network. A new one is added here.
func Protocols() []*remote.Protocol {
	return []*remote.Protocol{
		&gemini.Protocol,
		&openai.Protocol,
		&anthropic.Protocol,
		&ollama.Protocol,
		&google.Protocol,
	}
}

func protocolNamed(name string) *remote.Protocol {
	if i := slices.Index(protocolNames(), name); i >= 0 {
		return Protocols()[i]
	}
	return nil
}

func protocolNames() (names []string) {
	for _, protocol := range Protocols() {
		names = append(names, protocol.Name)
	}
	return names
}

// starters are the models that a first run offers: each provider's cheap current one, and for Gemini the paper's.
var starters = map[string]string{
	"gemini":    "gemini-3-flash-preview",
	"openai":    "gpt-6-luna",
	"anthropic": "claude-haiku-5-5",
}

// Starter is the model to offer someone who has a provider's key, as PROVIDER:NAME, or "" if there is none.
func Starter(provider string) string {
	if name, ok := starters[provider]; ok {
		return provider + ":" + name
	}
	return ""
}
