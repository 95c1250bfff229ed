// Package codebook is the screen on which an analyst joins and renames a study's images and lessons.
package codebook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/coding"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// loaded is the codebook, with the names that it counts.
type loaded struct {
	sheet *coding.Sheet
	names []coding.Joined
}

type screen struct {
	study *shown.Study
	slot  task.Slot[loaded]

	// listed holds the names that pass the filter, in the chosen order, and listedFrom the sheet that they are from.
	listed     []*coding.Joined
	listedFrom *coding.Sheet
	filter     string
	byDomain   bool
	scroll     canvas.Scroll
	// follow is the name that the cursor goes to once it is listed.
	follow coding.Code

	selected []coding.Code
	// done holds what undoes each change, the latest last. Only the queue of writes touches the changes.
	done []*coding.Change
}

// Open enters the codebook of a study.
func Open(study *shown.Study) {
	study.UI.Post(ui.Enter{Screen: &screen{study: study}})
}

func (s *screen) load() {
	view := s.study.Live
	s.slot.Want(&s.study.UI.Tasks, s.study.Key("codebook"), s.study.Version, func(ctx context.Context) (loaded, error) {
		sheet, err := coding.Read(ctx, view)
		if err != nil {
			return loaded{}, err
		}
		return loaded{sheet, sheet.Joined()}, nil
	})
	if s.listedFrom != s.slot.Value.sheet {
		s.list()
	}
}

// list applies the filter and the order, and keeps the cursor on its name.
func (s *screen) list() {
	at := s.follow
	if current := s.current(); current != nil && at.Name == "" {
		at = current.Code()
	}
	s.listed, s.listedFrom = nil, s.slot.Value.sheet
	for i := range s.slot.Value.names {
		if name := &s.slot.Value.names[i]; s.passes(name) {
			s.listed = append(s.listed, name)
		}
	}
	if s.byDomain {
		place := func(name *coding.Joined) uint { return uint(slices.Index(coding.Domains(), name.Domain)) } // none comes last
		slices.SortStableFunc(s.listed, func(a, b *coding.Joined) int { return cmp.Compare(place(a), place(b)) })
	}
	if i := slices.IndexFunc(s.listed, func(name *coding.Joined) bool { return name.Code().Key() == at.Key() }); i >= 0 {
		s.scroll.Cursor, s.follow = i, coding.Code{}
	}
	s.scroll.Move(0, len(s.listed))
}

func (s *screen) passes(name *coding.Joined) bool {
	text := strings.ToLower(strings.Join([]string{name.Reading, name.Concept, name.Name, name.Domain, memberNames(name)}, " "))
	isMissing := func(word string) bool { return !strings.Contains(text, word) }
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(s.filter)), isMissing)
}

func memberNames(name *coding.Joined) string {
	var names []string
	for _, member := range name.Members {
		names = append(names, member.Name)
	}
	return strings.Join(names, ", ")
}

func (s *screen) current() *coding.Joined {
	if s.scroll.Cursor >= len(s.listed) {
		return nil
	}
	return s.listed[s.scroll.Cursor]
}

// Actions implements [ui.Screen].
func (s *screen) Actions() []ui.Action {
	current := s.current()
	listed := current != nil
	joined := listed && len(current.Members) > 0
	verb, order := "rename", "by domain"
	if len(s.selected) > 1 {
		verb = fmt.Sprint("join ", len(s.selected))
	}
	if s.byDomain {
		order = "by count"
	}
	return []ui.Action{
		ui.Bind("esc", "drop the selection", func() { s.selected = nil }).When(len(s.selected) > 0),
		ui.UpAndDown("move", func(by int) { s.scroll.Move(by, len(s.listed)) }),
		ui.Bind("space", "select this name, or let it go", s.toggle).Hinted("select").When(listed),
		ui.Bind("J r", "join the selected names, or rename this one", s.askName).Hinted(verb).When(len(s.selected) > 0 || listed),
		ui.Bind("s", "split a joined name into those that were read", s.split).Hinted("split").When(joined),
		ui.Bind("u", "undo the last change", s.undo).Hinted("undo").When(len(s.done) > 0),
		ui.Bind("enter", "read its samples", s.read).Hinted("read").When(listed && current.N > 0),
		ui.Bind("/", "list only the names with some words", s.askFilter).Hinted("filter"),
		ui.Bind("o", "order the names "+order, func() {
			s.byDomain = !s.byDomain
			s.list()
		}).Hinted(order),
	}
}

