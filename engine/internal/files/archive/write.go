package archive

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/troposcope/troposcope/store"
)

// Writer writes one study into a folder. After an error, later calls do nothing, and [Writer.Close] returns it.
type Writer struct {
	dir      string
	manifest manifest
	files    map[string]*output
	// facets names the columns that say whose each vector is.
	facets      []string
	vectorFiles map[string]string
	err         error

	// These are reused for each row of vectors.
	line  []byte
	cells bytes.Buffer
	csv   *csv.Writer
}

type output struct {
	*bufio.Writer
	file *os.File
}

// NewWriter starts the records of a study whose groups have these facets.
func NewWriter(dir string, study store.Study, facets []string) *Writer {
	w := &Writer{
		dir: dir, facets: facets, files: map[string]*output{}, vectorFiles: map[string]string{},
		manifest: manifest{
			Format: format, Name: study.Name, Settings: study.Spec, Inputs: study.Inputs, Notes: study.Notes,
			Vectors: map[string]string{}, Rows: map[string]int{},
		},
	}
	w.csv = csv.NewWriter(&w.cells)
	return w
}

// write appends to a file, which it creates the first time.
func (w *Writer) write(name string, content []byte) {
	if w.err == nil && w.files[name] == nil {
		path := filepath.Join(w.dir, filepath.FromSlash(name))
		if w.err = os.MkdirAll(filepath.Dir(path), 0o777); w.err != nil {
			return
		}
		var file *os.File
		if file, w.err = os.Create(path); w.err == nil {
			w.files[name] = &output{bufio.NewWriterSize(file, 256<<10), file}
		}
	}
	if w.err == nil {
		_, w.err = w.files[name].Write(content)
	}
}

func writeLines[T line](w *Writer, name string, records ...T) {
	for _, record := range records {
		encoded, err := json.Marshal(record)
		w.err = cmp.Or(w.err, err)
		w.write(name, append(encoded, '\n'))
		w.manifest.Rows[name]++
	}
}

// Plans writes which series fills which group, in lines of a length that any reader takes.
func (w *Writer) Plans(plans []store.Plan) {
	const groupsInLine = 1000
	for _, p := range plans {
		for p.Groups = range slices.Chunk(p.Groups, groupsInLine) {
			writeLines(w, planFile, p)
		}
	}
}

// Sentinel writes what tells an embedder from another of its name, if the store has it.
func (w *Writer) Sentinel(embedder string, vector []float32) {
	if vector != nil {
		writeLines(w, sentinelsFile, sentinel{embedder, vector})
	}
}

// Series writes the records of one prompt.
func (w *Writer) Series(description store.Description, s store.Series) {
	writeLines(w, promptsFile, prompt{description.Series, description.JSON})
	writeLines(w, repliesFile, s.Replies...)
	writeLines(w, failuresFile, s.Failures...)
	writeLines(w, marksFile, s.Marks...)
}

// Close writes the manifest and closes the files.
func (w *Writer) Close() error {
	encoded, err := json.MarshalIndent(w.manifest, "", "  ")
	w.write(manifestFile, append(encoded, '\n'))
	err = errors.Join(w.err, err)
	for _, out := range w.files {
		if closeErr := errors.Join(out.Flush(), out.file.Close()); err == nil {
			err = closeErr
		}
	}
	return err
}
