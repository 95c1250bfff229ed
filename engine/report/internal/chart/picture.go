package chart

import "github.com/troposcope/troposcope/engine/figure"

// drawPicture draws a large matrix as colours alone, with its bands named at the side.
func drawPicture(h *figure.Heatmap) *scene {
	const side, nameWidth, mostPixels = 480.0, 230.0, 60
	pixels := min(len(h.Rows), mostPixels)
	size := side / float64(pixels)
	s := &scene{width: nameWidth + side, height: side}
	for y := range pixels {
		for x := range pixels {
			fill := blankInk
			if value := h.Pixel(x, y, pixels, pixels); value.Defined {
				fill = rampInk(h.Scale, value.Value)
			}
			// Each pixel runs under the next, so that no seam shows.
			left, top := float64(x)*size, float64(y)*size
			s.box(nameWidth+left, top, min(2*size, side-left), min(2*size, side-top), fill)
		}
	}
	top, free := 0.0, 0.0
	for _, band := range h.Bands {
		height := side * float64(band.Size) / float64(len(h.Rows))
		s.frame(nameWidth+top, top, height, height, textInk)
		if middle := top + height/2; middle >= free {
			s.text(nameWidth-8, middle, smallStyle.fit(band.Name, nameWidth-8), smallStyle.flushRight())
			free = middle + smallStyle.size
		}
		top += height
	}
	s.place(drawRamp(h.Scale), point{nameWidth, s.height + 14})
	return s
}
