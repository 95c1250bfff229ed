package shown

import (
	"cmp"
	"context"
	"slices"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// ImagesPane is the pane that a grid opens on.
const ImagesPane = "images"

// Lens picks out the replies that have some words, a label, or a value of any reading. The zero lens is none.
type Lens struct {
	Text   string `toml:"text,omitempty"`
	Image  string `toml:"image,omitempty"`
	Domain string `toml:"domain,omitempty"`
	Label  string `toml:"label,omitempty"`
	// Reading and Value are for any other reading, such as a lesson.
	Reading string `toml:"reading,omitempty"`
	Value   string `toml:"value,omitempty"`
}

// NewLens returns the lens on one value of a reading.
func NewLens(reading, value string) Lens {
	switch {
	case reading == "" || value == "":
		return Lens{}
	case reading == sample.Image:
		return Lens{Image: value}
	case reading == sample.Domain:
		return Lens{Domain: value}
	}
	return Lens{Reading: reading, Value: value}
}

// LensOf returns the lens on the reading that a filter selects by, if it has one.
func LensOf(where sample.Facets) Lens {
	for _, term := range where {
		if reading, ok := term.Reading(); ok {
			return NewLens(reading, term.Value)
		}
	}
	return Lens{}
}

// On reports whether the lens picks anything out.
func (l Lens) On() bool { return l != Lens{} }

// Narrow adds the lens to a query.
func (l Lens) Narrow(q engine.Query) engine.Query {
	q.Text, q.Image, q.Domain, q.Label = l.Text, l.Image, l.Domain, l.Label
	q.OwnText = true
	if l.Reading != "" {
		q.Where = q.Where.Having(l.Reading, l.Value)
	}
	return q
}

func (l Lens) String() string {
	switch {
	case l.Image != "":
		return "the image “" + l.Image + "”"
	case l.Domain != "":
		return "the domain “" + l.Domain + "”"
	case l.Reading != "":
		return "the " + l.Reading + " “" + l.Value + "”"
	case l.Label != "":
		return "the label “" + l.Label + "”"
	}
	return "“" + l.Text + "”"
}

// Matches are the selected model's replies under the lens. They are nil while there is none, or until they have been counted.
func (s *Study) Matches() *views.Matches {
	if !s.Lens.On() {
		return nil
	}
	view, query := s.View(), s.Lens.Narrow(engine.Query{Where: sample.Where(sample.Model, s.Model())})
	key := s.Key(query)
	s.matches.Want(&s.UI.Tasks, key, s.Version, func(ctx context.Context) (*views.Matches, error) { return view.Matches(ctx, query) })
	if !s.matches.Holds(key) {
		return nil
	}
	return s.matches.Value
}

// Search opens the bar in which a lens of words is typed.
func (s *Study) Search() {
	before := s.Lens
	s.UI.Post(dialog.Search(before.Text, func(text string) {
		if s.Lens = (Lens{Text: text}); text == before.Text {
			s.Lens = before
		}
	}, func(text string) {
		s.UI.Post(ui.Read{Query: engine.Query{Where: sample.Where(sample.Model, s.Model()), Text: text, Fold: true}})
	}))
}

// ChooseLens opens a menu of the labels, the domains and the commonest images.
func (s *Study) ChooseLens() {
	const mostImages = 500
	view, scope := s.View(), s.Scope()
	s.UI.Tasks.Go(func(ctx context.Context) task.Done {
		digests, err := views.Digests(ctx, view, scope, "")
		return func() {
			if err != nil {
				s.UI.Fail(err)
				return
			}
			item := func(name, kind string, lens Lens) dialog.Item {
				return dialog.Item{Label: name, Detail: kind, Keywords: kind, Current: lens == s.Lens, Do: func() { s.Lens = lens }}
			}
			var images, others []dialog.Item
			for _, d := range digests {
				for _, use := range d.Images[:min(len(d.Images), mostImages)] {
					images = append(images, item(use.Name, "image, in "+plain.Count(use.N, "reply"), Lens{Image: use.Name}))
					if use.Domain != "" && !slices.ContainsFunc(others, func(i dialog.Item) bool { return i.Label == use.Domain }) {
						others = append(others, item(use.Domain, "domain", Lens{Domain: use.Domain}))
					}
				}
			}
			for _, d := range digests {
				for _, use := range d.Others[:min(len(d.Others), mostImages)] {
					others = append(others, item(use.Name, use.Reading+", in "+plain.Count(use.N, "reply"), NewLens(use.Reading, use.Name)))
				}
			}
			for _, label := range s.Labels {
				others = append(others, item(label, "label", Lens{Label: label}))
			}
			s.UI.Post(dialog.Menu("Find an image, domain, lesson or label", append(images, others...)))
		}
	})
}

// HasImages reports whether the study's replies are read for images.
func (s *Study) HasImages() bool {
	return slices.ContainsFunc(s.Panes, func(p figure.Pane) bool { return p.Name == ImagesPane })
}

// Comparable reports whether the study has cells to set side by side.
func (s *Study) Comparable() bool { return len(s.concepts) > 0 && len(s.cultures) > 0 }

// Compare pins a part of the selection, or compares the part that is pinned with the same part of the selection now.
func (s *Study) Compare() {
	scope := s.Scope()
	for i, facet := range scope {
		scope[i].Value = cmp.Or(s.Selection.Get(facet.Name), facet.Value)
	}
	here := scope
	for _, facet := range []string{sample.Concept, sample.Culture} {
		here = here.With(facet, cmp.Or(s.Selection.Get(facet), s.Values[facet][0]))
	}
	if s.Pin != nil {
		other := slices.DeleteFunc(here, func(f sample.Facet) bool { return len(s.Pin.Only(f.Name)) == 0 })
		if slices.Equal(other, s.Pin) {
			s.UI.Tell("Move to something else first, or press Esc to drop the pin.")
			return
		}
		s.UI.Post(ui.Compare{A: s.Pin, B: other})
		s.Pin = nil
		return
	}
	items := []dialog.Item{
		{Label: here.Only(sample.Concept, sample.Culture).String(), Detail: "this cell", Do: func() { s.Pin = here }},
		{Label: here.Get(sample.Culture), Detail: "this culture, over all concepts", Do: func() {
			s.Pin = scope.With(sample.Culture, here.Get(sample.Culture))
		}},
	}
	for _, facet := range scope {
		name := func(value string) string { return cmp.Or(s.Shorten(value), "the main "+facet.Name) }
		values := slices.Compact(append([]string{s.Scope().Get(facet.Name)}, s.Values[facet.Name]...))
		others := slices.DeleteFunc(values, func(value string) bool { return value == facet.Value })
		if len(others) > 0 {
			items = append(items, dialog.Item{Label: name(facet.Value), Detail: "this " + facet.Name + ", over all cells", Do: func() {
				s.UI.Post(dialog.NamedChoice("With which "+facet.Name+"?", others, facet.Value, name, func(other string) {
					s.UI.Post(ui.Compare{A: scope, B: scope.With(facet.Name, other)})
				}))
			}})
		}
	}
	s.UI.Post(dialog.Menu("Compare", items))
}

// DrawAids shows the lens or the pin, and reports whether there is one.
func (s *Study) DrawAids(area canvas.Area) bool {
	switch matches := s.Matches(); {
	case s.Pin != nil:
		name := cmp.Or(s.Pin.Only(sample.Concept, sample.Culture).String(), s.Pin.String())
		hint := area.Muted().Text(" · move to another and press C · Esc drops it")
		widget.Badge(area, "PINNED", area.Accent()).Print(0, 0, area.Plain().Text(name), hint)
	case matches != nil:
		found, hint := s.Lens.String()+" is in "+plain.Count(len(matches.IDs), "reply"), " · Esc drops it"
		if matches.Elsewhere > 0 {
			hint = " · outside the answer in " + plain.Integer(matches.Elsewhere) + " more" + hint
		}
		widget.Badge(area, "LENS", area.Warning()).Print(0, 0, area.Plain().Text(found), area.Muted().Text(hint))
	case s.Lens.On() && s.matches.Err != nil:
		area.Print(0, 0, area.Bad().Text(s.matches.Err.Error()))
	case s.Lens.On():
		widget.Badge(area, "LENS", area.Warning()).Print(0, 0, area.Plain().Text(s.Lens.String()), area.Muted().Text(" · counting…"))
	}
	return s.Pin != nil || s.Lens.On()
}
