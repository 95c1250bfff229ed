package chart

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"
)

// raster turns marks into patches of pixels, so that a picture can be painted a band at a time.
type raster struct {
	dark bool
	// A place in the drawing is moved by origin, then multiplied by zoom, to give a pixel.
	origin  point
	zoom    float64
	patches []patch

	filler vector.Rasterizer
	fonts  typesetter
	glyphs map[glyphKey]*image.Alpha
	inks   map[ink]*image.Uniform
}

// patch is a part of the picture, which is painted over the patches before it.
type patch struct {
	bounds image.Rectangle
	// source shows through the mask or within the outlines. With neither, it covers the bounds.
	source   image.Image
	mask     *image.Alpha
	outlines [][]point
	// opaque says that the source hides what is below, and so need not be blended with it.
	opaque bool
}

func newRaster(dark bool, zoom float64) *raster {
	return &raster{dark: dark, zoom: zoom, glyphs: map[glyphKey]*image.Alpha{}, inks: map[ink]*image.Uniform{}}
}

// paintBand paints the part of the picture that a band covers.
func (r *raster) paintBand(band *image.RGBA) {
	draw.Draw(band, band.Rect, r.source(groundInk), image.Point{}, draw.Src)
	for i := range r.patches {
		p := &r.patches[i]
		switch {
		case !p.bounds.Overlaps(band.Rect):
		case p.mask != nil:
			draw.DrawMask(band, p.bounds, p.source, image.Point{}, p.mask, p.mask.Rect.Min, draw.Over)
		case p.outlines != nil:
			r.trace(band, p.bounds.Intersect(band.Rect), p.outlines, p.source)
		case p.opaque:
			draw.Draw(band, p.bounds, p.source, image.Point{}, draw.Src)
		default:
			draw.Draw(band, p.bounds, p.source, image.Point{}, draw.Over)
		}
	}
}

// trace paints the inside of closed outlines, which are given in pixels, within some bounds.
func (r *raster) trace(into draw.Image, bounds image.Rectangle, outlines [][]point, source image.Image) {
	r.filler.Reset(bounds.Dx(), bounds.Dy())
	for _, outline := range outlines {
		to := r.filler.MoveTo
		for _, p := range outline {
			to(float32(p.x-float64(bounds.Min.X)), float32(p.y-float64(bounds.Min.Y)))
			to = r.filler.LineTo
		}
		r.filler.ClosePath()
	}
	r.filler.Draw(into, bounds, source, image.Point{})
}

// maskOf paints outlines once, for a shape that is used many times.
func (r *raster) maskOf(outlines [][]point) *image.Alpha {
	mask := image.NewAlpha(boundsOf(outlines))
	if !mask.Rect.Empty() {
		r.trace(mask, mask.Rect, outlines, image.Opaque)
	}
	return mask
}

func boundsOf(outlines [][]point) (bounds image.Rectangle) {
	for _, outline := range outlines {
		for _, p := range outline {
			x, y := int(math.Floor(p.x)), int(math.Floor(p.y))
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return bounds
}

func (r *raster) source(i ink) image.Image {
	if r.inks[i] == nil {
		red, green, blue := i.on(r.dark).RGB()
		r.inks[i] = image.NewUniform(color.NRGBA{red, green, blue, uint8(255 * (1 - i.clearness))})
	}
	return r.inks[i]
}

func (r *raster) pixel(p point) point {
	return point{(r.origin.x + p.x) * r.zoom, (r.origin.y + p.y) * r.zoom}
}

// pixelBox is the box between two corners, on the nearest whole pixels.
func (r *raster) pixelBox(from, to point) image.Rectangle {
	from, to = r.pixel(from), r.pixel(to)
	return image.Rect(int(math.Round(from.x)), int(math.Round(from.y)), int(math.Round(to.x)), int(math.Round(to.y)))
}

// fill adds a polygon. An upright box is set on whole pixels, so that neighbours meet without a seam.
func (r *raster) fill(corners []point, colour ink) {
	if isUprightBox(corners) {
		if box := r.pixelBox(corners[0], corners[2]); !box.Empty() {
			r.patches = append(r.patches, patch{bounds: box, source: r.source(colour), opaque: colour.clearness == 0})
			return
		}
	}
	r.fillSoftly(corners, colour)
}

// fillSoftly adds a polygon whose edges may lie between pixels.
func (r *raster) fillSoftly(corners []point, colour ink) {
	outline := make([]point, len(corners))
	for i, p := range corners {
		outline[i] = r.pixel(p)
	}
	outlines := [][]point{outline}
	r.patches = append(r.patches, patch{bounds: boundsOf(outlines), source: r.source(colour), outlines: outlines})
}

func isUprightBox(c []point) bool {
	return len(c) == 4 && c[0].y == c[1].y && c[1].x == c[2].x && c[2].y == c[3].y && c[3].x == c[0].x
}

// place adds a mask, moved by some whole pixels.
func (r *raster) place(mask *image.Alpha, by image.Point, colour ink) {
	r.patches = append(r.patches, patch{bounds: mask.Rect.Add(by), source: r.source(colour), mask: mask})
}

func (g *group) paint(r *raster) {
	before := r.origin
	r.origin = before.plus(g.offset)
	for _, m := range g.marks {
		m.paint(r)
	}
	r.origin = before
}

func (a area) paint(r *raster) { r.fill(a.corners, a.ink) }

func (s stroke) paint(r *raster) {
	for _, piece := range s.pieces() {
		from, to := piece[0], piece[1]
		reach := s.width / 2 / math.Hypot(to.x-from.x, to.y-from.y)
		left := point{(to.y - from.y) * reach, (from.x - to.x) * reach}
		right := point{-left.x, -left.y}
		// It keeps its soft edges, since whole pixels would make lines of one width differ.
		r.fillSoftly([]point{from.plus(left), to.plus(left), to.plus(right), from.plus(right)}, s.ink)
	}
}

func (d dots) paint(r *raster) {
	mask := r.maskOf([][]point{d.shape.outline(d.radius * r.zoom)})
	for _, at := range d.at {
		r.place(mask, r.pixelBox(at, at).Min, d.ink)
	}
}
