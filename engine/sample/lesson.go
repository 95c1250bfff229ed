package sample

// A text that teaches none of its concept's listed lessons has one of these.
const (
	// OtherLesson is one that is not in the list. Two of them are not the same lesson.
	OtherLesson = "other"
	// NoLesson is for a text that names an image and says nothing by it. It is no value, and enters no count of lessons.
	NoLesson = "none"
)

// Labeller is no reading, but comes with an import as one does: it says who made the sample's imported readings.
const Labeller = "labeller"

// Lesson returns what has been read of the sample's lesson, even if that is doubtful or [NoLesson].
// A judge's reading has its restatement as Words, and no Value until it has chosen.
func (s *Sample) Lesson() (Reading, bool) {
	for _, reading := range s.Readings {
		if reading.Name == Lesson {
			return reading, true
		}
	}
	return Reading{}, false
}

// MatchesNothing reports whether the reading is like no other, not even one with the same Value.
func (r *Reading) MatchesNothing() bool { return r.Name == Lesson && r.Value == OtherLesson }
