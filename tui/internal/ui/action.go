package ui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
)

// Action is a key binding with what it does. The footer and the help are drawn from the live
// actions, so they cannot fall out of step with the keys.
type Action struct {
	key.Binding
	// Hint is the action's word in the footer, if it belongs there. Urgent puts it first.
	Hint   string
	Urgent bool
	Do     func(key string)
}

// Bind makes an action of keys separated by spaces. The first is the one that is shown.
func Bind(keys, help string, do func()) Action {
	return BindEach(keys, strings.Fields(keys)[0], help, func(string) { do() })
}

// BindEach is for several keys that are shown as one, such as the arrows.
func BindEach(keys, label, help string, do func(key string)) Action {
	return Action{Binding: key.NewBinding(key.WithKeys(strings.Fields(keys)...), key.WithHelp(label, help)), Do: do}
}

// BindSteps is for keys that step on, and keys that step back.
func BindSteps(on, back, label, help string, step func(by int)) Action {
	return BindEach(on+" "+back, label, help, func(key string) {
		if slices.Contains(strings.Fields(back), key) {
			step(-1)
		} else {
			step(1)
		}
	})
}

// Hinted puts the action in the footer.
func (a Action) Hinted(word string) Action { a.Hint = word; return a }

// First puts its hint before the screen's own.
func (a Action) First() Action { a.Urgent = true; return a }

// When disables the action unless a condition holds.
func (a Action) When(enabled bool) Action { a.SetEnabled(a.Enabled() && enabled); return a }

// Press does what the first key does.
func (a Action) Press() { a.Do(a.Keys()[0]) }

// Dispatch does the first action that is bound to a key, and reports whether there was one.
func Dispatch(name string, actions []Action) bool {
	i := slices.IndexFunc(actions, func(a Action) bool { return a.Enabled() && slices.Contains(a.Keys(), name) })
	if i >= 0 {
		actions[i].Do(name)
	}
	return i >= 0
}

const page, far = 10, 1 << 24

var steps = map[string][2]int{
	"left": {-1, 0}, "h": {-1, 0}, "right": {1, 0}, "l": {1, 0}, "up": {0, -1}, "k": {0, -1}, "down": {0, 1}, "j": {0, 1},
	"pgup": {0, -page}, "pgdown": {0, page}, "home": {0, -far}, "end": {0, far},
}

// Direction turns the name of a movement key, shifted or not, into a step.
func Direction(key string) (dx, dy int) {
	step := steps[strings.ToLower(strings.TrimPrefix(key, "shift+"))]
	return step[0], step[1]
}

// Arrows binds the keys that move in two directions.
func Arrows(help string, move func(dx, dy int)) Action {
	return BindEach("up down left right h j k l pgup pgdown home end", "←↓↑→", help+" (or hjkl, pgup, pgdown)", func(key string) {
		move(Direction(key))
	})
}

// UpAndDown binds the keys that move in a list.
func UpAndDown(help string, move func(dy int)) Action {
	return BindEach("up down j k pgup pgdown home end", "↓↑", help+" (or jk, pgup, pgdown)", func(key string) { move(steps[key][1]) })
}

// Cycle steps round a ring of n places.
func Cycle(at, by, n int) int { return ((at+by)%n + n) % n }
