package present

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/picture"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/talk"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// A saved slide is a terminal of this size, which is 16 by 9, and a PNG is twice its pixels.
const slideW, slideH, pngScale = 117, 32, 2

// Export says which slides to save, and how.
type Export struct {
	Engine       *engine.Engine
	Study, Model string
	// Talk is nil for the study's story.
	Talk   *talk.Talk
	Theme  themes.Theme
	Format report.Format
}

func (p *presentation) save(format report.Format) {
	export := Export{p.study.Store.Engine, p.study.Name, p.study.Model(), p.talk, p.theme, format}
	p.ui.Tell("Saving the slides…")
	p.ui.Writes.Add(&p.ui.Tasks, func(ctx context.Context) task.Done {
		said, err := export.Save(ctx)
		return func() {
			if p.ui.Tell("%s", said); err != nil {
				p.ui.Fail(fmt.Errorf("the slides were not saved: %w", err))
			}
		}
	})
}

// Save plays the slides with no terminal, writes them to a new folder, and says what it did.
func (e Export) Save(ctx context.Context) (string, error) {
	name, frames, err := e.play(ctx)
	if err != nil {
		return "", err
	}
	folder := plain.FileName(name) + "-slides"
	for n := 2; ; n++ {
		if err = os.Mkdir(folder, 0o777); !errors.Is(err, fs.ErrExist) {
			break
		}
		folder = fmt.Sprintf("%s-slides-%d", plain.FileName(name), n)
	}
	var lacking string
	for i := 0; i < len(frames) && err == nil; i++ {
		var file []byte
		if file, err = e.encode(picture.New(frames[i]), &lacking); err == nil {
			err = os.WriteFile(filepath.Join(folder, fmt.Sprintf("%02d.%s", i+1, e.Format)), file, 0o666)
		}
	}
	said := fmt.Sprintf("Saved %s in %s.", plain.Count(len(frames), "slide"), folder)
	if lacking != "" {
		said += fmt.Sprintf(" Letters such as %.8s show as boxes in a PNG: save them as SVG.", lacking)
	}
	return said, err
}

func (e Export) encode(p *picture.Picture, lacking *string) ([]byte, error) {
	if e.Format == report.SVG {
		return p.SVG(), nil
	}
	image, unknown, err := p.Image(pngScale)
	var file bytes.Buffer
	if *lacking += unknown; err == nil {
		err = png.Encode(&file, image)
	}
	return file.Bytes(), err
}

func (e Export) play(ctx context.Context) (name string, frames []string, _ error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	link := &ui.Context{Tasks: task.Runner{Context: ctx}}
	store := &shown.Store{Engine: e.Engine, UI: link, Results: shown.Live}
	store.Open(e.Study, nil)
	if err := cmp.Or(link.Tasks.Settle(func() {}), store.Problem); err != nil {
		return "", nil, err
	}
	s, c := store.Study, &canvas.Canvas{Theme: &e.Theme, Quiet: true}
	s.Select(sample.Where(sample.Model, e.Model))
	s.Colour(c)
	p := &presentation{ui: link, study: s, panes: pane.NewSet(s), talk: e.Talk, body: words{}}
	for i := 0; i == 0 || i < len(p.slides()); i++ {
		p.at = i
		err := link.Tasks.Settle(func() { p.Draw(c.Clear(slideW, slideH)) })
		if gap, ok := p.body.(missing); ok {
			err = gap
		} else if q, ok := p.body.(*quote); ok {
			err = cmp.Or(err, q.slot.Err)
		}
		if err = cmp.Or(err, p.story.Err); err != nil {
			return "", nil, fmt.Errorf("slide %d: %w", i+1, err)
		}
		frames = append(frames, c.String())
	}
	return s.Name, frames, nil
}
