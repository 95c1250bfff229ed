package probe

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/engine/study"
)

// Limits on what is read, so that a wrong file is refused before it fills the memory or a bill.
const (
	mostRows = 100_000
	// LongestText is in bytes.
	LongestText = 4000
	// TooLong is the reason for leaving out a row past it.
	TooLong = "a text of over 4000 bytes"
)

// Row is a row of an items file.
type Row struct {
	*sheet.Row
	File string
	// Ordinal counts the file's rows from 1, whatever titles and blank lines it has.
	Ordinal int
	Sheet   *sheet.Reader
}

// ReadRows visits every row of the study's items, or of the starter CSV if it names none.
func (src *Source) ReadRows(s *study.Study, starter string, fields []sheet.Field, visit func(Row) error) error {
	options := sheet.Options{Fields: fields}
	if s.Items == "" {
		reader, err := sheet.NewReader("starter items", strings.NewReader(starter), options)
		if err != nil {
			return err
		}
		return src.readSheet("starter items", reader, visit)
	}
	paths, err := itemFiles(audit.Path(s.Dir, s.Items))
	if err != nil {
		return err
	}
	src.Name = filepath.Base(s.Items)
	for _, path := range paths {
		reader, err := sheet.Open(path, options)
		if err != nil {
			return err
		}
		if err := src.readSheet(filepath.Base(path), reader, visit); err != nil {
			return err
		}
		for _, remark := range reader.Summary().Remarks {
			src.Note("%s: %s", filepath.Base(path), remark)
		}
	}
	return nil
}

func (src *Source) readSheet(name string, reader *sheet.Reader, visit func(Row) error) error {
	defer reader.Close()
	number := 0
	for row, err := range reader.Rows() {
		if err != nil {
			return err
		}
		src.Rows++
		if src.Rows > mostRows {
			return fault.Input("%s: a probe reads at most %d rows", row.Place(), mostRows)
		}
		number++
		if err := visit(Row{row, name, number, reader}); err != nil {
			return err
		}
	}
	return nil
}

var tableEndings = []string{".csv", ".tsv", ".xlsx", ".json", ".jsonl"}

// itemFiles expands a folder or a pattern into its tables.
func itemFiles(path string) ([]string, error) {
	dir, pattern := path, "*"
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		dir, pattern = filepath.Dir(path), filepath.Base(path)
		if err == nil || !strings.ContainsAny(pattern, "*?[") {
			return []string{path}, nil
		}
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fault.Input("items: %w", err)
	}
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		matches, _ := filepath.Match(pattern, name)
		hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$")
		if matches && !hidden && !entry.IsDir() && slices.Contains(tableEndings, strings.ToLower(filepath.Ext(name))) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	if len(paths) == 0 {
		return nil, fault.Input("items: %s has no file that ends in %s", path, strings.Join(tableEndings, ", "))
	}
	return paths, nil
}

// NoneUsable is the error for files whose every row was left out.
func (src *Source) NoneUsable(advice string) error {
	return fault.Input("no row gives an item: %s. %s", strings.Join(src.omissionNotes(), "; "), advice)
}
