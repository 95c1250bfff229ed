package themes

import (
	"fmt"
	"image/color"
	"math"
	"strconv"
	"strings"

	colorful "github.com/lucasb-eyer/go-colorful"
)

// Color is a 24-bit colour. The zero Color leaves the choice to the terminal.
type Color uint32

const opaque = 1 << 24

func hex(rgb uint32) Color { return Color(rgb | opaque) }

// RGB returns the colour's channels.
func (c Color) RGB() (r, g, b uint8) { return uint8(c >> 16), uint8(c >> 8), uint8(c) }

// Mix moves a share of the way from c to other. If either is the terminal's own, it returns c.
func (c Color) Mix(other Color, share float64) Color {
	if c == 0 || other == 0 {
		return c
	}
	mixed := Color(opaque)
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(uint8(c>>shift)), float64(uint8(other>>shift))
		mixed |= Color(uint8(from+(to-from)*share+0.5)) << shift
	}
	return mixed
}

// Ink returns black or white, whichever reads better on c.
func (c Color) Ink() Color {
	const evenContrast = 0.179 // the luminance on which black and white have the same WCAG contrast
	switch {
	case c == 0:
		return 0
	case c.luminance() > evenContrast:
		return hex(0x000000)
	}
	return hex(0xffffff)
}

func (c Color) luminance() float64 {
	opaque, _ := colorful.MakeColor(c)
	_, y, _ := opaque.Xyz()
	return y
}

// UnmarshalText reads "#rrggbb", "#rgb", or "terminal" for the terminal's own colour.
func (c *Color) UnmarshalText(text []byte) error {
	digits := strings.TrimPrefix(strings.TrimSpace(string(text)), "#")
	if strings.EqualFold(digits, "terminal") {
		*c = 0
		return nil
	}
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	rgb, err := strconv.ParseUint(digits, 16, 24)
	if err != nil || len(digits) != 6 {
		return fmt.Errorf(`%q is not a colour: write "#rrggbb" or "terminal"`, text)
	}
	*c = hex(uint32(rgb))
	return nil
}

// Ramp is a colour scale, given by evenly spaced stops.
type Ramp []Color

// At returns the colour a share of the way along the ramp.
func (r Ramp) At(share float64) Color {
	switch {
	case len(r) == 0:
		return 0
	case share >= 1:
		return r[len(r)-1]
	case share > 0 && len(r) > 1:
		stop, rest := math.Modf(share * float64(len(r)-1))
		return r[int(stop)].Mix(r[min(int(stop)+1, len(r)-1)], rest)
	}
	return r[0]
}

// RGBA implements [color.Color].
func (c Color) RGBA() (r, g, b, a uint32) {
	red, green, blue := c.RGB()
	return color.RGBA{red, green, blue, 0xff}.RGBA()
}

// Of converts any colour. Nil is the terminal's own.
func Of(c color.Color) Color {
	if c == nil {
		return 0
	}
	r, g, b, _ := c.RGBA()
	return hex(r>>8<<16 | g>>8<<8 | b>>8)
}
