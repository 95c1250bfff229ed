package report

import (
	"bufio"
	"io"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/table"
)

// Write writes a whole report. JSON and CSV hold every table in full. Markdown, LaTeX and HTML are
// for reading: they leave out the long tables and shorten huge ones, and say so.
func Write(w io.Writer, doc *Document, format Format) error {
	return write(w, doc, format, map[Format]func(*bufio.Writer, *Document){
		JSON: writeJSONDocument, CSV: writeCSVDocument, LaTeX: writeLaTeXDocument, HTML: writeHTMLDocument,
		Markdown: func(out *bufio.Writer, doc *Document) { compose(markdown{out}, doc) },
	})
}

// WriteTable writes every row of one table. JSON is an array of objects, with null for what is
// undefined. JSON and CSV keep full precision and the exact text, except that CSV puts an apostrophe
// before text that a spreadsheet would run. LaTeX is a booktabs table to put in a document, and
// HTML is a page.
func WriteTable(w io.Writer, t *table.Table, format Format) error {
	return write(w, t, format, map[Format]func(*bufio.Writer, *table.Table){
		JSON: writeJSONTable, CSV: writeCSVTable, LaTeX: writeLaTeXTable, HTML: writeHTMLTable, Markdown: writeMarkdownTable,
	})
}

func write[T any](w io.Writer, what T, format Format, writers map[Format]func(*bufio.Writer, T)) error {
	if writers[format] == nil {
		known := []string{string(Markdown), string(CSV), string(JSON), string(LaTeX), string(HTML)}
		return fault.Unknown("format", string(format), known)
	}
	out := bufio.NewWriter(w)
	writers[format](out, what)
	return out.Flush()
}
