// Package compare sets two parts of a study side by side.
package compare

import (
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// New is
func New(s *shown.Study, c ui.Compare) ui.Screen { return nil }
