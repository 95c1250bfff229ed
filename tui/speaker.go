package tui

import (
	"cmp"
	"context"
	"fmt"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/present"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/talk"
	"github.com/troposcope/troposcope/tui/internal/task"
)

// speaker knows the file of each study's talk: the one that was given, or that a slide was added to.
type speaker struct {
	store *shown.Store
	talks map[string]string
}

func (s *speaker) add(slide talk.Slide) {
	link, name := s.store.UI, s.store.Study.Name
	path := cmp.Or(s.talks[name], plain.FileName(name)+"-talk.toml")
	link.Writes.Add(&link.Tasks, func(context.Context) task.Done {
		number, err := talk.Append(path, name, slide)
		return func() {
			if err != nil {
				link.Fail(fmt.Errorf("the slide was not added: %w", err))
				return
			}
			s.talks[name] = path
			link.Tell("Added slide %d to %s. P plays it.", number, path)
		}
	})
}

// read reads the study's talk afresh, as the speaker may have edited it. With none, then gets nil.
func (s *speaker) read(then func(*talk.Talk)) {
	link, study := s.store.UI, s.store.Study
	path := s.talks[study.Name]
	if path == "" {
		then(nil)
		return
	}
	link.Writes.Add(&link.Tasks, func(context.Context) task.Done {
		t, err := talk.Load(path)
		return func() {
			if err == nil {
				err = t.Fits(study.Panes)
			}
			if err != nil {
				link.Fail(err)
			} else if s.store.Study == study {
				then(t)
			}
		}
	})
}

// withTalk checks the talk that the options name, and takes its study unless they name one.
func withTalk(options Options) (Options, *talk.Talk, error) {
	if options.Talk == "" {
		return options, nil, nil
	}
	t, err := talk.Load(options.Talk)
	if err != nil {
		return options, nil, err
	}
	options.Study = cmp.Or(options.Study, t.Study)
	return options, t, nil
}

// CheckTalk reads a talk's file, and returns the study that it is about, which may be "".
func CheckTalk(path string) (study string, _ error) {
	options, _, err := withTalk(Options{Talk: path})
	return options.Study, err
}

// CheckTalkOn checks a talk's file against the study that it is about.
func CheckTalkOn(view *engine.View, path string) error {
	t, err := talk.Load(path)
	if err != nil {
		return err
	}
	if err := t.Fits(view.Panes()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// SaveSlides writes the options' talk, or else their study's story, as numbered SVG or PNG files in
// a new folder within the working one. It returns a sentence that says where.
func SaveSlides(ctx context.Context, store *engine.Engine, options Options, format report.Format) (string, error) {
	options, t, err := withTalk(options)
	if err != nil {
		return "", err
	}
	if format != report.SVG && format != report.PNG {
		return "", fmt.Errorf("slides are saved as svg or png, not %q", format)
	}
	theme := cmp.Or(options.Theme, new(themes.ForBackground(false)))
	return present.Export{Engine: store, Study: options.Study, Talk: t, Theme: *theme, Format: format}.Save(ctx)
}
