package pane

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode"

	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/task"
)

// save writes the figure as it stands on screen to the working folder.
func (p *Pane) save(format report.Format) {
	view, asShown := p.study.View(), chart.AsShown(p.Chart, p.Figure)
	name := fileName(p.study.Name + "-" + p.Figure.Name)
	p.ui.Tell("Saving…")
	p.ui.Writes.Add(&p.ui.Tasks, func(ctx context.Context) task.Done {
		var picture bytes.Buffer
		var path, warning string
		provenance, err := view.Provenance(ctx)
		if err == nil {
			err = report.WriteFigure(&picture, asShown(), format, report.FigureOptions{Provenance: &provenance, Warn: func(words string) { warning = words }})
		}
		if err == nil {
			path, err = writeNew(name, string(format), picture.Bytes())
		}
		return func() {
			if p.ui.Tell("Saved %s. %s", path, warning); err != nil {
				p.ui.Fail(fmt.Errorf("the figure was not saved: %w", err))
			}
		}
	})
}

func fileName(words string) string {
	const longest = 60
	parts := strings.FieldsFunc(words, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
	name := []rune(strings.Join(parts, "-"))
	return string(name[:min(len(name), longest)])
}

// writeNew numbers a name that is taken, so that it replaces no file.
func writeNew(name, extension string, content []byte) (string, error) {
	path := name + "." + extension
	for n := 2; ; n++ {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			path = fmt.Sprintf("%s-%d.%s", name, n, extension)
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = file.Write(content)
		if err = errors.Join(err, file.Close()); err != nil {
			_ = os.Remove(path)
		}
		return path, err
	}
}
