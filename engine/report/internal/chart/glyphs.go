package chart

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"unicode"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/fixed"
)

// typesetter shapes text in the built-in font, and in the machine's fonts where that lacks a character.
type typesetter struct {
	faces     map[bool]*font.Face
	bold      bool
	script    language.Script
	system    *fontscan.FontMap
	lacking   []rune
	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
}

// SetScript tells the typesetter which script it is about to be asked for.
func (t *typesetter) SetScript(script language.Script) { t.script = script }

// ResolveFace finds a font that has a character.
func (t *typesetter) ResolveFace(r rune) *font.Face {
	if t.faces == nil {
		t.faces = map[bool]*font.Face{false: font.NewFace(regularFont()), true: font.NewFace(boldFont())}
	}
	own := t.faces[t.bold]
	if _, has := own.NominalGlyph(r); has {
		return own
	}
	if t.system == nil {
		t.system = systemFonts()
	}
	query := fontscan.Query{Families: []string{"Noto Sans", fontscan.SansSerif, fontscan.Emoji, "Noto Color Emoji"}}
	if t.bold {
		query.Aspect.Weight = font.WeightBold
	}
	t.system.SetQuery(query)
	t.system.SetScript(t.script)
	if face := t.system.ResolveFace(r); face != nil {
		if _, has := face.NominalGlyph(r); has {
			return face
		}
	}
	if !unicode.In(r, unicode.Cf, unicode.Variation_Selector) && !slices.Contains(t.lacking, r) {
		t.lacking = append(t.lacking, r)
	}
	return own
}

// systemFonts is empty if the machine's fonts cannot be listed: their characters are then reported as lacking.
func systemFonts() *fontscan.FontMap {
	fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	_ = fonts.UseSystemFonts(filepath.Join(cache, "troposcope"))
	return fonts
}

// Text is shaped at this size and scaled, since the shaper rounds sizes to whole pixels.
const shapingSize = 256

// shape gives a line's runs from left to right.
func (t *typesetter) shape(l label) (runs []shaping.Output) {
	// rightToLeft is where the last stretch of such runs begins and ends. Numbers within it turn with it.
	var rightToLeft [2]int
	turn := func() {
		slices.Reverse(runs[rightToLeft[0]:rightToLeft[1]])
		rightToLeft = [2]int{}
	}
	for _, s := range l.spans {
		text := []rune(s.text)
		t.bold = s.bold || l.style.bold
		for _, input := range t.segmenter.Split(shaping.Input{Text: text, RunEnd: len(text), Size: fixed.I(shapingSize)}, t) {
			runs = append(runs, t.shaper.Shape(input))
			switch part := text[input.RunStart:input.RunEnd]; {
			case input.Direction.Progression() == di.TowardTopLeft && rightToLeft[1] == 0:
				rightToLeft = [2]int{len(runs) - 1, len(runs)}
			case input.Direction.Progression() == di.TowardTopLeft,
				rightToLeft[1] > 0 && !slices.ContainsFunc(part, unicode.IsLetter) && slices.ContainsFunc(part, unicode.IsDigit):
				rightToLeft[1] = len(runs)
			default:
				turn()
			}
		}
	}
	turn()
	return runs
}

func (l label) paint(r *raster) {
	runs := r.fonts.shape(l)
	unit := l.style.size / shapingSize / 64
	length, planned := 0.0, l.length()
	for _, run := range runs {
		length += float64(run.Advance) * unit
	}
	// Text in a font that is wider than the layout guessed is narrowed to its room.
	squeeze := 1.0
	if length > planned && planned > 0 {
		squeeze = planned / length
	}
	sin, cos := math.Sincos(l.style.rise * math.Pi / 180)
	pen := -l.style.anchor * length
	place := func(x, y float64) point {
		x, y = x*squeeze, l.style.baselineDrop()-y
		return l.at.plus(point{x*cos + y*sin, y*cos - x*sin})
	}
	for _, run := range runs {
		for _, g := range run.Glyphs {
			x, y := pen+float64(g.XOffset)*unit, float64(g.YOffset)*unit
			key := glyphKey{face: run.Face, id: g.GlyphID, size: l.style.size, squeeze: squeeze, sin: sin, cos: cos}
			if !r.addGlyph(key, place(x, y), l.style.ink) {
				centre := place(x+float64(g.Advance)*unit/2, y+l.style.baselineDrop())
				r.addBitmap(key, centre)
			}
			pen += float64(g.Advance) * unit
		}
	}
}

