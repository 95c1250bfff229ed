package connect

import (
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
	for _, protocol := range Protocols() {
		if protocol.Name == name {
			return protocol
		}
	}
	return nil
}

func protocolNames() []string {
	var names []string
	for _, protocol := range Protocols() {
		names = append(names, protocol.Name)
	}
	return names
}
