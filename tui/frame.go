package tui

import (
	"slices"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

func (a *app) draw() {
	if a.look.waiting {
		return
	}
	if a.look.applyTo(&a.canvas); a.screens != nil {
		a.store.Study.Colour(&a.canvas)
	}
	whole := a.canvas.Clear(a.width, a.height)
	keys, body := whole.Bottom(1)
	if a.Frame == ui.Tabbed {
		a.store.Study.DrawTitle(a.drawTabs(body.Row(0), a.screens.has).Inset(1, 0))
		_, body = body.Top(1)
	}
	// Where there is no row for the status, a notice covers the keys.
	status := keys
	if a.screens != nil && whole.H >= 12 {
		if status, body = body.Bottom(1); a.Frame != ui.Blind {
			a.screens.runs.DrawStatus(status.Inset(1, 0))
		}
	}
	if a.Screen.Draw(body); a.dialog == nil {
		drawKeys(keys.Inset(1, 0), a.Screen.Actions(), a.globalActions())
	}
	notice, style := a.notice.Text, whole.Good()
	if a.Leaving && a.launcher.Active() {
		inFlight := plain.Count(a.launcher.Progress.InFlight, "reply")
		notice, style = "Stopping: waiting for "+inFlight+" in flight. Press q again to abandon them.", whole.Warning()
	} else if a.notice.Failed {
		notice, style = "✗ "+notice, whole.Bad()
	}
	if drawNotice(whole.Sub(0, 0, whole.W, status.Y+1), style.Text(notice)); a.dialog != nil {
		a.canvas.Zones = nil
		a.dialog.Draw(whole)
	}
	a.frame = a.canvas.String()
}

// drawKeys keeps help and quit in sight, and gives the rest of the row to the screen's own keys.
func drawKeys(area canvas.Area, own, global []ui.Action) {
	right, left := area.Right(len("? help") + min(area.W/100, 1)*len("  q quit"))
	widget.Hints(right, []ui.Action{global[len(global)-2].Hinted("help"), global[len(global)-1].Hinted("quit")})
	all := slices.Concat(own, unshadowed(global, own))
	urgent := slices.DeleteFunc(slices.Clone(all), func(act ui.Action) bool { return !act.Urgent })
	widget.Hints(left.Sub(0, 0, left.W-2, 1), append(urgent, slices.DeleteFunc(all, func(act ui.Action) bool { return act.Urgent })...))
}

// unshadowed leaves out the actions whose keys the screen has taken for its own.
func unshadowed(global, own []ui.Action) []ui.Action {
	return slices.DeleteFunc(global, func(g ui.Action) bool {
		return slices.ContainsFunc(own, func(o ui.Action) bool { return o.Enabled() && slices.Contains(o.Keys(), g.Keys()[0]) })
	})
}

// drawNotice writes over the last rows of an area.
func drawNotice(area canvas.Area, text canvas.Span) {
	const longest = 4
	lines := area.Wrap(area.W-2, min(longest, area.H), text)
	area, _ = area.Bottom(len(lines))
	area.Fill(area.Theme.Background)
	area.Inset(1, 0).Lines(lines)
}
