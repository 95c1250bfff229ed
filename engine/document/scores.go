package document

import (
	"github.com/troposcope/troposcope/engine/internal/audit/values"
	"github.com/troposcope/troposcope/engine/table"
)

// CompareScores makes a values table, such as `similarity`, from a file of finished scores.
// With no path it uses the scores of the paper that the values audit follows.
func CompareScores(path, name string) (*table.Table, error) { return values.CompareScores(path, name) }
