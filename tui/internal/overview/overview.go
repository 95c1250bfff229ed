// Package overview is the first screen: what was asked, what was found, and what the model said.
package overview

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/arrivals"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// overview has two pages. The first shows words: the grid of images, or else a real example. The
// second shows the numbers.
type overview struct {
	study     *shown.Study
	all       *pane.Set
	arriving  func() bool
	sentences *sentences
	board     arrivals.Board

	// panes are those of the page. focus counts through them and then the sentences.
	panes  []*pane.Pane
	images *pane.Pane
	focus  int
	// alone gives the screen to the focus, and watching to the replies that arrive.
	numbers, alone, watching, wasArriving bool
}

// New makes the overview of a study. Arriving reports whether its replies are coming in.
func New(all *pane.Set, arriving func() bool) ui.Screen {
	return &overview{study: all.Study, all: all, arriving: arriving, sentences: &sentences{ui: all.Study.UI, study: all.Study}}
}

// choosePanes puts the numbers beside the images where there is room for both.
func (o *overview) choosePanes(wide bool) {
	o.images, o.sentences.digest = o.all.Named("images"), o.all.Named("cell-images")
	numbers := slices.DeleteFunc(o.all.On(figure.Overview), func(p *pane.Pane) bool { return p == o.images || p == o.sentences.digest })
	if o.images != nil {
		numbers = testsLast(numbers)
	}
	if len(numbers) > 1 && numbers[0].Screens&figure.Map != 0 { // the first pane's cursor picks the cell, which a map's cannot
		numbers[0], numbers[1] = numbers[1], numbers[0]
	}
	if len(numbers) > 3 {
		numbers, o.sentences.digest = numbers[:3], cmp.Or(o.sentences.digest, numbers[3])
	}
	// The last pane is a table of tests, which a study may lack the cells for. It stays loaded, to come back when it has them.
	if last := len(numbers) - 1; last == 2 && !o.arriving() && o.focused() != numbers[last] && numbers[last].IsEmpty() {
		numbers[last].Load()
		numbers = numbers[:last]
	}
	lessons := o.lessonsPane()
	if !o.numbers && lessons != nil && lessons.Chart != nil && len(numbers) > 1 {
		numbers = []*pane.Pane{lessons, numbers[1], numbers[0]}
	}
	switch {
	case o.numbers:
		o.panes = numbers
	case lessons != nil && ShowsLessons(o.all):
		o.panes = []*pane.Pane{o.images, lessons}
	case o.images == nil:
		o.panes = numbers[:min(len(numbers), 1)]
	case wide && !o.study.Lens.On(): // through a lens the heatmap would repeat the counts that stand in for the images
		o.panes = append([]*pane.Pane{o.images}, numbers...)
	default:
		o.panes = append([]*pane.Pane{o.images}, slices.DeleteFunc(numbers, func(p *pane.Pane) bool { return p.Screens&figure.Map == 0 })...)
	}
	o.focus = min(o.focus, len(o.panes))
}

func testsLast(panes []*pane.Pane) []*pane.Pane {
	var others, tests []*pane.Pane
	for _, p := range panes {
		if p.Screens&figure.Tests != 0 {
			tests = append(tests, p)
		} else {
			others = append(others, p)
		}
	}
	return append(others, tests...)
}

func (o *overview) focused() *pane.Pane {
	if o.focus < len(o.panes) {
		return o.panes[o.focus]
	}
	return nil
}

func (o *overview) About() ui.About {
	const replies = "What the model said in the selected cell. ×3 stands for three replies that say nearly the same."
	about := ui.About{Title: "Replies", Paragraphs: []string{replies}}
	if p := o.focused(); p != nil {
		about = p.About()
	}
	return about
}

func (o *overview) Actions() []ui.Action {
	own := o.sentences.Actions()
	if p := o.focused(); p != nil {
		own = p.Actions()
	}
	other := "numbers"
	if o.numbers && o.images != nil {
		other = "images"
	} else if o.numbers {
		other = "example"
	}
	actions := slices.Insert(append(own, ui.Bind("esc", "show every pane", func() { o.alone = false }).When(o.alone)), 1,
		ui.Bind("n", "show the "+other, func() { o.numbers, o.focus = !o.numbers, 0 }).Hinted(other),
		ui.BindSteps("tab", "shift+tab", "tab", "go to the next pane", func(by int) {
			o.focus = ui.Cycle(o.focus, by, len(o.panes)+1)
		}).Hinted("pane"),
		ui.Bind("f", "fill the screen with the pane", func() { o.alone = !o.alone }),
	)
	for i, act := range actions {
		actions[i].Do = func(key string) {
			o.watching = false
			act.Do(key)
		}
	}
	watch := ui.Bind("a", "show each culture's latest reply, or the panes", func() { o.watching = !o.watching }).
		When(arrivals.Facet(o.study) != "")
	if o.watching {
		watch = watch.Hinted("panes").First()
	}
	// The overview names L, so here a map pans to the right only by its arrow.
	lessons := ui.Bind("L", "turn from images to lessons and back", func() { o.study.UI.Post(ui.Press("L")) })
	lessons = lessons.Hinted("lessons").When(o.images != nil)
	return append(slices.Insert(actions, 1, lessons), watch)
}

