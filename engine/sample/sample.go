// Package sample describes one reply as its study reads it.
package sample

import (
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/provider"
)

// ID names a reply in every store that holds it, before and after a merge.
type ID string

// Status says whether a sample can enter a statistic.
type Status string

// Only OK samples enter a statistic. The others are counted.
const (
	OK        Status = "ok"
	Refused   Status = "refused"
	Truncated Status = "truncated"
	Unread    Status = "unread"
	Failed    Status = "failed"
	// Superseded is the status of a reply to a prompt that another has replaced. No tally counts it.
	Superseded Status = "superseded"
)

// excluded is the [Outcome] of an OK sample that a reviewer has set aside.
const excluded = "excluded"

// Sample is a stored reply with what was read from it and what reviewers made of it.
type Sample struct {
	ID     ID
	Facets Facets
	// Index numbers the replies to one prompt, and Part the samples of one reply, from 0.
	// Samples of one reply are not independent, and only the first has its usage.
	Index, Part int
	Status      Status
	// Text is what was read from the reply, or a reviewer's correction of that.
	Text string
	// Span is the part of Reply.Text that Text was read from.
	Span Span
	// Doubt says why the reader may have taken the wrong part of the reply. It is "" if it is sure.
	Doubt  string
	Answer Answer
	// Readings hold the sample's images, its lesson and the like. See [Sample.Values].
	Readings []Reading
	Prompt   string
	Settings provider.Settings
	Reply    provider.Reply
	// Failure is the last error of a Failed sample.
	Failure string
	Time    time.Time

	// Imported holds the readings that came with an import, as they were written there.
	Imported []Reading

	Corrected, Excluded bool
	// Marks holds each reviewer's current mark of each kind.
	Marks []Mark
}

// Counts reports whether the sample enters statistics.
func (s *Sample) Counts() bool { return s.Status == OK && !s.Excluded }

// SkippedPrefix opens the failure of a sample that is [Sample.Skipped]. It is stored, so it cannot change.
const SkippedPrefix = "left out, since the model refuses its temperature: "

// Skipped reports whether the sample stands for a prompt that is asked no more, because the model
// refuses its wording's temperature. It is neither planned nor counted as failed.
func (s *Sample) Skipped() bool {
	return s.Status == Failed && strings.HasPrefix(s.Failure, SkippedPrefix)
}

// Mark returns a reviewer's mark of a kind. Its Value is empty if they have made none.
func (s *Sample) Mark(reviewer string, kind MarkKind) Mark {
	for _, mark := range s.Marks {
		if mark.IsBy(reviewer) && mark.Kind == kind {
			return mark
		}
	}
	return Mark{Reviewer: reviewer, Kind: kind}
}

// IsBy reports whether the mark is a reviewer's. A name is the same in any letter case.
func (m Mark) IsBy(reviewer string) bool { return strings.EqualFold(m.Reviewer, reviewer) }

// Disputed reports whether reviewers have labelled the sample differently, settled or not.
func (s *Sample) Disputed() bool {
	first := slices.IndexFunc(s.Marks, func(m Mark) bool { return m.Kind == Label })
	return slices.ContainsFunc(s.Marks, func(m Mark) bool { return m.Kind == Label && m.Value != s.Marks[first].Value })
}

// Settled is the latest settlement. Its Value is empty if there is none.
func (s *Sample) Settled() Mark {
	for _, mark := range slices.Backward(s.Marks) {
		if mark.Kind == Settlement {
			return mark
		}
	}
	return Mark{}
}

// Answer is what a reply to a closed question says, for scoring. Text is only for people to read.
type Answer struct {
	// Option is the chosen option's place among those shown, from 1. It is 0 where there are none.
	Option int
	// Words are the entries of a list.
	Words []string
}

// Span is a range of bytes. It is empty when nothing was read.
type Span struct {
	Start, End int
}

// Mark is a reviewer's word on a sample. An empty Value takes their earlier mark of that kind back.
type Mark struct {
	Reviewer string
	Kind     MarkKind
	Value    string
	Time     time.Time
	// Basis says how a Label came to be given.
	Basis Basis
}

// Basis is what a reviewer could see when they gave a label, and how its sample was chosen.
type Basis string

// All but an Open label were given without sight of the model or of other people's marks.
const (
	Open Basis = ""
	// Blind is for a sample that was chosen by what it says, as by a search.
	Blind Basis = "blind"
	// Drawn is for one drawn at random from all the concepts, and DrawnInCell from only some.
	Drawn       Basis = "drawn"
	DrawnInCell Basis = "drawn in cell"
)

// Covers reports whether a label of this basis serves wherever one of the other does.
func (b Basis) Covers(other Basis) bool {
	order := []Basis{Open, Blind, DrawnInCell, Drawn}
	return slices.Index(order, b) >= slices.Index(order, other)
}

// Rubric is what a reviewer is asked of a sample.
type Rubric struct {
	Question string
	Labels   []Definition
}

// Definition is a label and what it means, which may be unsaid.
type Definition struct {
	Label, Meaning string
}

// MarkKind says what a mark does.
type MarkKind string

// A sample is excluded while any reviewer excludes it, and takes the latest correction.
const (
	Label      MarkKind = "label"
	Note       MarkKind = "note"
	Correction MarkKind = "correction"
	Exclusion  MarkKind = "exclusion"
	// ImageCorrection names the sample's image, or several with commas between them, or is "none".
	// A reviewer corrects any other reading in the same way, by a mark whose kind is its name.
	ImageCorrection MarkKind = Image
	// LessonChoice names the sample's lesson.
	LessonChoice MarkKind = Lesson
	// Settlement is the label that decides between reviewers. Their own labels stay as they were.
	Settlement MarkKind = "settlement"
)
