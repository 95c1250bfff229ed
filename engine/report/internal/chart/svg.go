package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/themes"
)

type svgWriter struct {
	bytes.Buffer
	dark bool
	// link is set for a drawing within a page. It numbers a link, or gives false to leave it out.
	link func(Link) (int, bool)
}

// SVG writes a file of its own, with a description for those who look inside it.
func (d *Drawing) SVG(dark bool, description string) []byte {
	w := &svgWriter{dark: dark}
	w.WriteString(xml.Header)
	w.open(d, `xmlns="http://www.w3.org/2000/svg" role="img"`)
	fmt.Fprintf(w, "<title>%s</title>\n", escaped(d.title))
	if description != "" {
		fmt.Fprintf(w, "<desc>%s</desc>\n", strings.ReplaceAll(escaped(description), "&#xA;", "\n"))
	}
	fmt.Fprintf(w, `<rect width="100%%" height="100%%"%s/>`, w.paint("fill", groundInk))
	return w.close(d)
}

// Inline writes an element for an HTML page. It follows the page's colour scheme, and marks that
// have samples behind them carry, as data-link, the number that link gives them.
func (d *Drawing) Inline(link func(Link) (int, bool)) []byte {
	w := &svgWriter{link: link}
	w.open(d, `role="group" aria-label="`+escaped(d.title)+`"`)
	return w.close(d)
}

func (w *svgWriter) open(d *Drawing, attributes string) {
	fmt.Fprintf(w, `<svg %s width="%.0f" height="%.0f" viewBox="0 0 %.0[2]f %.0[3]f" `+
		`font-family="Arial, 'Liberation Sans', Helvetica, sans-serif">`+"\n",
		attributes, math.Ceil(d.scene.width), math.Ceil(d.scene.height))
}

func (w *svgWriter) close(d *Drawing) []byte {
	d.scene.svg(w)
	w.WriteString("</svg>\n")
	return w.Bytes()
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(plain.Text(text))) // a strings.Builder cannot fail
	return out.String()
}

func short(x float64) string { return strconv.FormatFloat(math.Round(x*10)/10+0, 'f', -1, 64) }

func hexColour(c themes.Color) string {
	r, g, b := c.RGB()
	return fmt.Sprintf("#%02x%02x%02x", r, g, b)
}

func (w *svgWriter) paint(property string, i ink) string {
	attributes := fmt.Sprintf(` %s="%s"`, property, hexColour(i.on(w.dark)))
	if w.link != nil {
		attributes = fmt.Sprintf(` style="%s:light-dark(%s,%s)"`, property, hexColour(i.light), hexColour(i.dark))
	}
	if i.clearness > 0 {
		attributes += fmt.Sprintf(` %s-opacity="%.2g"`, property, 1-i.clearness)
	}
	return attributes
}

func (w *svgWriter) linked(l *Link) string {
	if w.link != nil && l != nil {
		if number, ok := w.link(*l); ok {
			return fmt.Sprintf(` data-link="%d"`, number)
		}
	}
	return ""
}

func path(points []point, origin point) string {
	var d strings.Builder
	for i, p := range points {
		d.WriteString([]string{"M", " "}[min(i, 1)] + short(origin.x+p.x) + " " + short(origin.y+p.y))
	}
	return d.String()
}

func (g *group) svg(w *svgWriter) {
	attributes := w.linked(g.link)
	if attributes != "" {
		attributes += ` tabindex="0" role="button"`
	}
	if g.offset != (point{}) {
		attributes += fmt.Sprintf(` transform="translate(%s %s)"`, short(g.offset.x), short(g.offset.y))
	}
	if attributes != "" || g.tip != "" {
		w.WriteString("<g" + attributes + ">")
		defer w.WriteString("</g>\n")
	}
	if g.tip != "" {
		w.WriteString("<title>" + escaped(g.tip) + "</title>")
	}
	for _, m := range g.marks {
		m.svg(w)
	}
}

func (a area) svg(w *svgWriter) {
	fmt.Fprintf(w, `<path d="%sz"%s/>`, path(a.corners, point{}), w.paint("fill", a.ink))
}

func (s stroke) svg(w *svgWriter) {
	dashes := ""
	if s.dashed {
		dashes = fmt.Sprintf(` stroke-dasharray="%d %d"`, dashLength, dashGap)
	}
	fmt.Fprintf(w, `<path d="%s" fill="none" stroke-width="%s"%s%s/>`,
		path(s.points, point{}), short(s.width), w.paint("stroke", s.ink), dashes)
}

func (d dots) svg(w *svgWriter) {
	w.WriteString("<g" + w.paint("fill", d.ink) + ">")
	outline := d.shape.outline(d.radius)
	for i, at := range d.at {
		link := ""
		if d.links != nil {
			link = w.linked(&d.links[i])
		}
		if d.shape == circle {
			fmt.Fprintf(w, `<circle cx="%s" cy="%s" r="%s"%s/>`, short(at.x), short(at.y), short(d.radius), link)
		} else {
			fmt.Fprintf(w, `<path d="%sz"%s/>`, path(outline, at), link)
		}
	}
	w.WriteString("</g>\n")
}

func (l label) svg(w *svgWriter) {
	fmt.Fprintf(w, `<text x="%s" y="%s" font-size="%s"%s`,
		short(l.at.x), short(l.at.y+l.style.baselineDrop()), short(l.style.size), w.paint("fill", l.style.ink))
	switch l.style.anchor {
	case 0.5:
		w.WriteString(` text-anchor="middle"`)
	case 1:
		w.WriteString(` text-anchor="end"`)
	}
	// A viewer without Arial's widths would otherwise push a long line out of its room.
	const longLine = 70
	if length := l.length(); length > longLine && l.measurable() {
		fmt.Fprintf(w, ` textLength="%s" lengthAdjust="spacingAndGlyphs"`, short(length))
	}
	if l.style.bold {
		w.WriteString(` font-weight="bold"`)
	}
	if l.style.rise != 0 {
		fmt.Fprintf(w, ` transform="rotate(%s %s %s)"`, short(-l.style.rise), short(l.at.x), short(l.at.y))
	}
	w.WriteByte('>')
	for _, s := range l.spans {
		if s.bold {
			w.WriteString(`<tspan font-weight="bold">` + escaped(s.text) + "</tspan>")
		} else {
			w.WriteString(escaped(s.text))
		}
	}
	w.WriteString("</text>")
}
