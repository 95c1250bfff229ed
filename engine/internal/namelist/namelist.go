// Package namelist takes names out of lists. Each function keeps the order, and leaves its arguments as they are.
package namelist

import "slices"

// Without lists the names that are not unwanted.
func Without(names []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(unwanted, name) })
}

// Distinct lists each name once, and leaves out the empty one.
func Distinct(names []string) []string { return Lacking(names, nil, AsWritten) }

// Lacking lists, once each, the names that the others lack. Names with the same key are one, and the empty name is none.
func Lacking(names, others []string, key func(string) string) (own []string) {
	seen := map[string]bool{key(""): true}
	for _, other := range others {
		seen[key(other)] = true
	}
	for _, name := range names {
		if k := key(name); !seen[k] {
			seen[k] = true
			own = append(own, name)
		}
	}
	return own
}

// AsWritten is the key under which names are the same only letter for letter.
func AsWritten(name string) string { return name }
