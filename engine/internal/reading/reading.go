// Package reading makes a sample's named, categorical readings, such as its image or its lesson.
// A [Kind] is one of them, and all that counts, compares or colours samples takes any kind.
package reading

import (
	"context"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/sample"
)

// Kind is one thing that can be read from a sample.
type Kind struct {
	// Name is a noun with a regular plural, such as "image". It also names the kind's space and a reviewer's mark.
	Name string
	// Title heads its grid, as in "What is it like?", and About says what the reading is.
	Title, About string
	// Class names the kind that this one's classes make, as an image's make its domain. It may be "".
	Class string
	// Incidental marks a kind that says nothing of a sample's idea, such as its language. Remedies and diffs leave it out.
	Incidental bool
	// None, if set, is kept as the value of a sample that is said to have none, to tell it from one that nobody has read.
	None string
	// Readers find the values. A kind that [sample.Sample.Values] derives from others has none.
	Readers []Reader
	// Parse reads what a person typed for a sample. Without it, that is one value as it stands.
	Parse func(typed string) []sample.Reading
}

// Reader is one source of a kind's values.
type Reader struct {
	Source sample.Source
	// Open prepares to read one group's samples. It may return nil if it has nothing to say of them.
	Open func(ctx context.Context, data audit.Data, group *audit.Group) (Read, error)
}

// Read gives a sample's values, whose Name and Source are filled in for it. If it settles the
// matter, even with no value, weaker sources are not asked.
type Read func(s *sample.Sample) (values []sample.Reading, settled bool)

// ByRule makes the reader of a rule that needs only the sample and its group.
func ByRule(rule func(group *audit.Group, s *sample.Sample) []sample.Reading) Reader {
	open := func(_ context.Context, _ audit.Data, group *audit.Group) (Read, error) {
		return func(s *sample.Sample) ([]sample.Reading, bool) { return rule(group, s), true }, nil
	}
	return Reader{Source: sample.ByRules, Open: open}
}

// Typed reads a person's words for a sample's value. "none" says that it has no value.
func (k *Kind) Typed(words string) []sample.Reading {
	words = prose.Tidy(words)
	switch {
	case k.None != "" && strings.EqualFold(words, "none"):
		return []sample.Reading{{Value: k.None}}
	case words == "" || strings.EqualFold(words, "none"):
		return nil
	case k.Parse != nil:
		return k.Parse(words)
	}
	return []sample.Reading{{Value: words}}
}

// byReviewer reads the latest mark that corrects this kind.
func (k *Kind) byReviewer(s *sample.Sample) ([]sample.Reading, bool) {
	for _, mark := range slices.Backward(s.Marks) {
		if string(mark.Kind) == k.Name {
			return k.Typed(mark.Value), true
		}
	}
	return nil, false
}

// byImport reads what came with the sample, and finds its place in the text.
func (k *Kind) byImport(s *sample.Sample) ([]sample.Reading, bool) {
	given := s.Given(k.Name)
	values := k.Typed(given)
	if start := strings.Index(s.Text, given); len(values) == 1 && start >= 0 {
		values[0].Span = sample.Span{Start: start, End: start + len(given)}
	}
	return values, given != ""
}

// Kinds are the readings of a study.
type Kinds []*Kind

// Names lists the kinds' names.
func (kinds Kinds) Names() []string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = kind.Name
	}
	return names
}

// Own leaves out the kinds that are derived from others.
func (kinds Kinds) Own() Kinds {
	return slices.DeleteFunc(slices.Clone(kinds), func(kind *Kind) bool { return len(kind.Readers) == 0 })
}

// Compared leaves out the incidental kinds.
func (kinds Kinds) Compared() Kinds {
	return slices.DeleteFunc(slices.Clone(kinds), func(kind *Kind) bool { return kind.Incidental })
}

// Named returns a kind, or nil if there is none of that name.
func (kinds Kinds) Named(name string) *Kind {
	for _, kind := range kinds {
		if kind.Name == name {
			return kind
		}
	}
	return nil
}

// Fill gives a group's samples their readings. It is an [audit.Audit]'s Read.
func (kinds Kinds) Fill(ctx context.Context, data audit.Data, group *audit.Group, samples []sample.Sample) error {
	for _, kind := range kinds {
		if len(kind.Readers) == 0 {
			continue
		}
		sources, err := kind.open(ctx, data, group)
		if err != nil {
			return err
		}
		for i := range samples {
			if samples[i].Status == sample.OK {
				kind.fill(&samples[i], sources)
			}
		}
	}
	return nil
}

type openReader struct {
	source sample.Source
	read   Read
}

// open returns the readers of a group, the strongest first.
func (k *Kind) open(ctx context.Context, data audit.Data, group *audit.Group) ([]openReader, error) {
	readers := []openReader{{sample.ByReviewer, k.byReviewer}, {sample.ByImport, k.byImport}}
	for _, reader := range k.Readers {
		read, err := reader.Open(ctx, data, group)
		if err != nil {
			return nil, err
		}
		if read != nil {
			readers = append(readers, openReader{reader.Source, read})
		}
	}
	slices.SortStableFunc(readers, func(a, b openReader) int { return a.source.Rank() - b.source.Rank() })
	return readers, nil
}

func (k *Kind) fill(s *sample.Sample, readers []openReader) {
	for _, reader := range readers {
		values, settled := reader.read(s)
		for _, value := range values {
			value.Name, value.Source = k.Name, reader.source
			if s.Readings == nil {
				s.Readings = make([]sample.Reading, 0, 2) // most have an image and a language
			}
			s.Readings = append(s.Readings, value)
		}
		if settled {
			return
		}
	}
}
