package main

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/troposcope/troposcope/tui/internal/picture"
)

func writeGIF(path string, stills []still) error {

	var animation gif.GIF
	var last *image.RGBA
	for _, s := range stills {
		next, _, err := picture.New(s.frame).Image(1)
		if err != nil {
			return err
		}
		animation.Image, animation.Delay = append(animation.Image, changes(last, next)), append(animation.Delay, int(s.shown/(10*time.Millisecond)))
		last = next
	}
	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &animation); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

// changes is a frame that is clear wherever it is the same as the last, which keeps the file small.
func changes(last, next *image.RGBA) *image.Paletted {
	eachChange := func(do func(x, y int, c color.RGBA)) {
		for y := range next.Rect.Dy() {
			for x := range next.Rect.Dx() {
				if c := next.RGBAAt(x, y); last == nil || c != last.RGBAAt(x, y) {
					do(x, y, c)
				}
			}
		}
	}
	uses := map[color.RGBA]int{}
	eachChange(func(_, _ int, c color.RGBA) { uses[c]++ })
	frame := image.NewPaletted(next.Rect, append(color.Palette{color.Transparent}, commonest(uses)...))
	nearest := map[color.RGBA]uint8{}
	for c := range uses {
		nearest[c] = uint8(1 + frame.Palette[1:].Index(c))
	}
	eachChange(func(x, y int, c color.RGBA) { frame.SetColorIndex(x, y, nearest[c]) })
	return frame
}

// commonest passes over a rare colour that is close to a commoner one, such as the edge of a letter.
func commonest(uses map[color.RGBA]int) (palette color.Palette) {
	const most, rare, near = 255, 64, 24
	var kept []color.RGBA
	for _, c := range slices.SortedFunc(maps.Keys(uses), func(a, b color.RGBA) int { return cmp.Compare(uses[b], uses[a]) }) {
		apart := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }
		gap := uint8(near)
		if uses[c] >= rare {
			gap = 3
		}
		alike := func(k color.RGBA) bool { return max(apart(c.R, k.R), apart(c.G, k.G), apart(c.B, k.B)) < gap }
		if len(kept) < most && !slices.ContainsFunc(kept, alike) {
			kept, palette = append(kept, c), append(palette, c)
		}
	}
	return palette
}
