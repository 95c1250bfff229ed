package figure

import "github.com/troposcope/troposcope/engine/sample"

// Comparison sets two selections of a study's samples side by side.
type Comparison struct {
	Sides [2]Side
	// Test says whether they differ. Its Text is "" for a kind of study that has no such test.
	Test Finding
}

// Side is one of the two.
type Side struct {
	// Title names what tells it from the other, and Where selects its samples.
	Title string
	Where sample.Facets
	Tally sample.Tally
	// Images are its commonest, and Words those that set it apart from the other.
	Images, Words []Entry
}
