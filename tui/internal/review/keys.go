package review

import (
	"slices"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/ui"
	"github.com/troposcope/troposcope/tui/internal/widget"
)

// labelKeys gives each label a letter of its own name where it can. The digits are the screens'.
func labelKeys(labels []string) []string {
	taken := "cfjknpquxz"
	keys := make([]string, len(labels))
	// Initials are handed out first, so that "generic" cannot take the w of "wrong".
	for _, initials := range []bool{true, false} {
		for i, label := range labels {
			letters := strings.ToLower(label) + "abcdefghijklmnopqrstuvwxyz"
			if initials {
				letters = letters[:1]
			}
			at := strings.IndexFunc(letters, func(r rune) bool { return r >= 'a' && r <= 'z' && !strings.ContainsRune(taken, r) })
			if keys[i] == "" && at >= 0 {
				keys[i] = letters[at : at+1]
				taken += keys[i]
			}
		}
	}
	return keys
}

// markKeys mark a sample, which is nil if none is in sight. A label then calls next, and an undo
// calls back with its sample. Their hints belong in the row that drawMarkKeys draws.
func (r *Reviewer) markKeys(s *sample.Sample, basis sample.Basis, next func(), back func(sample.ID)) (actions []ui.Action) {
	labels := r.store.Study.Labels
	offer := func(keys, word, help string, do func()) {
		actions = append(actions, ui.Bind(keys, help, func() {
			if r.store.Study.Replay != nil {
				r.ui.Tell("A replay cannot be marked. R ends it.")
			} else if s != nil {
				r.named(do)
			}
		}).Hinted(word))
	}
	for i, keys := range labelKeys(labels) {
		if basis != sample.Open || keys == "" {
			keys = strconv.Itoa(i+1) + " " + keys
		}
		offer(keys, labels[i], "label it "+labels[i], func() {
			r.label(s, labels[i], basis)
			next()
		})
	}
	offer("n", "note", "write a note", func() { r.write(s, sample.Note, "Note", "An empty note removes yours.") })
	offer("c", "fix", "correct what was read from the reply, or its image", func() { r.correct(s) })
	if r.store.Study.HasImages() {
		offer("L", "lesson", "choose its lesson", func() { r.chooseLesson(s, basis) })
	}
	offer("x", "exclude", "exclude it from the statistics, or take that back", func() { r.toggleExclusion(s) })
	return append(actions,
		ui.Bind("u", "undo your last mark", func() { r.undo(back) }).Hinted("undo"),
		ui.Bind("backspace delete", "remove your label", func() { r.mark(s.ID, sample.Label, "") }).
			When(s != nil && r.ownMark(s, sample.Label) != ""),
		ui.Bind("@", "change the reviewer's name", func() { r.askName(func() {}) }),
	)
}

// unhinted keeps actions out of the footer.
func unhinted(actions []ui.Action) []ui.Action {
	for i := range actions {
		actions[i].Hint = ""
	}
	return actions
}

// drawMarkKeys puts the marking keys at the foot of an area, and returns the rest.
func (r *Reviewer) drawMarkKeys(area canvas.Area, actions []ui.Action) canvas.Area {
	actions = slices.DeleteFunc(actions, func(act ui.Action) bool { return act.Hint == "" })
	hints, places, x, y := make([]canvas.Line, len(actions)), make([]canvas.Rect, len(actions)), 0, 0
	for i, act := range actions {
		if hints[i] = widget.Hint(area.Canvas, act, area.Muted()); i < len(r.store.Study.Labels) {
			hints[i] = widget.Hint(area.Canvas, act, area.Label(r.store.Study.Labels, r.store.Study.Labels[i]))
		}
		if x > 0 && x+area.Width(hints[i]...) > area.W-2 {
			x, y = 0, y+1
		}
		places[i], x = canvas.Rect{X: x, Y: y}, x+area.Width(hints[i]...)+2
	}
	keys, rest := area.Bottom(min(y+1, area.H/5))
	keys = keys.Inset(1, 0)
	for i, at := range places {
		widget.Button(keys.Sub(at.X, at.Y, keys.W, 1), hints[i], actions[i].Press)
	}
	if name := keys.Muted().Text("as " + r.name); r.name != "" && x+keys.Width(name) <= keys.W {
		keys.PrintRight(keys.H-1, name)
	}
	return rest
}

// tags is a sample's marks in brief: the reviewer's own label, or else anyone's.
func (r *Reviewer) tags(c *canvas.Canvas, s *sample.Sample) (line canvas.Line) {
	if own := r.ownMark(s, sample.Label); own != "" {
		line = append(line, c.Label(r.store.Study.Labels, own).With(canvas.Bold).Text(own))
	} else if i := slices.IndexFunc(s.Marks, func(m sample.Mark) bool { return m.Kind == sample.Label }); i >= 0 {
		line = append(line, c.Muted().Text("("+s.Marks[i].Value+")"))
	}
	if slices.ContainsFunc(s.Marks, func(m sample.Mark) bool { return m.Kind != sample.Label && m.Kind != sample.Exclusion }) {
		line = append(line, c.Accent().Text("*"))
	}
	return line
}
