package themes

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func contrast(a, b Color) float64 {
	x, y := a.luminance()+0.05, b.luminance()+0.05
	return max(x/y, y/x)
}

func TestBuiltInThemesAreLegible(t *testing.T) {
	for _, theme := range BuiltIn() {
		if theme.Colorless() {
			continue
		}
		need := func(least float64, ink, paper Color) {
			t.Helper()
			if got := contrast(ink, paper); got < least {
				t.Errorf("%s: %06x on %06x has contrast %.1f, want %.1f", theme.Name, ink&^opaque, paper&^opaque, got, least)
			}
		}
		for _, ink := range []Color{theme.Text, theme.Muted, theme.Accent, theme.Good, theme.Warning, theme.Bad} {
			need(4.5, ink, theme.Background)
			need(4.4, ink, theme.Selection)
		}
		need(4.5, theme.Text, theme.Highlight)
		if slices.ContainsFunc(theme.Concepts, func(c Color) bool { return slices.Contains(theme.Series, c) }) {
			t.Errorf("%s: a concept has a culture's colour", theme.Name)
		}
		for _, ink := range slices.Concat(theme.Series, theme.Concepts) {
			need(3, ink, theme.Background)
		}
		var lightness []float64
		for i := range 21 {
			fill := theme.Sequential.At(float64(i) / 20)
			signed := theme.Diverging.At(float64(i) / 20)
			need(4.5, fill.Ink(), fill)
			need(4.5, signed.Ink(), signed)
			lightness = append(lightness, contrast(fill, theme.Background))
		}
		if !slices.IsSorted(lightness) {
			t.Errorf("%s: the ramp is not ordered by lightness: %.1f", theme.Name, lightness)
		}
	}
}

func load(t *testing.T, text string) (Theme, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mine.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestFileOverridesItsBase(t *testing.T) {
	theme, err := load(t, "\ufeffaccent = '#F00'\r\nbase = 'Light'\r\nbackground = 'terminal'\r\nseries = ['#010203']\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if theme.Name != "mine" || theme.Accent != hex(0xff0000) || theme.Background != 0 ||
		theme.Text != light().Text || !slices.Equal(theme.Series, palette(0x010203)) {
		t.Errorf("got %+v", theme)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\nacent = '#fff'":          `line 2: "acent" is not a role`,
		"text = 'red'":              `"red" is not a colour`,
		"text = 7":                  "not a colour",
		"base = 'solar'":            `base "solar" is not one of dark, light`,
		"text = #ffffff":            "line 1",
		strings.Repeat("#", 70_000): "at most 64 KB",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Load("drak"); err == nil || !strings.Contains(err.Error(), "high-contrast") {
		t.Errorf("an unknown name gave %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("base = 'light'\nsequential = ['#000', 'terminal']\nseries = []")
	f.Fuzz(func(_ *testing.T, text string) {
		if theme, err := read(strings.NewReader(text)); err == nil {
			theme.Sequential.At(0.5).Mix(theme.SeriesColor(9), 0.5).Ink()
		}
	})
}

func TestCoarseRampsKeepTheirOrder(t *testing.T) {
	for _, theme := range BuiltIn() {
		ramp := theme.Coarse().Sequential
		for i := 1; i < len(ramp); i++ {
			rising := theme.Sequential.At(1).luminance() > theme.Sequential.At(0).luminance()
			if ramp[i] != ramp[i-1] && ramp[i].luminance() > ramp[i-1].luminance() != rising {
				t.Errorf("%s: %x follows %x", theme.Name, ramp[i], ramp[i-1])
			}
		}
	}
}
