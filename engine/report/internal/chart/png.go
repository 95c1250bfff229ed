package chart

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"
	"golang.org/x/image/vector"

	"github.com/troposcope/troposcope/engine/plain"
)

const (
	dotsPerInch, cssPerInch = 300, 96
	// A drawing that would have more pixels than this is drawn more coarsely.
	mostPixels = 36e6
	// bandPixels are held in memory at once.
	bandPixels = 2_000_000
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
	width, height := int(math.Ceil(d.scene.width*zoom)), int(math.Ceil(d.scene.height*zoom))
	r := &raster{dark: dark, zoom: zoom}
	const metresPerInch, inMetres = 0.0254, 1
	density := binary.BigEndian.AppendUint32(nil, uint32(math.Round(zoom*cssPerInch/metresPerInch)))
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	const bits, colourWithAlpha = 8, 6
	return slices.Concat(
		[]byte("\x89PNG\r\n\x1a\n"),
		chunk("IHDR", append(size, bits, colourWithAlpha, 0, 0, 0)),
		chunk("pHYs", slices.Concat(density, density, []byte{inMetres})),
		textChunk("Title", d.title),
		textChunk("Description", description),
		chunk("IDAT", r.compressedRows(d, width, height)),
		chunk("IEND", nil),
	), r.fonts.lacking
}

// compressedRows paints the drawing a band at a time, and writes each row as its difference from the one above.
// image/png would need the whole picture in memory, and spends most of its time trying four other filters.
func (r *raster) compressedRows(d *Drawing, width, height int) []byte {
	const upFilter = 2
	var out bytes.Buffer
	compressor, _ := zlib.NewWriterLevel(&out, zlib.BestSpeed) // the level is valid
	band := image.NewRGBA(image.Rect(0, 0, width, min(height, max(1, bandPixels/width))))
	above, filtered := make([]byte, band.Stride), make([]byte, 1+band.Stride)
	filtered[0] = upFilter
	for top := 0; top < height; top += band.Rect.Dy() {
		r.image = &image.RGBA{Pix: band.Pix, Stride: band.Stride, Rect: band.Rect.Add(image.Pt(0, top))}
		draw.Draw(r.image, r.image.Rect, r.source(groundInk), image.Point{}, draw.Src)
		d.scene.paint(r)
		for y := range min(band.Rect.Dy(), height-top) {
			row := band.Pix[y*band.Stride:][:band.Stride]
			subtract(filtered[1:], row, above)
			_, _ = compressor.Write(filtered) // a buffer takes everything
			copy(above, row)
		}
	}
	_ = compressor.Close()
	return out.Bytes()
}

// subtract takes b from a, byte by byte. Most of a chart's row is as the one above it.
func subtract(into, a, b []byte) {
	const stretch = 128
	clear(into)
	for start := 0; start < len(a); start += stretch {
		end := min(start+stretch, len(a))
		if bytes.Equal(a[start:end], b[start:end]) {
			continue
		}
		for i := start; i < end; i++ {
			into[i] = a[i] - b[i]
		}
	}
}

// reaches reports whether anything within some distance of a point may lie in the band that is being painted.
func (r *raster) reaches(p point, distance float64) bool {
	y, margin := r.pixel(p).y, distance*r.zoom+2
	return y+margin >= float64(r.image.Rect.Min.Y) && y-margin <= float64(r.image.Rect.Max.Y)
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
