package probe

import (
	"path/filepath"
	"strconv"
	"strings"
)

// IDs names items, each differently.
type IDs struct {
	taken map[string]bool
	first string
}

// Next returns the row's own id, or else its number. A second file's rows carry that file's name.
func (ids *IDs) Next(row Row) string {
	if ids.taken == nil {
		ids.taken, ids.first = map[string]bool{}, row.File
	}
	id := row.Text("id")
	if id == "" {
		id = strconv.Itoa(row.Ordinal)
	}
	if row.File != ids.first {
		id = strings.TrimSuffix(row.File, filepath.Ext(row.File)) + "-" + id
	}
	for ids.taken[id] {
		id += "." + strconv.Itoa(row.Ordinal)
	}
	ids.taken[id] = true
	return id
}
