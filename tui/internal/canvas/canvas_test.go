package canvas

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/troposcope/troposcope/themes"
)

func blank(width, height int) Area {
	theme := themes.ForBackground(true)
	return (&Canvas{Theme: &theme}).Clear(width, height)
}

func shown(a Area) string { return ansi.Strip(a.String()) }

var hardTexts = []string{
	"समय एक नदी है", "സമയം ഒരു നദിയാണ്", "ಸಮಯವು ನದಿಯಂತೆ", "Àkókò dàbí odò ẹ̀rọ̀", "時間は川のようだ", "الوقت نهر",
	"👨‍👩‍👧‍👦", "👍🏽", "❤️", "🇳🇬", "1️⃣", "\x1b[2J", "\x1b]0;title\a", "\u202e", "\r\n", "\t", "\xff", " ", "river",
	"e" + strings.Repeat("\u0301", 60),
}

func TestEveryRowKeepsItsWidth(t *testing.T) {
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(hardTexts), 0, 6), func(parts []string) string {
		return strings.Join(parts, "")
	})
	rapid.Check(t, func(t *rapid.T) {
		a := blank(rapid.IntRange(3, 30).Draw(t, "width"), 4)
		a.Method = rapid.SampledFrom([]ansi.Method{ansi.WcWidth, ansi.GraphemeWidth}).Draw(t, "method")
		a.Repeat('│', a.Faint())
		inside := a.Inset(1, 1)
		inside.Fill(0)
		inside.Lines(a.Wrap(inside.W, 2, a.Plain().Text(text.Draw(t, "wrapped"))))
		inside.Print(rapid.IntRange(0, 30).Draw(t, "x"), 0, a.Marked().Text(text.Draw(t, "printed over")))
		for y, row := range strings.Split(shown(a), "\n") {
			if got := a.Width(Span{Text: row}); got > a.W || y%3 != 0 && !strings.HasSuffix(row, "│") {
				t.Fatalf("row %q is %d wide, want %d", row, got, a.W)
			}
		}
		if frame := a.String(); strings.Contains(frame, "[2J") || strings.ContainsAny(frame, "\a\r\t\u202e") {
			t.Fatalf("control characters got through: %q", frame)
		}
	})
}

func TestWrap(t *testing.T) {
	for _, c := range []struct {
		text         string
		width, limit int
		want         string
	}{
		{"time is like a river", 9, 5, "time is|like a|river"},
		{"time is like a river", 9, 2, "time is|like a…"},
		{"time is a thief", 9, 1, "time is…"},
		{"exactly nine", 12, 1, "exactly nine"},
		{"one\n\ntwo", 9, 5, "one||two"},
		{"unbreakable", 5, 5, "unbre|akabl|e"},
		{"a 時間は川", 7, 5, "a 時間|は川"},
	} {
		var got []string
		for _, line := range blank(1, 1).Wrap(c.width, c.limit, Span{Text: c.text}) {
			var text strings.Builder
			for _, span := range line {
				text.WriteString(span.Text)
			}
			got = append(got, text.String())
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q in %d×%d: got %q, want %q", c.text, c.width, c.limit, got, c.want)
		}
	}
}

func TestOverwritingHalfOfAWideCharacterBlanksIt(t *testing.T) {
	a := blank(6, 1)
	a.Print(0, 0, Span{Text: "時間川"})
	a.Set(3, 0, 'x', Style{})
	if got := shown(a); got != "時 x川" {
		t.Errorf("got %q", got)
	}
}

func TestASCIILeavesOtherScriptsAlone(t *testing.T) {
	a := blank(12, 3)
	a.ASCII = true
	a.Lines(a.Parse("╭──────────╮\n│\x1b[1m↑ ⣿ é 川… \x1b[m│\n╰──────────╯"))
	if got, want := shown(a), "+----------+\n|^ # é 川~ |\n+----------+"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAWashIsGreyAmong256Colours(t *testing.T) {
	c := &Canvas{Theme: new(themes.ForBackground(true))}
	for _, c.Coarse = range []bool{false, true} {
		if r, g, b := c.Wash(c.Theme.Warning, 0.3).RGB(); (r == g && g == b) != c.Coarse {
			t.Errorf("coarse %t: the wash is %d, %d, %d", c.Coarse, r, g, b)
		}
	}
}
