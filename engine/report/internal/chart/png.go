package chart

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"slices"

	"golang.org/x/image/vector"

	"github.com/troposcope/troposcope/engine/plain"
)

const (
	dotsPerInch, cssPerInch = 300, 96
	// A drawing that would have more pixels than this is drawn more coarsely.
	mostPixels = 36e6
)

type raster struct {
	image *image.RGBA
	dark  bool
	// A place in the drawing is moved by origin, then multiplied by zoom, to give a pixel.
	origin point
	zoom   float64
	filler vector.Rasterizer
	fonts  typesetter
}

// PNG draws at 300 dots to the inch. It also gives the characters that no font on this machine
// has, which it draws as boxes.
func (d *Drawing) PNG(dark bool, description string) (file []byte, lacking []rune) {
	zoom := min(float64(dotsPerInch)/cssPerInch, math.Sqrt(mostPixels/(d.scene.width*d.scene.height)))
	bounds := image.Rect(0, 0, int(math.Ceil(d.scene.width*zoom)), int(math.Ceil(d.scene.height*zoom)))
	r := &raster{image: image.NewRGBA(bounds), dark: dark, zoom: zoom}
	draw.Draw(r.image, bounds, r.source(groundInk), image.Point{}, draw.Src)
	d.scene.paint(r)
	var out bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, r.image) // a buffer takes everything
	// image/png writes neither density nor text, so those chunks go in after its header.
	const metresPerInch, inMetres, header = 0.0254, 1, 33
	density := binary.BigEndian.AppendUint32(nil, uint32(math.Round(zoom*cssPerInch/metresPerInch)))
	return slices.Concat(out.Bytes()[:header], chunk("pHYs", slices.Concat(density, density, []byte{inMetres})),
		textChunk("Title", d.title), textChunk("Description", description), out.Bytes()[header:]), r.fonts.lacking
}

func chunk(kind string, data []byte) []byte {
	out := append(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), kind...), data...)
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[4:]))
}

func textChunk(keyword, text string) []byte {
	if text == "" {
		return nil
	}
	// The zeros end the keyword, and say that the text is not compressed and has no language.
	return chunk("iTXt", []byte(keyword+"\x00\x00\x00\x00\x00"+plain.Text(text)))
}

func (r *raster) source(i ink) image.Image {
	red, green, blue := i.on(r.dark).RGB()
	return image.NewUniform(color.NRGBA{red, green, blue, uint8(255 * (1 - i.clearness))})
}

func (r *raster) pixel(p point) point {
	return point{(r.origin.x + p.x) * r.zoom, (r.origin.y + p.y) * r.zoom}
}

// fill paints the inside of closed outlines, touching only the pixels near them.
func (r *raster) fill(outlines [][]point, colour ink) {
	var bounds image.Rectangle
	for _, outline := range outlines {
		for _, p := range outline {
			p = r.pixel(p)
			bounds = bounds.Union(image.Rect(int(p.x)-1, int(p.y)-1, int(p.x)+2, int(p.y)+2))
		}
	}
	if bounds = bounds.Intersect(r.image.Bounds()); bounds.Empty() || colour.clearness >= 1 {
		return
	}
	r.filler.Reset(bounds.Dx(), bounds.Dy())
	for _, outline := range outlines {
		to := r.filler.MoveTo
		for _, p := range outline {
			p = r.pixel(p)
			to(float32(p.x-float64(bounds.Min.X)), float32(p.y-float64(bounds.Min.Y)))
			to = r.filler.LineTo
		}
		r.filler.ClosePath()
	}
	r.filler.Draw(r.image, bounds, r.source(colour), image.Point{})
}

func (g *group) paint(r *raster) {
	before := r.origin
	r.origin = before.plus(g.offset)
	for _, m := range g.marks {
		m.paint(r)
	}
	r.origin = before
}

func (a area) paint(r *raster) { r.fill([][]point{a.corners}, a.ink) }

func (s stroke) paint(r *raster) {
	for _, piece := range s.pieces() {
		from, to := piece[0], piece[1]
		reach := s.width / 2 / math.Hypot(to.x-from.x, to.y-from.y)
		left := point{(to.y - from.y) * reach, (from.x - to.x) * reach}
		right := point{-left.x, -left.y}
		r.fill([][]point{{from.plus(left), to.plus(left), to.plus(right), from.plus(right)}}, s.ink)
	}
}

func (d dots) paint(r *raster) {
	before, outline := r.origin, [][]point{d.shape.outline(d.radius)}
	for _, at := range d.at {
		r.origin = before.plus(at)
		r.fill(outline, d.ink)
	}
	r.origin = before
}
