// Package picture turns a frame of the terminal into an SVG or a raster image.
package picture

import (
	"cmp"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/troposcope/troposcope/themes"
)

// A cell's size at scale 1, and where its letters stand.
const cellW, cellH, baseline, fontSize, margin = 8, 16, 12, 13.3, 12

// surface is what a frame is painted on.
type surface interface {
	patch(r image.Rectangle, ink color.Color)
	letters(at image.Point, cell *uv.Cell, ink color.Color)
}

// Picture is a frame's cells.
type Picture struct {
	lines         []uv.Line
	size          image.Point
	ground, plain color.Color
}

// New reads a frame of styled lines.
func New(frame string) *Picture {
	styled := uv.NewStyledString(frame)
	p := &Picture{lines: styled.Lines(ansi.WcWidth), ground: color.White, plain: color.Black}
	p.size = image.Pt(styled.WcWidth()*cellW+2*margin, styled.Height()*cellH+2*margin)
	if len(p.lines) > 0 && len(p.lines[0]) > 0 && p.lines[0][0].Style.Bg != nil {
		p.ground = p.lines[0][0].Style.Bg
		p.plain = themes.Of(p.ground).Ink()
	}
	return p
}

func (p *Picture) paint(on surface) {
	on.patch(image.Rectangle{Max: p.size}, p.ground)
	for y, line := range p.lines {
		for _, backgrounds := range []bool{true, false} {
			at := image.Pt(margin, margin+y*cellH)
			for i := range line {
				p.paintCell(on, at, &line[i], backgrounds)
				at.X += line[i].Width * cellW
			}
		}
	}
}

func (p *Picture) paintCell(on surface, at image.Point, cell *uv.Cell, background bool) {
	ink, paper := cmp.Or(cell.Style.Fg, p.plain), cmp.Or(cell.Style.Bg, p.ground)
	if cell.Style.Attrs&uv.AttrReverse != 0 {
		ink, paper = paper, ink
	}
	if background {
		if paper != p.ground {
			on.patch(image.Rect(0, 0, cell.Width*cellW, cellH).Add(at), paper)
		}
		return
	}
	first, _ := utf8.DecodeRuneInString(cell.Content)
	patches := shape(first)
	if patches == nil && first != ' ' {
		on.letters(at, cell, ink)
	}
	if cell.Style.Underline != uv.UnderlineNone {
		patches = append(slices.Clone(patches), image.Rect(0, baseline+2, cell.Width*cellW, baseline+3))
	}
	for _, patch := range patches {
		on.patch(patch.Add(at), ink)
	}
}

// Image paints the frame at a whole multiple of its size. Lacking holds the letters that the font has not.
func (p *Picture) Image(scale int) (_ *image.RGBA, lacking string, _ error) {
	r := &raster{RGBA: image.NewRGBA(image.Rectangle{Max: p.size.Mul(scale)}), scale: scale}
	for i, file := range [][]byte{gomono.TTF, gomonobold.TTF} {
		parsed, err := opentype.Parse(file)
		if err == nil {
			r.faces[i], err = opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontSize * float64(scale), DPI: 72, Hinting: font.HintingFull})
		}
		if err != nil {
			return nil, "", err
		}
	}
	p.paint(r)
	return r.RGBA, r.lacking, nil
}

type raster struct {
	*image.RGBA
	scale   int
	faces   [2]font.Face
	lacking string
}

func (r *raster) patch(at image.Rectangle, ink color.Color) {
	draw.Draw(r.RGBA, image.Rectangle{at.Min.Mul(r.scale), at.Max.Mul(r.scale)}, image.NewUniform(ink), image.Point{}, draw.Src)
}

func (r *raster) letters(at image.Point, cell *uv.Cell, ink color.Color) {
	pen := font.Drawer{
		Dst: r.RGBA, Src: image.NewUniform(ink), Face: r.faces[min(cell.Style.Attrs&uv.AttrBold, 1)],
		Dot: fixed.P(at.X*r.scale, (at.Y+baseline)*r.scale),
	}
	for _, letter := range cell.Content {
		if _, ok := pen.Face.GlyphAdvance(letter); !ok && !strings.ContainsRune(r.lacking, letter) {
			r.lacking += string(letter)
		}
	}
	pen.DrawString(cell.Content)
}

// SVG keeps the frame's text as text.
func (p *Picture) SVG() []byte {
	v := &vector{}
	p.paint(v)
	out := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" `+
		`font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="%g">`+"\n", p.size.X, p.size.Y, fontSize)
	for _, r := range v.patches {
		out = fmt.Appendf(out, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`+"\n",
			r.Min.X, r.Min.Y, r.Dx(), r.Dy(), r.style)
	}
	for _, r := range v.words {
		out = fmt.Appendf(out, `<text x="%d" y="%d" textLength="%d" %s>%s</text>`+"\n",
			r.Min.X, r.Min.Y+baseline, r.Dx(), r.style, html.EscapeString(r.text))
	}
	return append(out, "</svg>\n"...)
}

// vector joins what lies side by side in one style into a run.
type vector struct{ patches, words []run }

type run struct {
	image.Rectangle
	style, text string
}

func hex(c color.Color) string {
	r, g, b := themes.Of(c).RGB()
	return fmt.Sprintf("#%02x%02x%02x", r, g, b)
}

func (v *vector) patch(at image.Rectangle, ink color.Color) {
	n := len(v.patches) - 1
	if n > 0 && v.patches[n].style == hex(ink) &&
		v.patches[n].Union(at) == image.Rect(v.patches[n].Min.X, at.Min.Y, at.Max.X, at.Max.Y) &&
		v.patches[n].Dy() == at.Dy() && at.Min.X <= v.patches[n].Max.X {
		v.patches[n].Max = at.Max
		return
	}
	v.patches = append(v.patches, run{Rectangle: at, style: hex(ink)})
}

func (v *vector) letters(at image.Point, cell *uv.Cell, ink color.Color) {
	next := run{image.Rect(0, 0, cell.Width*cellW, cellH).Add(at), `fill="` + hex(ink) + `"`, cell.Content}
	if cell.Style.Attrs&uv.AttrBold != 0 {
		next.style += ` font-weight="bold"`
	}
	if n := len(v.words) - 1; n >= 0 && v.words[n].style == next.style && v.words[n].Min.Y == at.Y && at.X-v.words[n].Max.X <= cellW {
		v.words[n].text += strings.Repeat(" ", (at.X-v.words[n].Max.X)/cellW) + next.text
		v.words[n].Max = next.Max
		return
	}
	v.words = append(v.words, next)
}
