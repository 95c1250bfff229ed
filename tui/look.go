package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui/internal/canvas"
	"github.com/troposcope/troposcope/tui/internal/dialog"
	"github.com/troposcope/troposcope/tui/internal/task"
	"github.com/troposcope/troposcope/tui/internal/ui"
)

// look is the theme and what the terminal can show of it.
type look struct {
	environment uv.Environ
	theme       themes.Theme
	// own is the theme that was given, and chosen is set once the background no longer decides.
	own    *themes.Theme
	chosen bool
	// waiting holds the first frame back for a moment, so that it does not flash in the wrong theme.
	waiting bool
	ascii   bool
	profile colorprofile.Profile
	method  ansi.Method
	// applied names the look that the canvas has, whose cache a new theme would empty.
	applied string
}

func newLook(options Options, environment []string) look {
	l := look{environment: environment, own: options.Theme, profile: colorprofile.TrueColor}
	l.ascii = options.ASCII || l.lacksBraille()
	background := l.environment.Getenv("COLORFGBG")
	l.theme = themes.ForBackground(!strings.HasSuffix(background, ";15") && !strings.HasSuffix(background, ";7"))
	if options.Theme != nil {
		l.theme, l.chosen = *options.Theme, true
	} else if l.environment.Getenv("NO_COLOR") != "" {
		l.theme, l.chosen = themes.Theme{Name: themes.NoColour}, true
	}
	// NO_COLOR has chosen the theme, and must not strip the colours of one that is asked for.
	l.environment = slices.DeleteFunc(slices.Clone(environment), func(entry string) bool { return strings.HasPrefix(entry, "NO_COLOR=") })
	return l
}

// lacksBraille trusts a locale only if one is set: containers often set none, and show UTF-8 well.
func (l *look) lacksBraille() bool {
	locale := strings.ToLower(cmp.Or(l.environment.Getenv("LC_ALL"), l.environment.Getenv("LC_CTYPE"), l.environment.Getenv("LANG"), "utf-8"))
	terminal := l.environment.Getenv("TERM")
	bare := locale == "c" || locale == "posix" || strings.Contains(locale, ".") && !strings.Contains(locale, "utf")
	return bare || terminal == "linux" || terminal == "dumb" || strings.HasPrefix(terminal, "vt1") || strings.HasPrefix(terminal, "vt2")
}

func (l *look) detect(tasks *task.Runner) {
	const patience = 50 * time.Millisecond
	if l.waiting = !l.chosen; l.waiting {
		tasks.Send(tea.RequestBackgroundColor)
		tasks.After(patience, func() { l.waiting = false })
	}
}

// learn takes in what the terminal says of itself.
func (l *look) learn(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.BackgroundColorMsg:
		if l.waiting = false; !l.chosen {
			l.theme = themes.ForBackground(msg.IsDark())
		}
	case tea.ColorProfileMsg:
		l.profile = msg.Profile
	case tea.ModeReportMsg:
		// The renderer changes its way of measuring on the same answer.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			l.method = ansi.GraphemeWidth
		}
	}
}

func (l *look) applyTo(c *canvas.Canvas) {
	if c.Method = l.method; c.Theme != nil && l.applied == fmt.Sprint(l.theme.Name, l.profile, l.ascii) {
		return
	}
	theme := l.theme
	l.applied = fmt.Sprint(theme.Name, l.profile, l.ascii)
	switch {
	case l.profile < colorprofile.ANSI:
		theme = themes.Theme{Name: themes.NoColour}
	case l.profile == colorprofile.ANSI256:
		theme = theme.Coarse()
	case l.profile == colorprofile.ANSI:
		// Sixteen colours have no tints, so the cursor is in reverse and the greys are the terminal's.
		theme.Background, theme.Text, theme.Muted, theme.Border, theme.Selection, theme.Highlight = 0, 0, 0, 0, 0, 0
	}
	c.Theme, c.ASCII, c.Coarse = &theme, l.ascii, l.profile == colorprofile.ANSI256
}

func (l *look) action(c *ui.Context) ui.Action {
	return ui.Bind("T", "change the theme", func() {
		all := themes.BuiltIn()
		if l.own != nil && !slices.ContainsFunc(all, func(t themes.Theme) bool { return t.Name == l.own.Name }) {
			all = append(all, *l.own)
		}
		var items []dialog.Item
		for _, theme := range all {
			items = append(items, dialog.Item{Label: theme.Name, Current: theme.Name == l.theme.Name, Do: func() { l.theme, l.chosen = theme, true }})
		}
		ascii := dialog.Item{Label: "ASCII", Detail: "on or off, for a font without braille", Current: l.ascii, Do: func() { l.ascii = !l.ascii }}
		c.Post(dialog.Menu("Theme", append(items, ascii)))
	})
}
