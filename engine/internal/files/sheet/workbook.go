package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/fault"
)

const (
	maxWorkbookBytes = 1 << 30
	maxUnpackedBytes = 8 << 30
	// Real workbooks unpack to between 5 and 50 times their size.
	maxExpansion = 200
	smallPart    = 8 << 20
)

// workbook is an xlsx file. Only the few parts that hold values are read, and worksheets are
// streamed, which a general library would not do within these limits.
type workbook struct {
	reader *Reader
	parts  map[string]*zip.File
	// names and paths list the worksheets that are not hidden.
	names, paths []string
	texts        []string
	// dated marks the cell styles that show a number as a date.
	dated    []bool
	from1904 bool
}

func (r *Reader) startWorkbook(in io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(in, maxWorkbookBytes+1))
	if err != nil {
		return fault.Input("%s: %w", r.name, err)
	}
	if len(data) > maxWorkbookBytes {
		return fault.Input("%s is larger than the limit of %d GB for a workbook: save it as CSV", r.name, maxWorkbookBytes>>30)
	}
	r.countsRows = true
	w := &workbook{reader: r, parts: map[string]*zip.File{}}
	if err := w.open(data); err != nil {
		return err
	}
	chosen, err := r.choose("sheet", w.names, w.columns)
	if err != nil {
		return err
	}
	merges, err := w.readMerges(chosen)
	if err != nil {
		return err
	}
	rows, err := w.worksheet(chosen)
	if err != nil {
		return err
	}
	r.format, rows.merges = "xlsx", merges
	return r.startGrid(rows, false)
}

func (w *workbook) damaged(err error) error {
	return fault.Input("%s is a damaged workbook, or was cut short (%w)", w.reader.name, err)
}

func (w *workbook) open(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return w.damaged(err)
	}
	// The zip reader holds each part to its declared size, so these sizes can be trusted.
	room := uint64(min(maxUnpackedBytes, smallPart+maxExpansion*int64(len(data))))
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return fault.Input("%s unpacks to more than the limit of %d times its size or %d GB: save it as CSV",
				w.reader.name, maxExpansion, maxUnpackedBytes>>30)
		}
		room -= part.UncompressedSize64
		w.parts[strings.ToLower(part.Name)] = part
	}
	if w.parts["xl/workbook.xml"] == nil {
		return fault.Input("%s is a zip archive but not an xlsx workbook: unpack it, or save it as xlsx or CSV", w.reader.name)
	}
	for _, read := range []func() error{w.readSheets, w.readTexts, w.readStyles} {
		if err := read(); err != nil {
			return w.damaged(err)
		}
	}
	return nil
}

// each decodes every element of one name in a part, if the workbook has that part.
func each[T any](w *workbook, part, element string, use func(T)) error {
	if w.parts[part] == nil {
		return nil
	}
	in, err := w.parts[part].Open()
	if err != nil {
		return err
	}
	defer in.Close()
	for stream := newElements(in); ; {
		var value T
		if err := stream.next(element, &value); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		use(value)
	}
}

// elements streams XML, and bounds how much of it one element may take.
type elements struct {
	room    *io.LimitedReader
	decoder *xml.Decoder
}

func newElements(in io.Reader) elements {
	room := &io.LimitedReader{R: in}
	return elements{room, xml.NewDecoder(room)}
}

func (e elements) next(name string, into any) error {
	e.room.N = maxRowBytes
	for {
		token, err := e.decoder.Token()
		start, ok := token.(xml.StartElement)
		if ok = ok && start.Name.Local == name; ok {
			err = e.decoder.DecodeElement(into, &start)
		}
		if err != nil && e.room.N == 0 {
			return fmt.Errorf("a row is longer than the limit of %d MB", maxRowBytes>>20)
		}
		if err != nil || ok {
			return err
		}
	}
}

func (w *workbook) readSheets() error {
	type relationship struct {
		ID     string `xml:"Id,attr"`
		Target string `xml:"Target,attr"`
	}
	type sheet struct {
		Name  string `xml:"name,attr"`
		State string `xml:"state,attr"`
		ID    string `xml:"id,attr"`
	}
	type book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheet `xml:"sheets>sheet"`
	}
	paths := map[string]string{}
	err := each(w, "xl/_rels/workbook.xml.rels", "Relationship", func(r relationship) {
		target, absolute := strings.CutPrefix(strings.ToLower(r.Target), "/")
		if !absolute {
			target = path.Join("xl", target)
		}
		paths[r.ID] = target
	})
	err = errors.Join(err, each(w, "xl/workbook.xml", "workbook", func(b book) {
		w.from1904 = b.Properties.From1904
		for _, s := range b.Sheets {
			shown := s.State == "" || s.State == "visible" || s.Name == w.reader.options.Sheet
			if shown && w.parts[paths[s.ID]] != nil {
				w.names, w.paths = append(w.names, s.Name), append(w.paths, paths[s.ID])
			}
		}
	}))
	if err == nil && len(w.names) == 0 {
		return errors.New("it has no worksheet")
	}
	return err
}

func (w *workbook) readTexts() error {
	return each(w, "xl/sharedstrings.xml", "si", func(text richText) { w.texts = append(w.texts, text.String()) })
}

func (w *workbook) readStyles() error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	type styles struct {
		Formats []format `xml:"numFmts>numFmt"`
		Cells   []format `xml:"cellXfs>xf"`
	}
	return each(w, "xl/styles.xml", "styleSheet", func(s styles) {
		dated := map[int]bool{14: true, 15: true, 16: true, 17: true, 22: true}
		for _, f := range s.Formats {
			dated[f.ID] = showsDate(f.Code)
		}
		for _, style := range s.Cells {
			w.dated = append(w.dated, dated[style.ID])
		}
	})
}

// showsDate looks for a year or a day in a number format, outside its quotes and brackets.
func showsDate(code string) bool {
	var closing byte
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case closing != 0:
			if c == closing {
				closing = 0
			}
		case c == '"':
			closing = '"'
		case c == '[':
			closing = ']'
		case c == '\\':
			i++
		case strings.IndexByte("ydYD", c) >= 0:
			return true
		}
	}
	return false
}

// columns gives the names that a worksheet's table would have.
func (w *workbook) columns(sheet int) []string {
	rows, err := w.worksheet(sheet)
	if err != nil {
		return nil
	}
	defer rows.close()
	head, _ := readHead(rows, headerSearch)
	if len(head) == 0 {
		return nil
	}
	return head[w.reader.options.headerIndex(head)].texts()
}
