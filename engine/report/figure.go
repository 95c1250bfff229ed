package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/report/internal/chart"
)

// FigureOptions say how a figure is drawn. The zero value suits a slide or a page on white.
type FigureOptions struct {
	Dark bool
	// Bare leaves out the title, the caption and the notes, for a paper that sets its own caption.
	Bare bool
	// Provenance, if set, gives the figure a line on its source, and goes whole into the file's description.
	Provenance *Provenance
	// Warn, if set, is told of characters that a PNG shows as boxes for want of a font.
	Warn func(message string)
}

// WriteFigure draws a figure as SVG or PNG, or as a float for a LaTeX document, which is never dark.
//
// An SVG keeps its text as text, which the viewer sets in its own fonts. A PNG, at 300 dots to the
// inch, has a built-in font for Latin, Greek, Cyrillic and Hebrew, and takes other scripts from the
// fonts installed on this machine.
func WriteFigure(w io.Writer, f *figure.Figure, format Format, options FigureOptions) error {
	layout := chart.Options{Bare: options.Bare}
	if options.Provenance != nil && !options.Bare {
		layout.Source = source(*options.Provenance)
	}
	drawing := chart.Draw(f, layout)
	description := describeFigure(f.Caption, drawing.Notes, options.Provenance)
	var file []byte
	switch format {
	case SVG:
		file = drawing.SVG(options.Dark, description)
	case PNG:
		var lacking []rune
		file, lacking = drawing.PNG(options.Dark, description)
		if len(lacking) > 0 && options.Warn != nil {
			options.Warn(fmt.Sprintf("no font here has %s, so the PNG of %s shows boxes: install the Noto fonts, or use SVG",
				prose.Clip(string(lacking), 12), f.Name))
		}
	case LaTeX:
		return writeLaTeXFigure(w, f, options.Bare, description)
	default:
		return fault.Unknown("figure format", string(format), []string{string(SVG), string(PNG), string(LaTeX)})
	}
	_, err := w.Write(file)
	return err
}

// source says in a line where a figure's numbers came from.
func source(p Provenance) string {
	parts := []string{byline(p)}
	if len(p.Embedders) > 0 {
		parts = append(parts, "embedded with "+embedders(p))
	}
	return strings.Join(append(parts, fmt.Sprintf("seed %d", p.Seed)), " · ")
}

func describeFigure(caption string, notes []string, p *Provenance) string {
	var text strings.Builder
	out := bufio.NewWriter(&text)
	out.WriteString(strings.Join(slices.Concat([]string{caption}, notes), " ") + "\n")
	if p != nil {
		markdown{out}.notes(p.Notes)
		composeProvenance(markdown{out}, *p, fullQuoting)
		composeMethods(markdown{out}, *p)
	}
	_ = out.Flush() // a strings.Builder cannot fail
	return strings.TrimSpace(text.String())
}
