package pane

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/talk"
	"github.com/troposcope/troposcope/tui/internal/task"
)

// save writes the figure as it stands on screen to the working folder.
func (p *Pane) save(format report.Format) {
	view, asShown := p.study.View(), chart.AsShown(p.Chart, p.Figure)
	name := plain.FileName(p.study.Name + "-" + p.Figure.Name)
	p.ui.Tell("Saving…")
	p.ui.Writes.Add(&p.ui.Tasks, func(ctx context.Context) task.Done {
		var picture bytes.Buffer
		var path, warning string
		provenance, err := document.Provenance(ctx, view)
		if err == nil {
			options := report.FigureOptions{Provenance: &provenance, Warn: func(words string) { warning = words }}
			err = report.WriteFigure(&picture, asShown(), format, options)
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

func (p *Pane) copy() {
	if text := p.Pick().Copy; text != "" {
		p.ui.Copy("the prompt", plain.Text(text))
	} else if p.Figure.Scatter == nil {
		p.ui.Copy("the table", report.FigureText(chart.AsShown(p.Chart, p.Figure)()))
	} else if pick := p.Pick(); pick.Text != "" && pick.Where.Get(p.Figure.Scatter.SeriesFacet) != "" {
		p.ui.Copy("the reply", plain.Text(pick.Text))
	} else {
		p.ui.Tell("Open a map with + and move to a point to copy its reply.")
	}
}

// Slide is the pane as it stands, for a talk.
func (p *Pane) Slide() talk.Slide {
	return talk.Slide{
		Title: p.Heading(), Pane: p.Name, Where: talk.PlaceOf(p.study.Selection), Choices: talk.PlaceOf(p.request().Choices),
		Lens: p.study.Lens, View: chart.ViewOf(p.Chart),
	}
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
