package chart

import (
	"fmt"
	"strconv"

	"github.com/troposcope/troposcope/engine/figure"
)

// drawPicture draws a large matrix as colours alone. Its bands are numbered at the side, and named under it.
func drawPicture(h *figure.Heatmap, most limits) *scene {
	const left, largest, mostPixels = 22.0, 360.0, 60
	pixels, side := min(len(h.Rows), mostPixels), min(largest, most.width-left)
	size := side / float64(pixels)
	s := &scene{width: left + side, height: side + 4}
	for y := range pixels {
		for x := range pixels {
			fill := blankInk
			if value := h.Pixel(x, y, pixels, pixels); value.Defined {
				fill = rampInk(h.Scale, value.Value)
			}
			// Each pixel runs under the next, so that no seam shows.
			across, down := float64(x)*size, float64(y)*size
			s.box(left+across, down, min(2*size, side-across), min(2*size, side-down), fill)
		}
	}
	key := drawRamp(h.Scale, narrowWidth-left)
	top, free, named := 0.0, 0.0, 0
	for _, band := range h.Bands {
		height := side * float64(band.Size) / float64(len(h.Rows))
		s.frame(left+top, top, height, height, textInk)
		if middle := top + height/2; middle >= free {
			named++
			s.text(left-6, middle, strconv.Itoa(named), nameStyle.flushRight())
			key.below(nameStyle.paragraph(fmt.Sprintf("%d. %s", named, band.Name), nil, narrowWidth-2*left, 2), 4)
			free = middle + nameStyle.leading()
		}
		top += height
	}
	if most.narrow() {
		s.place(key, point{left, s.height + 10})
	} else {
		s.place(key, point{s.width + 14, 0})
	}
	return s
}
