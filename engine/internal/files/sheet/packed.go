package sheet

import (
	"archive/zip"
	"bufio"
	"bytes"
	"io"
	"io/fs"
	"path"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/troposcope/troposcope/engine/fault"
)

// The first bytes of each format.
const (
	gzipMagic    = "\x1f\x8b"
	zstdMagic    = "\x28\xb5\x2f\xfd"
	zipMagic     = "PK\x03\x04"
	parquetMagic = "PAR1\x15"
)

const (
	maxPackedBytes   = 1 << 30
	maxUnpackedBytes = 8 << 30
	// Real workbooks unpack to between 5 and 50 times their size. Small ones get some room besides.
	maxExpansion = 200
	spareBytes   = 8 << 20
)

func startsWith(in *bufio.Reader, magic string) bool {
	head, _ := in.Peek(len(magic))
	return string(head) == magic
}

// unpack takes off gzip or zstd.
func (o *origin) unpack(in *bufio.Reader) (*bufio.Reader, error) {
	switch {
	case startsWith(in, gzipMagic):
		plain, err := gzip.NewReader(in)
		return bufio.NewReader(plain), o.damaged("gzip file", err)
	case startsWith(in, zstdMagic):
		plain, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
		return bufio.NewReader(plain), o.damaged("zstd file", err)
	}
	return in, nil
}

func (o *origin) damaged(kind string, err error) error {
	if err == nil {
		return nil
	}
	return fault.Input("%s is a damaged %s, or was cut short (%w)", o.name, kind, err)
}

// startPacked reads the formats whose index stands at their end.
func (r *Reader) startPacked(in io.Reader) error {
	r.unit = "row"
	data, err := io.ReadAll(io.LimitReader(in, maxPackedBytes+1))
	switch {
	case err != nil:
		return r.damaged("file", err)
	case len(data) > maxPackedBytes:
		return fault.Input("%s is larger than the limit of %d GB for its format: save it as CSV or JSON Lines",
			r.name, maxPackedBytes>>30)
	case bytes.HasPrefix(data, []byte(parquetMagic)):
		return r.startParquet(data)
	}
	return r.startZip(data)
}

func (r *Reader) startZip(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return r.damaged("workbook", err)
	}
	if err := r.checkExpansion(archive, len(data)); err != nil {
		return err
	}
	if samples, _ := fs.Glob(archive, "samples/*_epoch_*.json"); len(samples) > 0 {
		return r.startInspectLog(archive, samples)
	}
	// Google Forms hands over its responses as an archive of one file.
	if len(archive.File) == 1 && path.Ext(archive.File[0].Name) != ".xml" && !r.unzipped {
		content, err := archive.File[0].Open()
		if err != nil {
			return r.damaged("zip archive", err)
		}
		r.unit, r.unzipped = "line", true
		return r.start(bufio.NewReader(content))
	}
	if parts, _ := fs.Glob(archive, "[xX][lL]/[wW]orkbook.xml"); len(parts) == 0 {
		return fault.Input("%s is a zip archive but not an xlsx workbook: unpack it, or save it as xlsx or CSV", r.name)
	}
	return r.startWorkbook(data)
}

// checkExpansion can trust the declared sizes, because the zip reader holds each part to its own.
func (o *origin) checkExpansion(archive *zip.Reader, packedBytes int) error {
	room := uint64(min(maxUnpackedBytes, spareBytes+maxExpansion*int64(packedBytes)))
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return fault.Input("%s unpacks to more than the limit of %d times its size or %d GB: save it as CSV",
				o.name, maxExpansion, maxUnpackedBytes>>30)
		}
		room -= part.UncompressedSize64
	}
	return nil
}

func (r *Reader) startInspectLog(archive *zip.Reader, samples []string) error {
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	return r.startObjects("Inspect log", numbered(samples, func(name string) (string, error) {
		sample, err := fs.ReadFile(archive, name)
		return string(sample), r.damaged("Inspect log", err)
	}))
}
