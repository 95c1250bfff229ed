// Package themes names the explorer's colours by role. The built-in series follow Okabe and Ito's
// palette for colour-blind readers, and every ramp is ordered by lightness.
package themes

// Theme gives each role a colour.
type Theme struct {
	Name string `toml:"-"`

	Background Color `toml:"background"`
	Text       Color `toml:"text"`
	// Muted is for secondary text, and Border for lines that carry no data.
	Muted  Color `toml:"muted"`
	Border Color `toml:"border"`
	// Accent marks the focus and the keys.
	Accent Color `toml:"accent"`
	// Selection lies behind the row under the cursor, and Highlight behind marked words.
	Selection Color `toml:"selection"`
	Highlight Color `toml:"highlight"`
	Good      Color `toml:"good"`
	Warning   Color `toml:"warning"`
	Bad       Color `toml:"bad"`

	// Series tells cultures and other categories apart. Concepts have colours of their own, so
	// that none passes for a culture.
	Series   []Color `toml:"series"`
	Concepts []Color `toml:"concepts"`
	// Sequential runs from low to high, and Diverging from negative through zero to positive.
	Sequential Ramp `toml:"sequential"`
	Diverging  Ramp `toml:"diverging"`
}

// SeriesColor returns the colour of category i. Colours repeat when they run out.
func (t *Theme) SeriesColor(i int) Color {
	if len(t.Series) == 0 || i < 0 {
		return t.Text
	}
	return t.Series[i%len(t.Series)]
}

// ConceptColor returns the colour of concept i.
func (t *Theme) ConceptColor(i int) Color {
	if len(t.Concepts) == 0 || i < 0 {
		return t.SeriesColor(i)
	}
	return t.Concepts[i%len(t.Concepts)]
}

// ClassColor returns the colour of class i in a legend that leaves the rest grey. It passes over the
// last of the series, which is too near that grey, and goes on with the concepts' colours.
func (t *Theme) ClassColor(i int) Color {
	if hues := len(t.Series) - 1; hues > 0 && i >= hues {
		return t.ConceptColor(i - hues)
	}
	return t.SeriesColor(i)
}

// Ramp returns the diverging ramp or the sequential one.
func (t *Theme) Ramp(diverging bool) Ramp {
	if diverging {
		return t.Diverging
	}
	return t.Sequential
}

// Colorless reports whether shapes must tell apart what colours otherwise would.
func (t *Theme) Colorless() bool { return len(t.Series) == 0 }

// ForBackground returns the built-in theme that suits a dark or a light terminal.
func ForBackground(isDark bool) Theme {
	if isDark {
		return dark()
	}
	return light()
}

// BuiltIn lists the built-in themes.
func BuiltIn() []Theme {
	return []Theme{dark(), light(), highContrast(), projector(), {Name: NoColour}}
}

// NoColour names the theme that uses only bold, underline and reverse.
const NoColour = "no-colour"

func palette(values ...uint32) []Color {
	colors := make([]Color, len(values))
	for i, rgb := range values {
		colors[i] = hex(rgb)
	}
	return colors
}

func dark() Theme {
	return Theme{
		Name:       "dark",
		Background: hex(0x12151c), Text: hex(0xdde3ec), Muted: hex(0x929cad), Border: hex(0x3b4454),
		Accent: hex(0x62c6ff), Selection: hex(0x2a3547), Highlight: hex(0x4d4017),
		Good: hex(0x4fd1a5), Warning: hex(0xf2b84b), Bad: hex(0xff8573),
		Series:     palette(0x56b4e9, 0xf0a51f, 0x2cc9a0, 0xe58fc0, 0xf0e442, 0xf4743b, 0x9d9bff, 0xc9ced6),
		Concepts:   palette(0xc77dff, 0xa5e04b, 0xff5c7a, 0xb8f4f4, 0xc9a27e, 0x6f86ff),
		Sequential: palette(0x35235e, 0x36508f, 0x2a869b, 0x4fbf9a, 0xdcee94),
		Diverging:  palette(0x5cb3f0, 0x2d5f8e, 0x252a34, 0x94591f, 0xf5a53f),
	}
}

func light() Theme {
	return Theme{
		Name:       "light",
		Background: hex(0xfbfaf7), Text: hex(0x1f2630), Muted: hex(0x5b6573), Border: hex(0xbfc4cc),
		Accent: hex(0x0563ad), Selection: hex(0xdde9f6), Highlight: hex(0xffeca6),
		Good: hex(0x00775a), Warning: hex(0x935c00), Bad: hex(0xb8321a),
		Series:     palette(0x0072b2, 0xb87800, 0x008a65, 0xb8508c, 0x6b6400, 0xcc4a00, 0x5a4fcf, 0x4a5058),
		Concepts:   palette(0x8a2bc2, 0x4f8a00, 0xd0103f, 0x174a55, 0x7d5236, 0x2a35d6),
		Sequential: palette(0xf2f7cf, 0xaadcb6, 0x55b7c3, 0x2b72b3, 0x24327f),
		Diverging:  palette(0x1f66ab, 0x9cc5e4, 0xefeeea, 0xf3bf85, 0xb85608),
	}
}

func highContrast() Theme {
	t := dark()
	t.Name = "high-contrast"
	t.Background, t.Text, t.Muted, t.Border = hex(0x000000), hex(0xffffff), hex(0xdadada), hex(0xbcbcbc)
	t.Accent, t.Selection, t.Highlight = hex(0xffff00), hex(0x00308f), hex(0x5f3f00)
	t.Good, t.Warning, t.Bad = hex(0x5fffd7), hex(0xffc65f), hex(0xffa08f)
	t.Series = palette(0x5fd7ff, 0xffaf00, 0x00ffaf, 0xff9fdf, 0xffff5f, 0xff875f, 0xafafff, 0xffffff)
	t.Sequential = palette(0x14145a, 0x0050c8, 0x00b4c8, 0xffff87)
	return t
}

// projector is for a washed-out picture: black on white, strong lines and no pale ink.
func projector() Theme {
	t := light()
	t.Name = "projector"
	t.Background, t.Text, t.Muted, t.Border = hex(0xffffff), hex(0x000000), hex(0x303030), hex(0x606060)
	t.Accent, t.Selection, t.Highlight = hex(0x0040b0), hex(0xbcd8ff), hex(0xffe066)
	t.Good, t.Warning, t.Bad = hex(0x005f45), hex(0x7a4500), hex(0xa31500)
	t.Series = palette(0x0050a0, 0xa86400, 0x007050, 0xa02878, 0x504b00, 0xc03000, 0x4030c0, 0x000000)
	t.Sequential = palette(0xfff08a, 0x7fd09a, 0x2596be, 0x1b4aa0, 0x0c1250)
	return t
}
