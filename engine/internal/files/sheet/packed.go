package sheet

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"path"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"

	"github.com/troposcope/troposcope/engine/internal/fault"
)

const (
	gzipMagic, zstdMagic, zipMagic, parquetMagic = "\x1f\x8b", "\x28\xb5\x2f\xfd", "PK\x03\x04", "PAR1\x15"
	// Real workbooks unpack to between 5 and 50 times their size.
	maxPackedBytes, maxUnpackedBytes, maxExpansion, smallPart = 1 << 30, 8 << 30, 200, 8 << 20
)

func startsWith(in *bufio.Reader, magic string) bool {
	head, _ := in.Peek(len(magic))
	return string(head) == magic
}

// unpack takes off gzip or zstd.
func (r *Reader) unpack(in *bufio.Reader) (*bufio.Reader, error) {
	switch {
	case startsWith(in, gzipMagic):
		plain, err := gzip.NewReader(in)
		return bufio.NewReader(plain), r.damaged("gzip file", err)
	case startsWith(in, zstdMagic):
		plain, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
		return bufio.NewReader(plain), r.damaged("zstd file", err)
	}
	return in, nil
}

func (r *Reader) damaged(kind string, err error) error {
	if err == nil {
		return nil
	}
	return fault.Input("%s is a damaged %s, or was cut short (%w)", r.name, kind, err)
}

// startPacked reads the formats whose index stands at their end.
func (r *Reader) startPacked(in io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(in, maxPackedBytes+1))
	switch r.unit = "row"; {
	case err != nil:
		return r.damaged("file", err)
	case len(data) > maxPackedBytes:
		return fault.Input("%s is larger than the limit of %d GB for its format: save it as CSV or JSON Lines", r.name, maxPackedBytes>>30)
	case bytes.HasPrefix(data, []byte(parquetMagic)):
		return r.startParquet(data)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return r.damaged("workbook", err)
	}
	// The zip reader holds each part to its declared size, so these sizes can be trusted.
	room := uint64(min(maxUnpackedBytes, smallPart+maxExpansion*int64(len(data))))
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return fault.Input("%s unpacks to more than the limit of %d times its size or %d GB: save it as CSV", r.name, maxExpansion, maxUnpackedBytes>>30)
		}
		room -= part.UncompressedSize64
	}
	if samples, _ := fs.Glob(archive, "samples/*_epoch_*.json"); len(samples) > 0 {
		archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
		return r.startObjects("Inspect log", numbered(samples, func(name string) (string, error) {
			sample, err := fs.ReadFile(archive, name)
			return string(sample), r.damaged("Inspect log", err)
		}))
	}
	// Google Forms hands over its responses as an archive of one file.
	if len(archive.File) == 1 && path.Ext(archive.File[0].Name) != ".xml" && !r.unzipped {
		content, err := archive.File[0].Open()
		if r.unit, r.unzipped = "line", true; err != nil {
			return r.damaged("zip archive", err)
		}
		return r.start(bufio.NewReader(content))
	}
	if parts, _ := fs.Glob(archive, "[xX][lL]/[wW]orkbook.xml"); len(parts) == 0 {
		return fault.Input("%s is a zip archive but not an xlsx workbook: unpack it, or save it as xlsx or CSV", r.name)
	}
	return r.startWorkbook(data)
}

var nanAsNull = json.WithMarshalers(json.JoinMarshalers(json.MarshalToFunc(finite[float32]), json.MarshalToFunc(finite[float64])))

func finite[F float32 | float64](out *jsontext.Encoder, x F) error {
	if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
		return out.WriteToken(jsontext.Null)
	}
	return errors.ErrUnsupported // which leaves it to the usual way
}

// startParquet reads each row as the JSON object that it would be, so that nesting means the same.
func (r *Reader) startParquet(data []byte) error {
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return r.damaged("Parquet file", err)
	}
	rows, number := parquet.NewReader(file), 0
	r.closers = append(r.closers, rows.Close)
	return r.startObjects("Parquet", func() (object, error) {
		row := map[string]any{}
		if number++; int64(number) > file.NumRows() {
			return object{}, io.EOF
		} else if err := rows.Read(&row); err != nil {
			return object{}, r.damaged("Parquet file", errors.New(err.Error())) // an early end must not pass for io.EOF
		}
		text, err := json.Marshal(row, nanAsNull, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		return object{number, string(text)}, r.damaged("Parquet file", err)
	})
}