// glyphKey is all that decides a glyph's pixels.
type glyphKey struct {
	face                    *font.Face
	id                      font.GID
	size, squeeze, sin, cos float64
	// shift is where the glyph stands within a pixel.
	shift point
}

// addGlyph sets a glyph within a quarter of a pixel of its place, and reports whether it has an outline.
func (r *raster) addGlyph(key glyphKey, at point, colour ink) bool {
	const steps = 2
	at = r.pixel(at)
	at = point{math.Round(at.x*steps) / steps, math.Round(at.y*steps) / steps}
	whole := image.Pt(int(math.Floor(at.x)), int(math.Floor(at.y)))
	key.shift = point{at.x - float64(whole.X), at.y - float64(whole.Y)}
	mask := r.glyphs[key]
	if mask == nil {
		outline, _ := key.face.GlyphDataOutline(key.id)
		scale := key.size * r.zoom / float64(key.face.Upem())
		mask = r.maskOf(flatten(outline, func(p font.SegmentPoint) point {
			x, y := float64(p.X)*scale*key.squeeze, -float64(p.Y)*scale
			return key.shift.plus(point{x*key.cos + y*key.sin, y*key.cos - x*key.sin})
		}))
		r.glyphs[key] = mask
	}
	if mask.Rect.Empty() {
		return false
	}
	r.place(mask, whole, colour)
	return true
}

// flatten turns a glyph's curves into short straight lines.
func flatten(outline font.GlyphOutline, place func(font.SegmentPoint) point) (contours [][]point) {
	const steps = 6
	for _, segment := range outline.Segments {
		if segment.Op == opentype.SegmentOpMoveTo || len(contours) == 0 {
			contours = append(contours, []point{place(segment.Args[0])})
			continue
		}
		contour := &contours[len(contours)-1]
		controls := []point{(*contour)[len(*contour)-1]}
		for _, p := range segment.ArgsSlice() {
			controls = append(controls, place(p))
		}
		for step := 1; step < steps && len(controls) > 2; step++ {
			*contour = append(*contour, bezier(controls, float64(step)/steps))
		}
		*contour = append(*contour, controls[len(controls)-1])
	}
	return contours
}

func bezier(controls []point, t float64) point {
	if len(controls) == 1 {
		return controls[0]
	}
	a, b := bezier(controls[:len(controls)-1], t), bezier(controls[1:], t)
	return point{a.x + (b.x-a.x)*t, a.y + (b.y-a.y)*t}
}

// addBitmap sets a glyph that is a picture, as emoji are.
func (r *raster) addBitmap(key glyphKey, centre point) {
	bitmap, ok := key.face.GlyphDataBitmap(key.id)
	if !ok || bitmap.Format != font.PNG {
		return
	}
	picture, err := png.Decode(bytes.NewReader(bitmap.Data))
	if err != nil {
		return
	}
	half := key.size * 1.15 / 2
	bounds := r.pixelBox(centre.plus(point{-half, -half}), centre.plus(point{half, half}))
	scaled := image.NewRGBA(image.Rectangle{Max: bounds.Size()})
	draw.BiLinear.Scale(scaled, scaled.Rect, picture, picture.Bounds(), draw.Src, nil)
	r.patches = append(r.patches, patch{bounds: bounds, source: scaled})
}
