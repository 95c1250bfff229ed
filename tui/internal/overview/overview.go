// Package overview is the first screen.
package overview

import (
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/pane"
	"github.com/troposcope/troposcope/tui/internal/reply"
	"github.com/troposcope/troposcope/tui/internal/shown"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// overview shows the top finding, up to three panes, and the sentences of the selection.
type overview struct {
	study     *shown.Study
	all       *pane.Set
	panes     []*pane.Pane
	sentences *sentences
	// focus counts through the panes and then the sentences.
	focus int
	alone bool
}

// New makes the overview of a study.
func New(all *pane.Set) ui.Screen {
	return &overview{study: all.Study, all: all, sentences: &sentences{ui: all.Study.UI, study: all.Study}}
}

func (o *overview) About() ui.About {
	if p := o.focused(); p != nil {
		return p.About()
	}
	return ui.About{}
}

func (o *overview) focused() *pane.Pane {
	if o.focus < len(o.panes) {
		return o.panes[o.focus]
	}
	return nil
}

func (o *overview) Actions() []ui.Action {
	own := o.sentences.Actions()
	if p := o.focused(); p != nil {
		own = p.Actions()
	}
	return slices.Insert(append(own, ui.Bind("esc", "show every pane", func() { o.alone = false }).When(o.alone)), 1,
		ui.BindSteps("tab", "shift+tab", "tab", "go to the next pane", func(by int) { o.focus = ui.Cycle(o.focus, by, len(o.panes)+1) }).Hinted("pane"),
		ui.Bind("f", "fill the screen with the pane", func() { o.alone = !o.alone }).Hinted("full"),
	)
}

func (o *overview) Draw(area canvas.Area) {
	const leastW, leastH = 72, 18
	if o.panes = o.all.On(figure.Overview); len(o.panes) > 3 {
		o.panes, o.sentences.digest = o.panes[:3], o.panes[3]
	}
	if area.H >= 12 && !o.alone {
		area = o.drawFinding(area)
	}
	if o.alone || area.W < leastW || area.H < leastH || len(o.panes) == 0 {
		o.drawAlone(area)
		return
	}
	reading, area := area.Bottom(1)
	for i, p := range o.panes {
		// The first pane has the cores to itself until it has something to show.
		if i == 0 || !o.panes[0].Late {
			p.Load()
		}
	}
	places, said := o.layout(area), map[string]bool{}
	for i, p := range o.panes {
		p.DrawSmall(places[i], o.focus == i, func() { o.focus = i }, said)
	}
	o.drawSentences(places[len(o.panes)])
	if p := o.focused(); p != nil {
		reading.Inset(1, 0).Print(0, 0, p.Pick().Readout(area.Canvas)...)
	}
}

func (o *overview) drawAlone(area canvas.Area) {
	if p := o.focused(); p != nil {
		p.Draw(area)
		return
	}
	if len(o.panes) > 0 {
		o.panes[0].Load()
	}
	o.drawSentences(area)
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

// layout returns a place for each pane and then the sentences. Sentences always reach the right
// edge, so that a script whose width the terminal misjudges has nothing beside it to displace.
func (o *overview) layout(area canvas.Area) []canvas.Area {
	wide, tall := o.panes[0].Size()
	if len(o.panes) == 1 {
		top, bottom := area.Top(min(max(tall, area.H/2), area.H*2/3))
		return []canvas.Area{top, bottom}
	}
	// A map shrinks gracefully, but a chart with labels needs its share of a narrow screen.
	if _, isMap := o.panes[1].Chart.(*chart.Scatter); !isMap && o.panes[1].Chart != nil {
		wide = min(wide, area.W*11/20)
	}
	beside := func(row canvas.Area, wide int) (left, right canvas.Area) {
		return row.Left(min(max(wide, area.W*9/20), max(area.W*13/20, 54)))
	}
	if len(o.panes) == 2 {
		top, last := area.Top(area.H * 3 / 5)
		first, second := beside(top, wide)
		return []canvas.Area{first, second, last}
	}
	otherWide, otherTall := o.panes[2].Size()
	tall += min(len(o.panes[0].Notes()), max(area.H-tall-otherTall, 0))
	top, bottom := area.Top(min(max(tall, min(area.H-otherTall, area.H*3/5), area.H/2), area.H*2/3))
	// The two rows line up, unless that would leave the sentences too little room.
	const roomForSentences = 44
	if area.W-max(wide, otherWide) >= roomForSentences {
		wide, otherWide = max(wide, otherWide), max(wide, otherWide)
	}
	first, second := beside(top, wide)
	third, last := beside(bottom, min(otherWide, max(area.W-roomForSentences, area.W*11/20)))
	return []canvas.Area{first, second, third, last}
}

// drawFinding takes the same rows whether or not there is a finding, so the panes hold still.
func (o *overview) drawFinding(area canvas.Area) canvas.Area {
	rows := 2
	if area.H >= 27 && area.W < 150 {
		rows++
	}
	banner, rest := area.Top(rows)
	findings, text := o.study.Findings(), banner.Inset(1, 0)
	switch {
	case len(findings.Value) > 0:
		top := findings.Value[0]
		text.Print(0, 0, reply.Verdict(area.Canvas, top.Supported))
		_, text = text.Left(2)
		words := canvas.Line{area.Plain().Text(o.study.Shorten(top.Text)), area.Muted().Text("\n" + top.Evidence())}
		if len(text.Wrap(text.W, text.H, words[0])) == text.H {
			words[1].Text = "  " + top.Evidence()
		}
		text.Lines(text.Wrap(text.W, text.H, words...))
		banner.OnClick(func() { o.all.Show(top) })
	case findings.Err != nil:
		text.Print(0, 0, area.Bad().Text(findings.Err.Error()))
	case findings.Loaded():
		text.Print(0, 0, area.Muted().Text("No findings yet."))
	}
	return rest
}
