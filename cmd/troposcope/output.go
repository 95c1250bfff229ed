package main

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/survey"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/store"
)

// writeOutput writes to stdout, or to the file at path, which is replaced only once it is whole.
func (a *app) writeOutput(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return writeStream(cmd.OutOrStdout(), write)
	}
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked // or the link itself would be replaced
	}
	target := path + "." + rand.Text()[:8] + ".tmp"
	if info, err := os.Stat(path); err == nil {
		if own, err := os.Stat(a.db); err == nil && os.SameFile(info, own) {
			return fault.Input("%s is the store itself: name another file", path)
		}
		if info.IsDir() {
			return fault.Input("%s is a folder: name a file", path)
		}
		if !info.Mode().IsRegular() {
			target = path // a pipe or a device cannot be replaced
		} else if err := a.checkReplaceable(path); err != nil {
			return err
		}
	}
	file, err := os.Create(target)
	if errors.Is(err, fs.ErrNotExist) {
		return fault.Input("%s cannot be written: the folder %s does not exist", path, filepath.Dir(path))
	}
	if err != nil {
		return fault.Input("%s cannot be written: %w", path, errors.Unwrap(err))
	}
	err = errors.Join(writeStream(file, write), file.Close())
	if target == path {
		return err
	}
	defer os.Remove(target)
	if err != nil {
		return err
	}
	return os.Rename(target, path)
}

// checkReplaceable refuses to write over what cannot be made again.
func (a *app) checkReplaceable(path string) error {
	switch {
	case a.force:
		return nil
	case store.IsStore(path):
		return fault.Input("%s is a store, and its replies would be lost: name another file, or give --force", path)
	case survey.HoldsAnswers(path):
		return fault.Input("%s holds people's answers, which would be lost: name another file, or give --force", path)
	case marks.HoldsAnswers(path):
		return fault.Input("%s holds a reviewer's answers, which would be lost: name another file, or give --force", path)
	}
	return nil
}

// addForce gives --force to each command that may replace a file.
func addForce(a *app, cmd *cobra.Command) {
	neverReplaces := cmd.Name() == "init"
	if cmd.Flags().Lookup("output") != nil && !neverReplaces || cmd.Flags().Lookup("unheld") != nil {
		cmd.Flags().BoolVar(&a.force, "force", false, "replace the file even if it is a store, or holds a person's answers")
	}
	for _, child := range cmd.Commands() {
		addForce(a, child)
	}
}

// writeSpreadsheet writes a table as CSV that people will edit.
func (a *app) writeSpreadsheet(cmd *cobra.Command, path string, t *table.Table) error {
	return a.writeOutput(cmd, path, func(w io.Writer) error {
		// Without this mark, Excel garbles every script but Latin.
		if path != "" && path != "-" {
			if _, err := io.WriteString(w, "\ufeff"); err != nil {
				return err
			}
		}
		return report.WriteTable(w, t, report.CSV)
	})
}

// writeStream gives a file or a pipe the exact text, and a terminal nothing that it would obey.
func writeStream(w io.Writer, write func(io.Writer) error) error {
	if !isTerminal(w) {
		return buffered(w, write)
	}
	lines := &plainLines{w: w}
	return errors.Join(buffered(lines, write), lines.flush(len(lines.held)))
}

// plainLines passes on whole lines, so that no escape sequence or character is split between two writes.
type plainLines struct {
	w    io.Writer
	held []byte
}

func (l *plainLines) Write(p []byte) (int, error) {
	l.held = append(l.held, p...)
	return len(p), l.flush(bytes.LastIndexByte(l.held, '\n') + 1)
}

func (l *plainLines) flush(n int) error {
	_, err := io.WriteString(l.w, plain.Text(string(l.held[:n])))
	l.held = l.held[n:]
	return err
}

// writeText sets a document as plain text, wrapped and styled if it goes to a terminal.
func writeText(w io.Writer, doc *report.Document) error {
	var options report.TextOptions
	if isTerminal(w) {
		options.Width = widthOf(w)
		options.Styled = os.Getenv("TERM") != "dumb"
	}
	return report.WriteText(w, doc, options)
}

func buffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}
