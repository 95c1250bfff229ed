package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

const (
	overviewTab = iota
	mapTab
	testsTab
	reviewTab
	runTab
	atlasTab
)

var tabNames = [...]string{"Overview", "Map", "Tests", "Review", "Run", "Atlas"}

// router knows which screen and dialog are in sight, and the way back.
type router struct {
	ui.Enter
	// home is the tab that the study opens on, and that Esc leads back to.
	tab, home int
	tabs      []ui.Screen
	trail     []ui.Enter
	dialog    ui.Dialog
}

func (r *router) showTab(tab int) { r.Enter, r.tab, r.trail = ui.Enter{Screen: r.tabs[tab]}, tab, nil }

func (r *router) enter(next ui.Enter) { r.trail, r.Enter = append(r.trail, r.Enter), next }

func (r *router) leave() {
	if last := len(r.trail) - 1; last >= 0 {
		r.Enter, r.trail = r.trail[last], r.trail[:last]
	} else {
		r.showTab(r.home)
	}
}

func (r *router) openDialog(next ui.Dialog) {
	if r.dialog != nil {
		r.dialog.Close()
	}
	r.dialog = next
}

func (r *router) edit(msg tea.Msg) {
	if r.dialog != nil {
		r.dialog.Edit(msg)
	}
}

func (r *router) drawTabs(area canvas.Area, has func(tab int) bool) (rest canvas.Area) {
	const roomForNames = 77
	var labels []canvas.Line
	for i, name := range tabNames {
		if i != r.tab && area.W < roomForNames {
			name = ""
		}
		labels = append(labels, nil)
		if has(i) || i == r.tab {
			labels[i] = widget.Tab(area.Canvas, i+1, name, i == r.tab)
		}
	}
	area, rest = area.Right(area.Width(slices.Concat(labels...)...))
	for i, label := range labels {
		area = widget.Button(area, label, func() { r.showTab(i) })
	}
	return rest
}