func (o *overview) Draw(area canvas.Area) {
	const wideW, wideH = 150, 40
	o.choosePanes(area.W >= wideW && area.H >= wideH)
	o.load()
	const headRows = 4
	arriving, rows := o.arriving() && o.images != nil && !o.numbers && !ShowsLessons(o.all), 3*len(o.study.Values[sample.Culture])+2
	// The head gives way where that lets every culture's reply be seen.
	if crowded := o.watching && area.H >= rows && area.H < rows+headRows; area.H >= 12 && !o.alone && !crowded {
		area = o.drawHead(area)
	}
	_, tall := o.size(0, area.W)
	// The grid's size is not known when a run starts, so the room for both goes by its least.
	both := area.H > min(len(o.study.Values[sample.Concept])+3, area.H/2)+rows
	if arriving != o.wasArriving {
		o.wasArriving, o.watching = arriving, arriving && !both
	}
	switch {
	case o.watching:
		o.drawBoard(area)
	case o.alone || area.W < 60 || area.H < 14 || len(o.panes) == 0:
		if p := o.focused(); p != nil {
			p.Draw(area)
		} else {
			o.drawSentences(area)
		}
	case arriving && o.focus == 0 && both:
		grid, rest := area.Top(min(area.H-rows, max(tall, area.H*2/5)))
		o.drawPanes([]canvas.Area{grid})
		o.drawBoard(rest)
	case o.quotes(area): // the quotation's frame stands in for the reading
		o.drawPanes(o.layout(area))
	default:
		reading, area := area.Bottom(1)
		o.drawPanes(o.layout(area))
		if p := o.focused(); p != nil {
			reading.Inset(1, 0).Print(0, 0, p.Pick().Readout(area.Canvas)...)
		} else if notes := o.panes[0].Notes(); len(notes) > 0 { // the pane may be out of sight, and its last caveat is the study's
			reading.Inset(1, 0).Print(0, 0, area.Warning().Text("! "+notes[len(notes)-1]))
		}
	}
}

// load gives the first pane the cores until it has something to show. Its cursor then fills in
// whatever the selection lacks, so that the other panes show the same cell.
func (o *overview) load() {
	if len(o.panes) == 0 {
		return
	}
	o.panes[0].Load()
	for _, facet := range o.panes[0].Pick().Where {
		if o.study.Selection.Get(facet.Name) == "" && (facet.Name == sample.Concept || facet.Name == sample.Culture) {
			o.study.Select(sample.Facets{facet})
		}
	}
}

// drawPanes draws each pane, and then the sentences, where it has a place.
func (o *overview) drawPanes(places []canvas.Area) {
	said := map[string]bool{}
	for i, place := range places {
		switch {
		case place.Empty():
		case i == len(o.panes):
			o.drawSentences(place)
		default:
			if o.panes[0].Figure != nil || o.focus == i {
				o.panes[i].Load()
			}
			o.panes[i].DrawSmall(place, o.focus == i, func() { o.focus = i }, said)
		}
	}
}

// drawSentences follows the first pane's cursor, which is itself in step with every other.
func (o *overview) drawSentences(area canvas.Area) {
	where := o.study.Selection
	if len(o.panes) > 0 {
		if o.panes[0].Figure == nil {
			widget.Frame(area, "Replies", false)
			return
		}
		if pick := o.panes[0].Pick(); pick.Where != nil {
			where = pick.Where
		}
	}
	o.sentences.draw(area, where, o.focused() == nil, func() { o.focus = len(o.panes) })
}

func (o *overview) drawBoard(area canvas.Area) {
	const mostToCount = 20_000
	where, title := o.study.Scope(), "The latest reply in each "+arrivals.Facet(o.study)
	if tally, _ := o.study.Tally(); tally.Planned > mostToCount && o.study.Comparable() {
		where = where.With(sample.Concept, cmp.Or(o.study.Selection.Get(sample.Concept), o.study.Values[sample.Concept][0]))
		title += ", for " + where.Get(sample.Concept)
	}
	o.board.Load(o.study, where)
	o.board.Draw(widget.Frame(area, title, o.watching), true)
}

const headLabelW = 7

// drawHead says what was asked and what was found.
func (o *overview) drawHead(area canvas.Area) canvas.Area {
	intro, summary, text := o.study.Intro(), o.study.Summary(), area.Inset(1, 0)
	labels, text := text.Left(headLabelW)
	asked, found, word := area.Plain().Text(intro.Asked), area.Muted().Text("working…"), area.Muted()
	switch {
	case summary.Err != nil:
		found = area.Bad().Text(summary.Err.Error())
	case len(summary.Value) > 0:
		top := summary.Value[0]
		if found = area.Plain().With(canvas.Bold).Text(o.study.Shorten(top.Text)); top.Supported {
			word = area.Good().With(canvas.Bold)
		}
		area.Sub(0, 0, area.W, 2).OnClick(func() { o.all.Open(top) })
	case summary.Loaded():
		found.Text = "Nothing yet."
	}
	first, second := text.Wrap(text.W, 2, asked), text.Wrap(text.W, 2+min(area.H/26, 1), found)
	if line := o.onlyImages(area.Canvas); line != nil {
		if second = append(second, line); area.H < 26 {
			first = text.Wrap(text.W, 1, asked)
		}
	}
	if o.numbers && area.H < 26 {
		first = nil
	} else {
		labels.Print(0, 0, area.Muted().Text("Asked"))
		first = append(first, make([]canvas.Line, 1-min(len(first), 1))...)
	}
	labels.Print(0, len(first), word.Text("Found"))
	text.Lines(append(first, second...))
	rows := len(first) + len(second)
	if o.arriving() && text.W < 150 { // the finding's length changes, and the panes should hold still
		rows = len(first) + max(len(second), 2)
	}
	_, rest := area.Top(rows)
	return rest
}
