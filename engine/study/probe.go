package study

// Probe holds the keys of the meaning, anchors and syntax studies.
type Probe struct {
	// Items is a file, a folder or a pattern. With none, the starter items are used.
	Items string `toml:"items,omitempty" json:"items,omitempty"`
	// Limit takes a seeded subset of that many items in each language.
	Limit int `toml:"limit,omitempty" json:"limit,omitempty"`
	// Tasks chooses among a meaning study's explain, choice and fine.
	Tasks []string `toml:"tasks,omitempty" json:"tasks,omitempty"`
	// Controls also asks a meaning study's choices without their metaphor, and a syntax study's words
	// without their sentence.
	Controls bool `toml:"controls,omitempty" json:"controls,omitempty"`
	// WordVectors is a GloVe or word2vec text file, for an anchors study.
	WordVectors string `toml:"word_vectors,omitempty" json:"word_vectors,omitempty"`
	// WordNet is the folder of WordNet's files, for a syntax study.
	WordNet string `toml:"wordnet,omitempty" json:"wordnet,omitempty"`
}
