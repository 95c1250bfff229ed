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
	// Marks stacked on a letter stand well clear of its line.
	if reach := 3*l.style.size + l.length()*math.Abs(math.Sin(l.style.rise*math.Pi/180)); !r.reaches(l.at, reach) {
		return
	}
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
	var outlines [][]point
	for _, run := range runs {
		scale := l.style.size / float64(run.Face.Upem())
		for _, g := range run.Glyphs {
			place := func(x, y float64) point {
				x = (x + pen + float64(g.XOffset)*unit) * squeeze
				y = l.style.baselineDrop() - y - float64(g.YOffset)*unit
				return l.at.plus(point{x*cos + y*sin, y*cos - x*sin})
			}
			if outline, ok := run.Face.GlyphDataOutline(g.GlyphID); ok && len(outline.Segments) > 0 {
				scaled := func(p font.SegmentPoint) point { return place(float64(p.X)*scale, float64(p.Y)*scale) }
				outlines = append(outlines, flatten(outline, scaled)...)
			} else if bitmap, ok := run.Face.GlyphDataBitmap(g.GlyphID); ok && bitmap.Format == font.PNG {
				r.stamp(bitmap.Data, place(float64(g.Advance)*unit/2, l.style.baselineDrop()), l.style.size*1.15)
			}
			pen += float64(g.Advance) * unit
		}
	}
	r.fill(outlines, l.style.ink)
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

// stamp draws a glyph that is a picture, as emoji are.
func (r *raster) stamp(file []byte, centre point, size float64) {
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return
	}
	from, to := r.pixel(centre.plus(point{-size / 2, -size / 2})), r.pixel(centre.plus(point{size / 2, size / 2}))
	draw.BiLinear.Scale(r.image, image.Rect(int(from.x), int(from.y), int(to.x), int(to.y)), picture, picture.Bounds(), draw.Over, nil)
}
