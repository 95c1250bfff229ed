package picture

import "image"

var (
	north, south = image.Rect(4, 0, 5, 9), image.Rect(4, 8, 5, cellH)
	west, east   = image.Rect(0, 8, 5, 9), image.Rect(4, 8, cellW, 9)
)

// shapes holds the characters that a terminal draws itself, or that the font lacks.
var shapes = map[rune][]image.Rectangle{
	'─': {west, east}, '│': {north, south}, '╭': {south, east}, '╮': {south, west}, '╰': {north, east}, '╯': {north, west},
	'├': {north, south, east}, '┤': {north, south, west}, '┬': {west, east, south}, '┼': {north, south, west, east},
	'┊': {image.Rect(4, 2, 5, 6), image.Rect(4, 10, 5, 14)}, '▐': {image.Rect(4, 0, cellW, cellH)}, '■': {image.Rect(0, 5, 7, 12)},
	'◆': {image.Rect(3, 5, 5, 12), image.Rect(2, 6, 6, 11), image.Rect(1, 7, 7, 10)},
	'▸': {image.Rect(2, 5, 4, 12), image.Rect(4, 6, 5, 11), image.Rect(5, 7, 6, 10), image.Rect(6, 8, 7, 9)},
	'✗': {image.Rect(1, 7, 7, 9)}, '▏': {image.Rect(0, 0, 1, cellH)},
	'✓': {image.Rect(1, 8, 2, 10), image.Rect(2, 9, 4, 12), image.Rect(4, 7, 5, 10), image.Rect(5, 4, 7, 8)},
}

func shape(r rune) (patches []image.Rectangle) {
	switch {
	case r >= '▁' && r <= '█':
		return []image.Rectangle{image.Rect(0, cellH-int(r-'▁'+1)*cellH/8, cellW, cellH)}
	case r == '░':
		for y := 0; y < cellH; y += 2 {
			for x := y % 4; x < cellW; x += 4 {
				patches = append(patches, image.Rect(x, y, x+1, y+1))
			}
		}
		return patches
	case r > 0x2800 && r <= 0x28ff:
		for bit, dot := range []image.Point{{0, 0}, {0, 4}, {0, 8}, {4, 0}, {4, 4}, {4, 8}, {0, 12}, {4, 12}} {
			if r>>bit&1 != 0 {
				patches = append(patches, image.Rect(1, 1, 3, 3).Add(dot))
			}
		}
		return patches
	}
	return shapes[r]
}
