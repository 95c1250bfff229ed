package chart

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/go-text/typesetting/font"
	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

type style struct {
	size float64
	ink  ink
	bold bool
	// anchor is the share of the text that lies before its place: 0, .5 or 1.
	anchor float64
	// rise turns the text anticlockwise, in degrees.
	rise float64
}

// No text is smaller than 12 pixels.
var (
	titleStyle = style{size: 16, ink: textInk, bold: true}
	nameStyle  = style{size: 12, ink: textInk}
	noteStyle  = style{size: 12, ink: mutedInk}
)

func (s style) centred() style        { s.anchor = 0.5; return s }
func (s style) flushRight() style     { s.anchor = 1; return s }
func (s style) strong() style         { s.bold = true; return s }
func (s style) in(colour ink) style   { s.ink = colour; return s }
func (s style) leading() float64      { return s.size * 1.4 }
func (s style) baselineDrop() float64 { return s.size * 0.35 }

// span is a part of a line.
type span struct {
	text string
	bold bool
}

// Liberation Sans has the widths of Arial and Helvetica, so a layout holds wherever an SVG is shown.
var regularFont, boldFont = builtInFont(liberationsansregular.TTF), builtInFont(liberationsansbold.TTF)

func builtInFont(file []byte) func() *font.Font {
	return sync.OnceValue(func() *font.Font {
		face, err := font.ParseTTF(bytes.NewReader(file))
		if err != nil {
			panic("chart: the built-in font is damaged: " + err.Error())
		}
		return face.Font
	})
}

// advance is a character's width in ems. It is a guess where the built-in font lacks the
// character, so that a layout does not depend on the fonts of the machine.
func advance(r rune, bold bool) float64 {
	if unicode.In(r, unicode.Mn, unicode.Cf) {
		return 0
	}
	if isArrow(r) {
		return 1
	}
	f := regularFont()
	if bold {
		f = boldFont()
	}
	if glyph, ok := f.NominalGlyph(r); ok {
		return float64((&font.Face{Font: f}).HorizontalAdvance(glyph)) / float64(f.Upem())
	}
	switch {
	case unicode.Is(unicode.So, r):
		return 1.25
	case isWide(r):
		return 1
	case unicode.In(r, unicode.Malayalam, unicode.Tamil, unicode.Sinhala, unicode.Myanmar, unicode.Khmer):
		return 0.85
	}
	return 0.62
}

// isArrow is true of the signs that a viewer may take from another font, where they are twice as wide.
func isArrow(r rune) bool { return r == '↑' || r == '↓' }

func isWide(r rune) bool { return r > unicode.MaxLatin1 && uniseg.StringWidth(string(r)) > 1 }

func (s style) measure(text string) (length float64) {
	for _, r := range text {
		length += advance(r, s.bold)
	}
	return length * s.size
}

func (l label) length() (length float64) {
	for _, s := range l.spans {
		lettering := l.style
		lettering.bold = lettering.bold || s.bold
		length += lettering.measure(s.text)
	}
	return length
}

// measurable reports whether a label's length is known, and not guessed.
func (l label) measurable() bool {
	return !slices.ContainsFunc(l.spans, func(s span) bool {
		return strings.ContainsFunc(s.text, func(r rune) bool { _, has := regularFont().NominalGlyph(r); return !has || isArrow(r) })
	})
}

// fit makes text safe, and shortens it to the room there is.
func (s style) fit(text string, room float64) string {
	text = Minus(norm.NFC.String(plain.Line(text)))
	length, end := 0.0, 0
	for i, r := range text {
		if length+s.size <= room {
			end = i
		}
		if length += advance(r, s.bold) * s.size; length > room+0.01 {
			return strings.TrimSpace(text[:end]) + "…"
		}
	}
	return text
}

// fitAll fits each text, and gives the length of the longest.
func (s style) fitAll(texts []string, room float64) (fitted []string, longest float64) {
	for _, text := range texts {
		text = s.fit(text, room)
		fitted, longest = append(fitted, text), max(longest, s.measure(text))
	}
	return fitted, longest
}

type letter struct {
	r    rune
	bold bool
}

// letters makes text safe, on one line, and keeps track of its marked parts.
func letters(text string, marked []sample.Span) []letter {
	var out []letter
	add := func(part string, bold bool) {
		for _, r := range Minus(norm.NFC.String(plain.Text(part))) {
			if !unicode.IsSpace(r) {
				out = append(out, letter{r, bold})
			} else if len(out) > 0 && out[len(out)-1].r != ' ' {
				out = append(out, letter{' ', bold})
			}
		}
	}
	done := 0
	for _, m := range slices.SortedFunc(slices.Values(marked), func(a, b sample.Span) int { return a.Start - b.Start }) {
		if m.Start >= done && m.End > m.Start && m.End <= len(text) {
			add(text[done:m.Start], false)
			add(text[m.Start:m.End], true)
			done = m.End
		}
	}
	add(text[done:], false)
	return out
}

// paragraph wraps text to a width, and ends it with an ellipsis if it needs more lines than it may have.
func (s style) paragraph(text string, marked []sample.Span, room float64, mostLines int) *scene {
	out := &scene{}
	for rest, n := letters(text, marked), 1; len(rest) > 0 && n <= mostLines; n++ {
		end := s.lineEnd(rest, room)
		line := rest[:end:end]
		if rest = rest[end:]; n == mostLines && len(rest) > 0 {
			line = append(line[:s.lineEnd(line, room-s.size)], letter{r: '…'})
		}
		out.add(label{point{s.anchor * room, out.height + s.leading()/2}, spans(line), s})
		out.width, out.height = room, out.height+s.leading()
	}
	return out
}

func (s style) lineEnd(text []letter, room float64) int {
	length, lastBreak := 0.0, 0
	for i, l := range text {
		step := advance(l.r, s.bold || l.bold) * s.size
		if i > 0 && (text[i-1].r == ' ' || isWide(l.r) && unicode.IsLetter(l.r)) {
			lastBreak = i
		}
		if length += step; length > room && i > 0 && step > 0 && l.r != ' ' {
			if lastBreak > 0 {
				return lastBreak
			}
			return i
		}
	}
	return len(text)
}

func spans(line []letter) (out []span) {
	for i, l := range line {
		if l.r == ' ' && i == len(line)-1 {
			break
		}
		if len(out) == 0 || out[len(out)-1].bold != l.bold {
			out = append(out, span{bold: l.bold})
		}
		out[len(out)-1].text += string(l.r)
	}
	return out
}
