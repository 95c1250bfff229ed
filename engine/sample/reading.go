package sample

import (
	"iter"
	"slices"
	"strings"
)

// Reading is one named, categorical thing that was read from a sample, such as its image.
type Reading struct {
	// Name says what was read, such as [Image], and Value what was found, such as "cherry blossom".
	Name, Value string
	// Class is the value's broad kind, such as an image's domain. It is "" if unknown.
	Class string
	// Words are the sample's own words for the value, where they differ from it, such as "jangada" for "raft".
	Words string
	// Span is its place in the sample's Text, if it is written there.
	Span   Span
	Source Source
	// Doubtful marks the reading of a judge that failed its check. It is shown, and never counted.
	Doubtful bool
}

// String is the value with the sample's own words for it, as in "raft (jangada)".
func (r Reading) String() string {
	if r.Words == "" || strings.EqualFold(r.Words, r.Value) {
		return r.Value
	}
	return r.Value + " (" + r.Words + ")"
}

// The names of readings. A Domain is an image's Class, Labels are reviewers' marks, and an
// Outcome is a sample's status or "excluded": those three are not kept in [Sample.Readings].
const (
	Image   = "image"
	Domain  = "domain"
	Lesson  = "lesson"
	Labels  = "label"
	Outcome = "outcome"
)

// Source says who made a reading.
type Source string

// The sources, of which each overrules those after it.
const (
	ByReviewer Source = "reviewer"
	ByImport   Source = "import"
	ByJudge    Source = "judge"
	ByRules    Source = "rules"
)

// Rank is lower for a source that overrules another.
func (s Source) Rank() int { return slices.Index([]Source{ByReviewer, ByImport, ByJudge, ByRules}, s) }

// Values yields the sample's readings of one name that can be counted.
func (s *Sample) Values(name string) iter.Seq[Reading] {
	return func(yield func(Reading) bool) {
		switch name {
		case Outcome:
			yield(Reading{Name: name, Value: s.outcome()})
		case Labels:
			for _, mark := range s.Marks {
				if mark.Kind == Label && !yield(Reading{Name: name, Value: mark.Value, Source: ByReviewer}) {
					return
				}
			}
		default:
			for _, reading := range s.Readings {
				if name == Domain && reading.Name == Image {
					reading.Name, reading.Value = Domain, reading.Class
				}
				if reading.Name == name && reading.counts() && !yield(reading) {
					return
				}
			}
		}
	}
}

func (r *Reading) counts() bool {
	return r.Value != "" && !r.Doubtful && (r.Name != Lesson || r.Value != NoLesson)
}

func (s *Sample) outcome() string {
	if s.Status == OK && s.Excluded {
		return excluded
	}
	return string(s.Status)
}

// Images lists a metaphor's image, or one for each simile of a whole text.
func (s *Sample) Images() []Reading { return slices.Collect(s.Values(Image)) }

// Find returns the sample's reading of a name that has this value, in any letter case.
func (s *Sample) Find(name, value string) (Reading, bool) {
	for reading := range s.Values(name) {
		if strings.EqualFold(reading.Value, value) {
			return reading, true
		}
	}
	return Reading{}, false
}

// Lacks reports whether the sample has no value of a reading.
func (s *Sample) Lacks(name string) bool {
	for range s.Values(name) {
		return false
	}
	return true
}

// readingPrefix tells a filter's terms on readings from those on places, which may share a name.
const readingPrefix = "with "

// ReadingFacet is the name of a filter's terms on a reading.
func ReadingFacet(reading string) string { return readingPrefix + reading }

// Having returns a copy of a filter that selects only the samples with any of these values of a reading.
// The value "" selects those that have none.
func (f Facets) Having(reading string, values ...string) Facets {
	filter := slices.Clip(f)
	for _, value := range values {
		filter = append(filter, Facet{ReadingFacet(reading), value})
	}
	return filter
}

// Reading returns the name of the reading that a filter's term is about, if it is about one.
func (f Facet) Reading() (name string, ok bool) { return strings.CutPrefix(f.Name, readingPrefix) }

// Place returns a copy of a filter without its terms on readings.
func (f Facets) Place() Facets { return slices.DeleteFunc(slices.Clone(f), isOnReading) }

// NeedsReadings reports whether a filter has terms that only [Sample.Has] can apply.
func (f Facets) NeedsReadings() bool { return slices.ContainsFunc(f, isOnReading) }

func isOnReading(term Facet) bool { return strings.HasPrefix(term.Name, readingPrefix) }

// Has reports whether the sample has, for each reading that a filter names, one of the values given for it.
// A sample that enters no statistic has only its [Outcome], so a filter opens just what was counted.
func (s *Sample) Has(filter Facets) bool {
	for _, term := range filter {
		name, ok := term.Reading()
		if !ok {
			continue
		}
		if name != Outcome && !s.Counts() {
			return false
		}
		found := slices.ContainsFunc(filter, func(other Facet) bool {
			_, has := s.Find(name, other.Value)
			return other.Name == term.Name && (has || other.Value == "" && s.Lacks(name))
		})
		if !found {
			return false
		}
	}
	return true
}

// Marked gives the places in the sample's Text of the readings that a filter names.
func (s *Sample) Marked(filter Facets) (spans []Span) {
	for _, term := range filter {
		if name, ok := term.Reading(); ok {
			if found, _ := s.Find(name, term.Value); found.Span.Start < found.Span.End && found.Span.End <= len(s.Text) {
				spans = append(spans, found.Span)
			}
		}
	}
	return spans
}

// Respondent names the imported reading that tells one person's answers from another's.
const Respondent = "respondent"

// Given returns a reading as it came with the sample's import, or "".
func (s *Sample) Given(name string) string {
	for _, reading := range s.Imported {
		if reading.Name == name {
			return reading.Value
		}
	}
	return ""
}
