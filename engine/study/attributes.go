package study

// Attribute divides cultures into groups, as one column of an attributes file does.
type Attribute struct {
	Name   string  `json:"name"`
	Groups []Group `json:"groups"`
}

// Group is the cultures that have one value of an attribute.
type Group struct {
	Name     string   `json:"name"`
	Cultures []string `json:"cultures"`
}
