package chart

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/troposcope/troposcope/engine/plain"
)

const (
	dotsPerInch, cssPerInch = 300, 96
	// A drawing that would have more pixels than this is drawn more coarsely.
	mostPixels = 36e6
	// bandPixels are painted at once. They fit in a core's own cache.
	bandPixels = 150_000
)

// PNG draws at 300 dots to the inch. It also gives the characters that no font on this machine
// has, which it draws as boxes.
func (d *Drawing) PNG(dark bool, description string) (file []byte, lacking []rune) {
	zoom := min(float64(dotsPerInch)/cssPerInch, math.Sqrt(mostPixels/(d.scene.width*d.scene.height)))
	width, height := int(math.Ceil(d.scene.width*zoom)), int(math.Ceil(d.scene.height*zoom))
	r := newRaster(dark, zoom)
	d.scene.paint(r)
	const metresPerInch, inMetres = 0.0254, 1
	density := binary.BigEndian.AppendUint32(nil, uint32(math.Round(zoom*cssPerInch/metresPerInch)))
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	const bits, trueColour = 8, 2
	return slices.Concat(
		[]byte("\x89PNG\r\n\x1a\n"),
		chunk("IHDR", append(size, bits, trueColour, 0, 0, 0)),
		chunk("pHYs", slices.Concat(density, density, []byte{inMetres})),
		textChunk("Title", d.title),
		textChunk("Description", description),
		chunk("IDAT", r.compressedRows(width, height)),
		chunk("IEND", nil),
	), r.fonts.lacking
}

// compressedRows paints the picture a band at a time, and writes each row as its difference from the one above.
// image/png would need the whole picture in memory, and spends most of its time trying four other filters.
func (r *raster) compressedRows(width, height int) []byte {
	const upFilter = 2
	var out bytes.Buffer
	compressor, _ := zlib.NewWriterLevel(&out, zlib.BestSpeed) // the level is valid
	band := image.NewRGBA(image.Rect(0, 0, width, min(height, max(1, bandPixels/width))))
	lastRow, filtered := make([]byte, band.Stride), make([]byte, 1+3*width)
	filtered[0] = upFilter
	for ; band.Rect.Min.Y < height; band.Rect = band.Rect.Add(image.Pt(0, band.Rect.Dy())) {
		r.paintBand(band)
		above := lastRow
		for y := range min(band.Rect.Dy(), height-band.Rect.Min.Y) {
			row := band.Pix[y*band.Stride:][:band.Stride]
			subtract(filtered[1:], row, above)
			_, _ = compressor.Write(filtered) // a buffer takes everything
			above = row
		}
		copy(lastRow, above)
	}
	_ = compressor.Close()
	return out.Bytes()
}

// subtract takes the pixels of b from those of a, and leaves out their alpha. Most of a chart's row is as the one above it.
func subtract(into, a, b []byte) {
	const stretch = 4 * 32
	clear(into)
	for start := 0; start < len(a); start += stretch {
		end := min(start+stretch, len(a))
		if bytes.Equal(a[start:end], b[start:end]) {
			continue
		}
		for i := start; i < end; i += 4 {
			pixel, own, above := into[i/4*3:][:3], a[i:][:3], b[i:][:3]
			pixel[0], pixel[1], pixel[2] = own[0]-above[0], own[1]-above[1], own[2]-above[2]
		}
	}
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
