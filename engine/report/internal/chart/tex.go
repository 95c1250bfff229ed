package chart

import (
	"bytes"
	"fmt"
)

type texWriter struct {
	bytes.Buffer
	origin point
	height float64
	escape func(string) string
}

// TeX writes a picture environment whose unit is a CSS pixel. It needs the packages pict2e, xcolor
// and graphicx. Those have no transparency, so translucent inks are mixed with white.
func (d *Drawing) TeX(escape func(string) string) []byte {
	w := &texWriter{height: d.scene.height, escape: escape}
	fmt.Fprintf(w, "{\\setlength{\\unitlength}{.75bp}\\begin{picture}(%s,%s)\\fontencoding{T1}\\fontfamily{phv}%%\n",
		short(d.scene.width), short(d.scene.height))
	d.scene.tex(w)
	w.WriteString("\\end{picture}}")
	return w.Bytes()
}

// use opens a group in a colour, which end closes. XeTeX's stack of colours is too small to leave them open.
func (w *texWriter) use(i ink) {
	r, g, b := i.paled(i.clearness).light.RGB()
	fmt.Fprintf(w, "{\\color[RGB]{%d,%d,%d}", r, g, b)
}

func (w *texWriter) end() { w.WriteString("}%\n") }

func (w *texWriter) places(shift point, points ...point) (text string) {
	for _, p := range points {
		p = p.plus(shift).plus(w.origin)
		text += "(" + short(p.x) + "," + short(w.height-p.y) + ")"
	}
	return text
}

func (g *group) tex(w *texWriter) {
	before := w.origin
	w.origin = before.plus(g.offset)
	for _, m := range g.marks {
		m.tex(w)
	}
	w.origin = before
}

// Marks clearer than this would hide, once opaque, more than they show.
const clearestInTeX = 0.6

func (a area) tex(w *texWriter) {
	if a.ink.clearness < clearestInTeX {
		w.use(a.ink)
		defer w.end()
		fmt.Fprintf(w, "\\polygon*%s", w.places(point{}, a.corners...))
	}
}

func (s stroke) tex(w *texWriter) {
	w.use(s.ink)
	defer w.end()
	fmt.Fprintf(w, "\\linethickness{%.2fbp}", s.width*0.75)
	for _, piece := range s.pieces() {
		fmt.Fprintf(w, "\\polyline%s%%\n", w.places(point{}, piece[0], piece[1]))
	}
}

func (d dots) tex(w *texWriter) {
	w.use(d.ink)
	defer w.end()
	outline := d.shape.outline(d.radius)
	for _, at := range d.at {
		if d.shape == circle {
			fmt.Fprintf(w, "\\put%s{\\circle*{%s}}%%\n", w.places(point{}, at), short(2*d.radius))
		} else {
			fmt.Fprintf(w, "\\polygon*%s%%\n", w.places(at, outline...))
		}
	}
}

func (l label) tex(w *texWriter) {
	w.use(l.style.ink)
	defer w.end()
	text := ""
	for _, s := range l.spans {
		weight := "m"
		if s.bold || l.style.bold {
			weight = "b"
		}
		text += `\fontseries{` + weight + `}\selectfont{}` + w.escape(s.text)
	}
	side := map[float64]string{0: "l", 0.5: "c", 1: "r"}[l.style.anchor]
	text = fmt.Sprintf(`\fontsize{%.2fbp}{0pt}%s`, l.style.size*0.75, text)
	if !l.measurable() {
		const squeezed = `\sbox0{%s}\ifdim\wd0>%sbp\resizebox{%[2]sbp}{\height}{\usebox0}\else\usebox0\fi`
		text = fmt.Sprintf(squeezed, text, short(l.length()*0.75))
	}
	text = fmt.Sprintf(`\makebox[0pt][%s]{%s}`, side, text)
	if l.style.rise != 0 {
		text = fmt.Sprintf(`\rotatebox{%s}{%s}`, short(l.style.rise), text)
	}
	fmt.Fprintf(w, "\\put%s{%s}", w.places(point{0, l.style.baselineDrop()}, l.at), text)
}
