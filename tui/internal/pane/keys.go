package pane

import (
	"cmp"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/chart"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// setting is something that changes a pane's figure: one of its choices, or a facet that it follows.
type setting struct {
	key, name, value string
	change           func()
}

// optionsKey opens the settings that have no key of their own.
const optionsKey = "o"

func (p *Pane) settings() []setting {
	if p.fixed != nil {
		return nil
	}
	keys := map[string]string{figure.Measure: "m", figure.Reference: "r", figure.Layout: "v", figure.Space: "d"}
	keys[figure.Grouping] = "G"
	if p.Screens&figure.Map == 0 { // on a map, c goes to the next cluster
		keys[figure.Colour] = "c"
	}
	var all []setting
	add := func(name, value string, options []string, set func(string)) {
		const mostToCycle = 4
		inWords := func(option string) string {
			return p.study.Shorten(p.study.Live.InWords(sample.Facet{Name: name, Value: option}))
		}
		change := func() { p.ui.Post(dialog.NamedChoice(name, options, value, inWords, set)) }
		if len(options) <= mostToCycle {
			change = func() { set(options[ui.Cycle(slices.Index(options, value), 1, len(options))]) }
		}
		if len(options) > 1 {
			all = append(all, setting{cmp.Or(keys[name], optionsKey), name, inWords(value), change})
		}
	}
	for _, choice := range p.Choices {
		if p.Figure != nil && slices.Contains(p.Figure.Ignores, choice.Name) {
			continue
		}
		value, options := p.study.Chosen(choice), choice.Options
		// A model is not compared with itself: the figure takes the first of the others.
		if len(options) > 1 && slices.Contains(options, p.study.Model()) {
			options = slices.DeleteFunc(slices.Clone(options), func(model string) bool { return model == p.study.Model() })
			if value == p.study.Model() {
				value = options[0]
			}
		}
		add(choice.Name, value, options, func(option string) { p.study.Choose(choice, option) })
	}
	for _, name := range p.Follows {
		if values := p.study.Values[name]; name != sample.Model && len(values) > 0 {
			add(name, cmp.Or(p.study.Selection.Get(name), values[0]), values, func(value string) { p.study.Select(sample.Where(name, value)) })
		}
	}
	return all
}

// Actions implements [ui.Screen].
func (p *Pane) Actions() []ui.Action {
	ready := p.Chart != nil
	actions := []ui.Action{
		ui.Bind("enter", "read the replies behind the cursor", p.open).Hinted("read").When(ready),
		ui.Arrows("move", p.move).When(ready),
	}
	switch c := p.Chart.(type) {
	case *chart.Heatmap:
		actions = append(actions, ui.Bind("s", "sort rows and columns", func() { p.ui.Tell("Rows and columns: %s.", c.Sort()) }).Hinted("sort"))
	case *chart.Scatter:
		actions = append(actions, mapActions(p, c)...)
	case *chart.Atlas:
		actions = append(actions, atlasActions(p, c)...)
	}
	var others []dialog.Item
	for _, s := range p.settings() {
		if s.key == optionsKey {
			others = append(others, dialog.Item{Label: s.name, Detail: s.value, Do: s.change})
		} else {
			actions = append(actions, ui.Bind(s.key, "change the "+s.name, s.change).Hinted(s.name))
		}
	}
	if len(others) == 1 {
		actions = append(actions, ui.Bind(optionsKey, "change the "+others[0].Label, others[0].Do))
	} else if len(others) > 1 {
		actions = append(actions, ui.Bind(optionsKey, "change what the pane shows", func() { p.ui.Post(dialog.Menu("Change", others)) }))
	}
	lens := p.lensOf(p.Pick())
	return append(actions,
		ui.Bind("e", "show everywhere that this is used", func() { p.study.Lens = lens }).Hinted("everywhere").When(lens.On()),
		ui.Bind("y Y", "copy the table, or the reply under the cursor", p.copy).When(ready),
		ui.Bind("*", "add this view to your talk", func() { p.ui.Post(p.Slide()) }).When(ready),
		ui.Bind("!", "list the reviewers' disagreements", func() { p.ui.Post(ui.ShowPane("disagreements")) }).
			Hinted("disagreements").When(p.Name == "agreement"),
		ui.Bind("w", "save the pane as SVG", func() { p.save(report.SVG) }).When(ready),
		ui.Bind("W", "save the pane as PNG", func() { p.save(report.PNG) }).When(ready),
	)
}

func mapActions(p *Pane, m *chart.Scatter) []ui.Action {
	const zoomStep = 1.6
	return []ui.Action{
		ui.Bind("esc", "drop the box, or zoom all the way out", m.Back()).When(m.Back() != nil),
		ui.Bind("+ =", "open the panel, or zoom in", func() {
			m.Zoom(zoomStep)
			m.Centre()
		}).Hinted("zoom"),
		ui.Bind("- _", "zoom out", func() { m.Zoom(1 / zoomStep) }).When(!m.Tiled()),
		ui.BindEach("shift+left shift+right shift+up shift+down H J K L", "HJKL", "pan (or shift and an arrow)", func(key string) {
			m.Pan(ui.Direction(key))
			p.moved()
		}).When(!m.Tiled()),
		ui.Bind("b", "start or drop a box (or drag)", m.Box).Hinted("box"),
		ui.Bind("c", "go to the next cluster", func() {
			m.Hop()
			p.moved()
		}).Hinted("cluster"),
		ui.BindSteps("]", "[", "[ ]", "show another "+cmp.Or(m.PanelFacet, "panel"), func(by int) {
			m.Turn(by)
			p.moved()
		}).Hinted(m.PanelFacet).When(len(m.Panels) > 1),
	}
}