// About implements [ui.Screen].
func (s *screen) About() ui.About {
	return ui.About{Title: "Codebook", Paragraphs: []string{
		"Every image and lesson of the study, with how many samples have it. Select the names that mean the same and join them.",
		"The grid, the emblems and the verdicts then count them as one, in later replies too. No reply is changed.",
		"An image that is renamed to none is counted as no image.",
	}}
}

func (s *screen) toggle() {
	code := s.current().Code()
	if at := slices.Index(s.selected, code); at >= 0 {
		s.selected = slices.Delete(s.selected, at, at+1)
	} else {
		s.selected = append(s.selected, code)
	}
	s.scroll.Move(1, len(s.listed))
}

func (s *screen) askFilter() {
	s.study.UI.Post(dialog.Search(s.filter, func(words string) {
		s.filter = words
		s.list()
	}, nil))
}

func (s *screen) read() {
	name := s.current()
	var where sample.Facets
	if name.Concept != "" {
		where = where.With(sample.Concept, name.Concept)
	}
	if collections := s.study.View().Values(sample.People, nil); len(collections) > 0 { // a name's count takes in people's texts
		for _, collection := range append(collections, "") {
			where = append(where, sample.Facet{Name: sample.People, Value: collection})
		}
	}
	s.study.UI.Post(ui.Read{Query: engine.Query{Where: where.Having(name.Reading, name.Name)}})
}

// chosen lists the selected names, the commonest first, or else the one under the cursor.
func (s *screen) chosen() (names []*coding.Joined) {
	for i := range s.slot.Value.names {
		if name := &s.slot.Value.names[i]; slices.Contains(s.selected, name.Code()) {
			names = append(names, name)
		}
	}
	if current := s.current(); len(names) == 0 && current != nil {
		return []*coding.Joined{current}
	}
	return names
}

func (s *screen) askName() {
	chosen := s.chosen()
	if len(chosen) == 0 {
		return
	}
	var codes []coding.Code
	var names []string
	for _, one := range chosen {
		codes, names = append(codes, one.Code()), append(names, one.Name)
	}
	first, sheet := chosen[0], s.slot.Value.sheet
	name, about := dialog.Line("Name", "", first.Name), dialog.Line("Definition", "", first.Definition)
	if first.Reading == sample.Image {
		about = dialog.Line("Domain", "", cmp.Or(first.Domain, "such as water, plant or vessel"))
	}
	form := &dialog.Form{Title: "Rename " + first.Name, Verb: "rename", Fields: []*dialog.Field{name, about}}
	if len(chosen) > 1 {
		form.Title, form.Verb = "Join "+plain.Count(len(chosen), first.Reading), "join"
		form.Intro = "Count these as one: " + strings.Join(names, ", ") + "."
	}
	form.Submit = func() error {
		target := first.Code()
		target.Name = cmp.Or(name.Text(), first.Name)
		change, err := sheet.Join(codes, target.Name, about.Text())
		if err != nil {
			return err
		}
		form.Close()
		s.selected, s.follow = nil, target
		s.store(change, "Counted as "+target.Name+".")
		return nil
	}
	s.study.UI.Post(form)
}

func (s *screen) split() {
	name := s.current()
	s.store(s.slot.Value.sheet.Split(name), "Split "+name.Name+".")
}

func (s *screen) store(change coding.Change, said string) {
	if change.IsEmpty() {
		s.study.UI.Tell("Nothing has changed.")
		return
	}
	undo := new(coding.Change)
	s.done = append(s.done, undo)
	s.write(&change, undo, said+" u undoes it.")
}

func (s *screen) undo() {
	last := s.done[len(s.done)-1]
	s.done = s.done[:len(s.done)-1]
	s.write(last, new(coding.Change), "Undid the last change.")
}

func (s *screen) write(change, undo *coding.Change, said string) {
	study := s.study
	study.UI.Writes.Add(&study.UI.Tasks, func(ctx context.Context) task.Done {
		var err error
		*undo, err = coding.Store(ctx, study.Live, *change)
		update := study.Reread(ctx)
		return func() {
			update()
			if err != nil {
				study.UI.Fail(fmt.Errorf("the codebook was not changed: %w", err))
				return
			}
			study.UI.Tell("%s", said)
		}
	})
}
