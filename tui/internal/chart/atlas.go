package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/tui/internal/tiles"
)

// Atlas is a map of tiles with a cursor on one of them.
type Atlas struct {
	*tiles.Map
	// spellings has each tile's names as they are searched.
	spellings [][]string
}

func newAtlas(f *figure.Atlas) *Atlas {
	m := &Atlas{}
	var texts []tiles.Text
	for _, t := range f.Tiles {
		texts = append(texts, tiles.Text{Name: CultureName(t.Name), Value: cmp.Or(t.Label, t.Class, t.ValueText()) + caveat(&t.Datum)})
		names := append([]string{t.Name}, t.Spellings...)
		for i, name := range names {
			names[i] = searchable(name)
		}
		m.spellings = append(m.spellings, names)
	}
	m.Map = tiles.New(f, texts)
	return m
}

// Pick implements [Chart].
func (m *Atlas) Pick() Pick {
	t := &m.Tiles[m.Cursor]
	return Pick{Title: CultureName(t.Name), Datum: t.Datum}
}

// Name is that of the culture under the cursor.
func (m *Atlas) Name() string { return m.Tiles[m.Cursor].Name }

// Find names the culture that best fits what has been typed, or is "". A whole name or a code in
// capitals comes first, then the start of a name, and then the start of any of its words.
func (m *Atlas) Find(typed string) string {
	wanted := searchable(typed)
	if wanted == "" {
		return ""
	}
	for _, fits := range []func(t *figure.Tile, name string) bool{
		func(t *figure.Tile, name string) bool { return name == wanted || t.Code == typed },
		func(_ *figure.Tile, name string) bool { return strings.HasPrefix(name, wanted) },
		func(_ *figure.Tile, name string) bool { return strings.Contains(name, " "+wanted) },
	} {
		for i := range m.Tiles {
			t := &m.Tiles[i]
			if slices.ContainsFunc(m.spellings[i], func(name string) bool { return fits(t, name) }) {
				return t.Name
			}
		}
	}
	return ""
}

// searchable drops a name's case, accents and punctuation.
func searchable(name string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r == '-' {
			return ' '
		}
		if unicode.Is(unicode.Mn, r) || unicode.IsPunct(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(name)))
}

// GoTo moves the cursor to the culture of that name, if there is one.
func (m *Atlas) GoTo(name string) {
	if i := slices.IndexFunc(m.Tiles, func(t figure.Tile) bool { return t.Name == name }); i >= 0 {
		m.Cursor = i
	}
}

// Inherit implements [Chart].
func (m *Atlas) Inherit(old Chart) {
	if old, ok := old.(*Atlas); ok {
		m.GoTo(old.Name())
		m.KeepColours(old.Map)
	}
}

// Follow implements [Chart].
func (m *Atlas) Follow(selection sample.Facets) { m.GoTo(selection.Get(sample.Culture)) }

// Click implements [Chart].
func (m *Atlas) Click(x, y int) bool {
	i := m.At(x, y)
	if i >= 0 {
		m.Cursor = i
	}
	return i >= 0
}

// Move implements [Chart]. The cursor crosses the sea to the nearest tile ahead.
func (m *Atlas) Move(dx, dy int) {
	for range min(max(dx, -dx, dy, -dy), len(m.Tiles)) {
		m.step(min(max(dx, -1), 1), min(max(dy, -1), 1))
	}
}

func (m *Atlas) step(dx, dy int) {
	const costAside = 3
	from := m.PlaceOf(m.Cursor)
	best, least := m.Cursor, math.MaxInt
	for i := range m.Tiles {
		to := m.PlaceOf(i)
		x, y := to.Column-from.Column, to.Row-from.Row
		ahead, aside := x*dx+y*dy, x*dy-y*dx
		if cost := ahead + costAside*max(aside, -aside); ahead > 0 && cost < least {
			best, least = i, cost
		}
	}
	m.Cursor = best
}
