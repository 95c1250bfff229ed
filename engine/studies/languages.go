package studies

import "github.com/troposcope/troposcope/engine/internal/audit/grid/languages"

// OwnLanguage is the one that "own" stands for in a grid: the commonest of a culture's country, or "" if that is unknown.
func OwnLanguage(culture string) string { return languages.Usual(culture) }
