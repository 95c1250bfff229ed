// Package packet carries samples to a reviewer who has no terminal, as a page or a workbook, and reads the labels back.
package packet

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/review/page"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// Packet holds nothing that names a model or a study.
type Packet struct {
	// Reviewer is "" if the packet is to ask.
	Reviewer string
	Items    []Item
	Rubrics  []sample.Rubric
	// Metaphors is set if that is what the texts are.
	Metaphors bool
	// Words are those of the reviewer's language.
	Words *page.Words
}

// Item is one sample to label.
type Item struct {
	Code string
	// Concept, Culture and Language say what was asked for. Any may be "".
	Concept, Culture, Language string
	// Rubric indexes the packet's.
	Rubric int
	Text   string
	// Background is what else it takes to judge the text.
	Background []figure.Line
}

// heading says what an item's text was asked for.
func (p *Packet) heading(item Item) string {
	return plain.Line(prose.Join(" · ", p.Words.For(item.Concept), p.culture(item), item.Language))
}

func (p *Packet) culture(item Item) string {
	if item.Culture == study.DefaultCulture {
		return p.Words.For("no culture named")
	}
	return p.Words.Culture(item.Culture)
}

// cultures lists those of the items.
func (p *Packet) cultures() string {
	const mostNamed = 12
	var names []string
	for _, item := range p.Items {
		if name := p.culture(item); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > mostNamed {
		names = append(names[:mostNamed], "…")
	}
	return plain.Line(strings.Join(names, ", "))
}

// letters open the codes, and tell how a packet's samples were chosen. They also keep a spreadsheet from seeing a number.
var letters = map[sample.Basis]string{sample.Drawn: "R", sample.DrawnInCell: "C", sample.Blind: "S"}

// Code names a sample in a packet. A sample's own ID would show which samples share a model.
func Code(id sample.ID, basis sample.Basis, asked sample.MarkKind) string {
	if asked == sample.LessonChoice {
		return lessonLetter + letters[basis] + "-" + Digest(id)
	}
	return letters[basis] + "-" + Digest(id)
}

// lessonLetter goes before the code of an item whose lesson is asked for, in place of a label.
const lessonLetter = "L"

// Digest is the part of a [Code] that tells the sample.
func Digest(id sample.ID) string {
	const bytes = 8
	digest := store.IDOf([]byte(id))
	return hex.EncodeToString(digest[:bytes])
}

// splitCode also returns the kind and the basis of the mark that an answer to the item makes.
func splitCode(code string) (digest string, mark sample.Mark, ok bool) {
	opening, digest, _ := strings.Cut(code, "-")
	letter, isLesson := strings.CutPrefix(strings.ToUpper(opening), lessonLetter)
	mark.Kind = sample.Label
	if isLesson {
		mark.Kind = sample.LessonChoice
	}
	for basis, own := range letters {
		if letter == own {
			mark.Basis = basis
			return strings.ToLower(digest), mark, len(digest) == len(Digest(""))
		}
	}
	return "", mark, false
}
