package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// display is the terminal: its size and look, the last frame, and the mouse on that.
type display struct {
	look          look
	canvas        canvas.Canvas
	width, height int
	frame         string
	notice        ui.Notice
	// click is the last press of the left button.
	click   tea.Mouse
	clicked time.Time
}

func (d *display) update(msg tea.Msg) {
	const doubleClick = 400 * time.Millisecond
	switch m := msg.(type) {
	case ui.Notice:
		if !m.Minor || d.notice.Text == "" {
			d.notice = m
		}
	case tea.WindowSizeMsg:
		d.width, d.height = m.Width, m.Height
	case tea.MouseClickMsg:
		if m.Button != tea.MouseLeft {
			return
		}
		again := d.click == m.Mouse() && time.Since(d.clicked) < doubleClick
		d.click, d.clicked, d.notice = m.Mouse(), time.Now(), ui.Notice{}
		if z := d.zoneAt(m.Mouse()); again && z.DoubleClick != nil {
			d.clicked = time.Time{}
			z.DoubleClick()
		} else if z.Click != nil {
			z.Click(m.X, m.Y)
		}
	case tea.MouseMotionMsg:
		if z := d.zoneAt(d.click); m.Button == tea.MouseLeft && z.Drag != nil {
			z.Drag(m.X, m.Y)
		}
	case tea.MouseWheelMsg:
		step := map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[m.Button]
		if z := d.zoneAt(m.Mouse()); z.Wheel != nil && step != 0 {
			z.Wheel(m.X, m.Y, step)
		}
	default:
		d.look.learn(msg)
	}
}

// zoneAt returns the zone that was drawn last at a position.
func (d *display) zoneAt(m tea.Mouse) canvas.Zone {
	for _, z := range slices.Backward(d.canvas.Zones) {
		if z.Contains(m.X, m.Y) {
			return z
		}
	}
	return canvas.Zone{}
}
