package archive

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// keyColumn holds a vector's series and ID. Its letter keeps spreadsheets from taking it for a number.
const keyColumn, keyPrefix = "key", "k"

// VectorRow is a vector, with what an analyst needs to join it to the samples.
type VectorRow struct {
	Series store.Key
	store.Vector
	Facets sample.Facets
	// Of is the sample that has the text, if any.
	Of   *sample.Sample
	Text string
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9._-]+`)

// Vector writes one row of an embedder's file.
func (w *Writer) Vector(embedder string, row VectorRow) {
	name, ok := w.vectorFiles[embedder]
	if !ok {
		name = w.startVectors(embedder, len(row.Values))
	}
	var cells []string
	for _, facet := range w.facets {
		cells = append(cells, sheet.Defuse(row.Facets.Get(facet)))
	}
	key := keyPrefix + hex.EncodeToString(slices.Concat(row.Series[:], row.ID[:]))
	var index, part string
	if row.Of != nil {
		index, part = strconv.Itoa(row.Of.Index), strconv.Itoa(row.Of.Part)
	}
	cells = append(cells, index, sheet.Defuse(row.Text), part, key, strconv.Itoa(row.Chunks))
	w.line = append(w.line[:0], w.csvCells(cells)...)
	for _, x := range row.Values {
		w.line = strconv.AppendFloat(append(w.line, ','), float64(x), 'g', -1, 32)
	}
	w.line = append(w.line, '\n')
	w.write(name, w.line)
	w.manifest.Rows[name]++
}

func (w *Writer) startVectors(embedder string, width int) string {
	_, model, _ := strings.Cut(embedder, ":")
	short := strings.Trim(unsafeInName.ReplaceAllString(path.Base(model), "-"), ".-")
	name := "vectors.csv"
	if len(w.vectorFiles) > 0 {
		name = fmt.Sprintf("vectors-%d-%.60s.csv", len(w.vectorFiles)+1, short)
	}
	w.vectorFiles[embedder], w.manifest.Vectors[name] = name, embedder
	header := append(slices.Clone(w.facets), "index", "text", "part", keyColumn, "chunks")
	for i := range width {
		header = append(header, fmt.Sprint("v", i+1))
	}
	w.write(name, append(w.csvCells(header), '\n'))
	return name
}

// csvCells is a line without its end. It is valid until the next call.
func (w *Writer) csvCells(cells []string) []byte {
	w.cells.Reset()
	_ = w.csv.WriteAll([][]string{cells}) // a buffer takes everything
	return bytes.TrimSuffix(w.cells.Bytes(), []byte("\n"))
}

func (r *reader) vectors(name string) (rows int, _ error) {
	table, err := sheet.Open(r.path(name), sheet.Options{Others: true, Fields: []sheet.Field{
		{Name: keyColumn, Required: true}, {Name: "chunks", Required: true}, {Name: "v1", Required: true},
	}})
	if err != nil {
		return 0, err
	}
	defer table.Close()
	embedder := r.manifest.Vectors[name]
	for row, err := range table.Rows() {
		if err != nil {
			return rows, err
		}
		key, vector, err := readVector(row, table.Column("v1"), len(table.Columns()))
		if err != nil {
			return rows, err
		}
		if n := len(r.batch.Blocks); n == 0 || r.batch.Blocks[n-1].Series != key || r.batch.Blocks[n-1].Embedder != embedder {
			r.batch.Blocks = append(r.batch.Blocks, store.Block{Series: key, Embedder: embedder})
		}
		block := &r.batch.Blocks[len(r.batch.Blocks)-1]
		block.Vectors = append(block.Vectors, vector)
		if rows++; r.grow(4*len(vector.Values)) != nil {
			break
		}
	}
	return rows, r.err
}

func readVector(row *sheet.Row, first, end int) (key store.Key, vector store.Vector, _ error) {
	digits, id := []byte(strings.TrimPrefix(row.Text(keyColumn), keyPrefix)), store.ID{}
	cut := min(len(digits), hex.EncodedLen(len(key)))
	if err := cmp.Or(key.UnmarshalText(digits[:cut]), id.UnmarshalText(digits[cut:])); err != nil {
		return key, vector, row.Errorf(keyColumn, "%w", err)
	}
	chunks, _, err := row.Number("chunks")
	if err != nil {
		return key, vector, err
	}
	vector = store.Vector{ID: id, Chunks: int(max(0, min(chunks, 1e9))), Values: make([]float32, end-first)}
	for i := range vector.Values {
		x, present, err := row.NumberAt(first + i)
		if err != nil {
			return key, vector, err
		}
		if !present || x < -1.001 || x > 1.001 {
			return key, vector, row.ErrorfAt(first+i, "a number from -1 to 1 is wanted")
		}
		vector.Values[i] = float32(x)
	}
	return key, vector, nil
}
