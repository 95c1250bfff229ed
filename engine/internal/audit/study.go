package audit

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
)

// Settings returns what to send to a model. A built-in model starts from the audit's advice for
// small models, and the study's own keys override that.
func Settings(s *study.Study, model string, advice provider.Settings) provider.Settings {
	var settings provider.Settings
	if study.BuiltIn(model) {
		settings = advice
		settings.Seed = s.Seed
		if thinking := provider.Thinking(s.Thinking); thinking != provider.ThinkingOff && study.MayThink(model) {
			settings.Thinking = thinking
		}
	} else {
		settings.Thinking, settings.Body = provider.Thinking(s.Thinking), s.Body(model)
	}
	settings.Round = s.Round
	if s.System != "" {
		settings.System = s.System
	}
	if s.Temperature != nil {
		settings.Temperature = s.Temperature
	}
	if s.TopP != nil {
		settings.TopP = s.TopP
	}
	if s.TopK != nil {
		settings.TopK = s.TopK
	}
	if s.MaxTokens != 0 {
		settings.MaxTokens = s.MaxTokens
	}
	return settings
}

// Path returns the path at which to open a file that a study in dir names. "" stays "".
func Path(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}
