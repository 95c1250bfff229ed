package sheet

import (
	"bytes"
	"errors"
	"io"
	"math"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/files/textfile"
)

// A page is unpacked whole. Writers end theirs between 1 and 100 MB.
const (
	maxPageBytes  = 256 << 20
	maxPageValues = 26 << 20
	// valueBytes is what a value counts for in the length of its row, besides its text.
	valueBytes = 8
)

// startParquet reads each row as the JSON object that it would be, so that nesting means the same.
func (r *Reader) startParquet(data []byte) error {
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return r.damagedParquet(err)
	}
	if err := r.checkParquet(file, data); err != nil {
		return err
	}
	source := parquet.NewReader(file)
	r.closers = append(r.closers, source.Close)
	rows := &parquetRows{reader: r, file: file, rows: source, row: make([]parquet.Row, 1)}
	return r.startObjects("Parquet", rows.next)
}

// damagedParquet keeps only the words of the error, since an early end must not pass for io.EOF.
func (o *origin) damagedParquet(err error) error {
	return o.damaged("Parquet file", errors.New(err.Error()))
}

// checkParquet refuses a file by the sizes that it declares, since a few bytes can unpack to gigabytes.
func (o *origin) checkParquet(file *parquet.File, data []byte) error {
	if file.NumRows() > maxRows {
		return o.tooManyRows()
	}
	for _, group := range file.Metadata().RowGroups {
		for _, column := range group.Columns {
			chunk := &column.MetaData
			if max(chunk.TotalUncompressedSize, valueBytes*chunk.NumValues)/max(group.NumRows, 1) > maxRowBytes {
				return o.tooLargeColumn(chunk)
			}
			if err := o.checkPages(chunk, data); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *origin) checkPages(chunk *format.ColumnMetaData, data []byte) error {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset > 0 {
		start = chunk.DictionaryPageOffset
	}
	pages := bytes.NewBuffer(data[start : start+chunk.TotalCompressedSize])
	headers := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(pages))
	for pages.Len() > 0 {
		var page format.PageHeader
		if err := headers.Decode(&page); err != nil {
			return o.damagedParquet(err)
		}
		values := max(page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues)
		if page.UncompressedPageSize > maxPageBytes || values > maxPageValues {
			return o.tooLargeColumn(chunk)
		}
		pages.Next(max(int(page.CompressedPageSize), 0))
	}
	return nil
}

func (o *origin) tooLargeColumn(chunk *format.ColumnMetaData) error {
	return fault.Input("%s, column %s: it unpacks to more than the limit of %d MB for a row, or %d MB for a page",
		o.name, quote(chunk.PathInSchema[0]), maxRowBytes>>20, maxPageBytes>>20)
}

type parquetRows struct {
	reader *Reader
	file   *parquet.File
	rows   parquet.RowReader
	// row is reused from one call to the next.
	row    []parquet.Row
	number int
	total  int64
}

func (p *parquetRows) next() (object, error) {
	if p.number++; int64(p.number) > p.file.NumRows() {
		return object{}, io.EOF
	}
	if n, err := p.rows.ReadRows(p.row); n == 0 {
		return object{}, p.reader.damagedParquet(errors.Join(io.ErrUnexpectedEOF, err))
	}
	if err := p.checkSize(p.row[0]); err != nil {
		return object{}, err
	}
	row := map[string]any{}
	if err := p.file.Schema().Reconstruct(&row, p.row[0]); err != nil {
		return object{}, p.reader.damagedParquet(err)
	}
	text, err := json.Marshal(row, nanAsNull, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return object{}, p.reader.damagedParquet(err)
	}
	return object{p.number, string(text)}, nil
}

func (p *parquetRows) checkSize(row parquet.Row) error {
	size := valueBytes * len(row)
	for _, value := range row {
		if value.Kind() == parquet.ByteArray {
			size += len(value.ByteArray())
		}
	}
	if size > maxRowBytes {
		return p.reader.errorAt(p.number, "%w", errLongRow)
	}
	if p.total += int64(size); p.total > textfile.MostBytes {
		return textfile.TooLarge(p.reader.name)
	}
	return nil
}

var nanAsNull = json.WithMarshalers(json.JoinMarshalers(json.MarshalToFunc(finite[float32]), json.MarshalToFunc(finite[float64])))

func finite[F float32 | float64](out *jsontext.Encoder, x F) error {
	if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
		return out.WriteToken(jsontext.Null)
	}
	return errors.ErrUnsupported // which leaves it to the usual way
}
