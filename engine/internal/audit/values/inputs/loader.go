package inputs

import (
	"fmt"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/internal/files/textfile"
)

// loader reads a study's files, and gathers what there is to say about them.
type loader struct {
	dir   string
	notes []string
}

func (l *loader) notef(format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, args...))
}

// read calls each for every row of a file, after start has seen its columns.
func (l *loader) read(name string, options sheet.Options, start func(*sheet.Reader) error, each func(*sheet.Row) error) error {
	file, err := textfile.Open(audit.Path(l.dir, name))
	if err != nil {
		return err
	}
	defer file.Close()
	reader, err := sheet.NewReader(name, file, options)
	if err != nil {
		return err
	}
	defer reader.Close()
	if start != nil {
		if err := start(reader); err != nil {
			return err
		}
	}
	for row, err := range reader.Rows() {
		if err != nil {
			return err
		}
		if err := each(row); err != nil {
			return err
		}
	}
	l.notes = append(l.notes, reader.Summary().Notes()...)
	return nil
}
