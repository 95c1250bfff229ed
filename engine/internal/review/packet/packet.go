// Package packet carries samples to a reviewer who has no terminal, as a page or a workbook, and reads the labels back.
package packet

import (
	"encoding/hex"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// Packet holds nothing that names a model or a study.
type Packet struct {
	// Reviewer is "" if the packet is to ask.
	Reviewer string
	Items    []Item
	Rubrics  []sample.Rubric
}

// Item is one sample to label.
type Item struct {
	Code string
	// Heading says what was asked for, and Rubric indexes the packet's.
	Heading string
	Rubric  int
	Text    string
	// Background is what else it takes to judge the text.
	Background []figure.Line
}

// letters open the codes, and tell how a packet's samples were chosen. They also keep a spreadsheet from seeing a number.
var letters = map[sample.Basis]string{sample.Drawn: "R", sample.DrawnInCell: "C", sample.Blind: "S"}

// Code names a sample in a packet. A sample's own ID would show which samples share a model.
func Code(id sample.ID, basis sample.Basis) string { return letters[basis] + "-" + Digest(id) }

// Digest is the part of a [Code] that tells the sample.
func Digest(id sample.ID) string {
	const bytes = 8
	digest := store.IDOf([]byte(id))
	return hex.EncodeToString(digest[:bytes])
}

func splitCode(code string) (digest string, basis sample.Basis, ok bool) {
	letter, digest, _ := strings.Cut(code, "-")
	for basis, own := range letters {
		if strings.EqualFold(letter, own) {
			return strings.ToLower(digest), basis, len(digest) == len(Digest(""))
		}
	}
	return "", "", false
}
