package values

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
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
	file, err := openFile(name, audit.Path(l.dir, name))
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := unzipped(name, file)
	if err != nil {
		return err
	}
	reader, err := sheet.NewReader(name, content, options)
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

func openFile(name, path string) (*os.File, error) {
	file, err := os.Open(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fault.Input("%s: %w", name, pathError.Err)
	}
	return file, err
}

// unzipped opens an archive of one file, which is how Google Forms hands over responses.
// Any other file is read as it is.
func unzipped(name string, file *os.File) (io.Reader, error) {
	const largest = 1 << 30
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	archive, _ := zip.NewReader(file, info.Size())
	if archive == nil || len(archive.File) != 1 {
		return file, nil
	}
	if archive.File[0].UncompressedSize64 > largest {
		return nil, fault.Input("%s unpacks to more than the limit of 1 GB", name)
	}
	content, err := archive.File[0].Open()
	if err != nil {
		return nil, fault.Input("%s: %w", name, err)
	}
	return content, nil
}
