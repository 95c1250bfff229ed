package culture

// Known reports whether a spelling is that of a country, or of no culture.
func Known(spelling string) bool {
	_, ok := names()[Key(spelling)]
	return ok
}
