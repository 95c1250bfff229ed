// Package talk reads and writes a talk: a small TOML file of slides, each a view of a study.
package talk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/shown"
)

// Talk is slides in order.
type Talk struct {
	Study  string  `toml:"study"`
	Slides []Slide `toml:"slide"`
}

// Slide names what to show, and never holds a result, so it stays true as the study grows.
// Posted as a message, it is added to the speaker's talk.
type Slide struct {
	Title string `toml:"title"`
	// Text stands below the title.
	Text string `toml:"text,omitempty"`
	// At most one of Show, Pane, Reply and Against is set. With none, the slide is its words alone.
	Show  string    `toml:"show,omitempty"`
	Pane  string    `toml:"pane,omitempty"`
	Reply sample.ID `toml:"reply,omitempty"`

	Where   Place      `toml:"where,omitempty,inline"`
	Against Place      `toml:"against,omitempty,inline"`
	Choices Place      `toml:"choices,omitempty,inline"`
	Lens    shown.Lens `toml:"lens,omitempty,inline"`
	chart.View
}

// What a slide can show besides a pane, a reply or a comparison.
const (
	Prompt   = "prompt"
	Examples = "examples"
	Summary  = "summary"
)

// Place gives facets or choices by name.
type Place map[string]string

// PlaceOf keeps the first value of each facet.
func PlaceOf(facets sample.Facets) Place {
	place := Place{}
	for _, facet := range slices.Backward(facets) {
		if facet.Value != "" {
			place[facet.Name] = facet.Value
		}
	}
	return place
}

// Facets are in the order of their names.
func (p Place) Facets() (facets sample.Facets) {
	for _, name := range slices.Sorted(maps.Keys(p)) {
		facets = append(facets, sample.Facet{Name: name, Value: p[name]})
	}
	return facets
}

const largestFile = 1 << 20

// decoder leaves bytes that are not UTF-8 for the parser to name, and composes accents as a study's names are.
func decoder() transform.Transformer {
	return transform.Chain(encoding.BOMOverride(transform.Nop), norm.NFC)
}

// Load reads a talk.
func Load(path string) (*Talk, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, decoder()), largestFile+1))
	if err != nil {
		return nil, err
	}
	var t Talk
	if len(text) > largestFile {
		err = errors.New("a talk is at most 1 MB")
	} else if err = explain(toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&t)); err == nil {
		err = t.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &t, nil
}

func explain(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: a talk has no key %q; `troposcope help presenting` lists them",
			line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("line %d: %s", line, strings.TrimPrefix(bad.Error(), "toml: "))
	}
	return err
}

func (t *Talk) check() error {
	if len(t.Slides) == 0 {
		return errors.New("the talk has no [[slide]]: press * in the explorer to add one")
	}
	for i, s := range t.Slides {
		subjects := min(len(s.Show), 1) + min(len(s.Pane), 1) + min(len(s.Reply), 1) + min(len(s.Against), 1)
		switch {
		case !slices.Contains([]string{"", Prompt, Examples, Summary}, s.Show):
			return fmt.Errorf("slide %d: show is %q: write %s, %s or %s", i+1, s.Show, Prompt, Examples, Summary)
		case subjects > 1:
			return fmt.Errorf("slide %d: give only one of show, pane, reply and against", i+1)
		case subjects == 0 && s.Title+s.Text == "":
			return fmt.Errorf("slide %d is empty", i+1)
		}
	}
	return nil
}

// Fits checks each slide's choices against the study's panes.
func (t *Talk) Fits(panes []figure.Pane) error {
	for i, slide := range t.Slides {
		at := slices.IndexFunc(panes, func(pane figure.Pane) bool { return pane.Name == slide.Pane })
		if at < 0 {
			continue
		}
		if err := views.CheckChoices(panes[at], slide.Choices.Facets()); err != nil {
			return fmt.Errorf("slide %d: %w", i+1, err)
		}
	}
	return nil
}

// Append adds a slide to the end of a talk, which it starts if need be, and returns its number.
// Whatever the speaker has written in the file stays as it is.
func Append(path, study string, slide Slide) (number int, _ error) {
	before, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		head, _ := toml.Marshal(map[string]string{"study": study})
		before, err = append([]byte("# Reorder, retitle or delete the slides. `troposcope help presenting` says more.\n"), head...), nil
	}
	if err != nil {
		return 0, err
	}
	added, err := toml.Marshal(struct {
		Slides []Slide `toml:"slide"`
	}{[]Slide{slide}})
	if err != nil {
		return 0, err
	}
	text, _, err := transform.Bytes(decoder(), before)
	var t Talk
	if text = slices.Concat(text, []byte("\n"), added); err == nil {
		err = explain(toml.Unmarshal(text, &t))
	}
	switch {
	case err != nil:
		return 0, fmt.Errorf("%s: %w", path, err)
	case t.Study != "" && t.Study != study:
		return 0, fmt.Errorf("%s is a talk on the study %s", path, t.Study)
	}
	// A full disk must not cost the speaker the slides that they have.
	if err := os.WriteFile(path+".new", text, 0o666); err != nil {
		return 0, errors.Join(err, os.Remove(path+".new"))
	}
	return len(t.Slides), os.Rename(path+".new", path)
}

// OfFinding is the slide of a finding, over its figure.
func OfFinding(f figure.Finding) Slide {
	where := slices.Concat(f.Show.Selection, f.Where.Place())
	return Slide{Title: f.Text, Text: f.Evidence(), Pane: f.Show.Pane, Where: PlaceOf(where), Choices: PlaceOf(f.Show.Choices)}
}
