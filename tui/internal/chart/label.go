package chart

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/tui/internal/canvas"
)

func labelStyle(a canvas.Area, current bool) canvas.Style {
	if current && !a.Quiet {
		return a.Plain().With(canvas.Bold)
	}
	return a.Muted()
}

// distinctLabel drops the middle of a label that, cut at its end to fit, would read like another.
func distinctLabel(label string, others []string, width int) string {
	if widest(label) <= width {
		return label
	}
	shared := 0
	for _, other := range others {
		if other != label {
			shared = max(shared, sharedStart(label, other))
		}
	}
	if widest(label[:shared]) < width-1 {
		return label
	}
	if word := strings.LastIndexAny(label[:shared], " -_/:") + 1; widest(label[word:shared]) < width/2-1 {
		shared = word
	}
	ending := label[shared:]
	return ansi.Truncate(plain.Text(label[:shared]), width-min(widest(ending), width/2)-1, "") + "…" + ending
}

// sharedStart counts the bytes of the whole runes with which both texts begin.
func sharedStart(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return n
}
