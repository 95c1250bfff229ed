package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
)

// Past this many columns, cells are too narrow for their numbers.
const mostNumberedColumns = 16

// heatmapLayout holds a heatmap's sizes. One that is tall and narrow flows into blocks.
type heatmapLayout struct {
	*figure.Heatmap
	numbered, tested      bool
	rows, columns         []string
	names                 style
	nameWidth             float64
	cellWidth, cellHeight float64
}

func drawHeatmap(h *figure.Heatmap, most limits) *scene {
	const gap, tall = 18, 30
	s := &scene{}
	l := heatmapLayout{Heatmap: h, rows: h.Rows, columns: h.Columns, names: nameStyle, cellHeight: 32, tested: h.Tested()}
	l.rows, l.columns = first(s, l.rows, most.rows, "rows"), first(s, l.columns, most.columns, "columns")
	l.numbered = len(l.columns) <= mostNumberedColumns
	longestName := max(180, min(320, pageWidth-76*float64(len(l.columns))))
	switch {
	case !l.numbered:
		l.names.size, l.cellWidth, l.cellHeight = 9, 12, 12
	case len(l.rows) > tall:
		l.names.size, l.cellHeight, longestName = 10, 15, 116
	case len(l.rows) > tall/3:
		l.cellHeight = 22
	}
	_, l.nameWidth = l.names.fitAll(l.rows, longestName)
	l.nameWidth += 8
	blocks := 1
	if l.numbered {
		l.cellWidth = l.widestCell() + 10
		if len(l.rows) > tall {
			blocks = max(1, int((pageWidth+gap)/(l.blockWidth()+gap)))
			blocks = min(blocks, 1+len(l.rows)/tall)
		}
		const widestCell = 104
		spare := (pageWidth+gap)/float64(blocks) - gap - l.nameWidth
		l.cellWidth = math.Floor(max(l.cellWidth, min(widestCell, spare/float64(len(l.columns)))))
	}
	var parts []*scene
	for start, each := 0, (len(l.rows)+blocks-1)/blocks; start < len(l.rows); start += each {
		parts = append(parts, l.block(start, min(start+each, len(l.rows))))
	}
	tile(s, parts, blocks, gap)
	s.place(drawRamp(h.Scale), point{l.nameWidth, s.height + 14})
	if l.tested && slices.ContainsFunc(h.Cells, func(d figure.Datum) bool { return d.Sign == figure.NoEvidence }) {
		s.omissions = append(s.omissions, "Cells with no evidence are faded.")
	}
	return s
}

func (l *heatmapLayout) blockWidth() float64 {
	return l.nameWidth + l.cellWidth*float64(len(l.columns))
}

func (l *heatmapLayout) cell(row, column int) (d *figure.Datum, rowName, columnName string) {
	return l.At(row, column), l.Rows[row], l.Columns[column]
}

func (l *heatmapLayout) cellText(d *figure.Datum) string {
	const widest = 110
	return l.names.fit(CellText(l.Heatmap, d), widest)
}

func (l *heatmapLayout) widestCell() (widest float64) {
	for r := range l.rows {
		for c := range l.columns {
			d, _, _ := l.cell(r, c)
			widest = max(widest, l.names.measure(l.cellText(d)))
		}
	}
	return widest
}

func (l *heatmapLayout) block(start, end int) *scene {
	s := l.header()
	for r := start; r < end; r++ {
		y := s.height
		s.text(l.nameWidth-8, y+l.cellHeight/2, l.names.fit(l.rows[r], l.nameWidth-8), l.names.flushRight())
		for c := range l.columns {
			d, rowName, columnName := l.cell(r, c)
			x, fill, letters := l.nameWidth+float64(c)*l.cellWidth, blankInk, mutedInk
			if d.Value.Defined {
				fill = rampInk(l.Scale, d.Value.Value)
				if l.tested && d.Sign == figure.NoEvidence {
					fill = fill.paled(0.78)
				}
				letters = fill.lettering()
			}
			g, seam := s.datumGroup(d, rowName, columnName), min(2, l.cellHeight/15)
			g.box(x, y, l.cellWidth-seam, l.cellHeight-seam, fill)
			text := l.cellText(d)
			if !l.numbered {
				text = briefCellText(d)
			}
			lettering := l.names.centred().in(letters)
			if l.Signs && l.numbered && strings.ContainsAny(text, "↑↓") {
				lettering.size, lettering.bold = l.names.size*1.25, true
			}
			g.text(x+(l.cellWidth-seam)/2, y+(l.cellHeight-seam)/2, text, lettering)
		}
		s.height += l.cellHeight
	}
	return s
}

// briefCellText is the one character that a small cell has room for.
func briefCellText(d *figure.Datum) string {
	text := marks(d) + d.Sign
	if !d.Value.Defined {
		text = d.Value.String()
	}
	for _, r := range nameStyle.fit(text, pageWidth) {
		return string(r)
	}
	return ""
}

// header names the columns: level if they fit on two lines, and otherwise slanted.
func (l *heatmapLayout) header() *scene {
	const longestName = 150
	s := &scene{width: l.blockWidth()}
	names, longest := l.names.fitAll(l.columns, max(longestName, 2*l.cellWidth))
	if lines := l.levelLines(names); lines > 0 {
		for c, name := range names {
			text := l.names.centred().paragraph(name, nil, l.cellWidth-4, lines)
			s.place(text, point{l.nameWidth + float64(c)*l.cellWidth + 1, float64(lines)*l.names.leading() - text.height})
		}
		s.height += 4
		return s
	}
	slanted := l.names
	if slanted.rise = 45; !l.numbered {
		slanted.rise = 60
	}
	sin, cos := math.Sincos(slanted.rise * math.Pi / 180)
	s.height = longest*sin + 12
	for c, name := range names {
		x := l.nameWidth + (float64(c)+0.4)*l.cellWidth
		s.text(x, s.height-6, name, slanted)
		s.width = max(s.width, x+slanted.measure(name)*cos+4)
	}
	return s
}

// levelLines is the number of lines that the names need, or 0 if two are too few or a word would break.
func (l *heatmapLayout) levelLines(names []string) int {
	lines := 1
	for _, name := range names {
		text := letters(name, nil)
		end := l.names.lineEnd(text, l.cellWidth-4)
		if end == len(text) {
			continue
		}
		if rest := text[end:]; text[end-1].r != ' ' || l.names.lineEnd(rest, l.cellWidth-4) < len(rest) {
			return 0
		}
		lines = 2
	}
	return lines
}

func drawRamp(scale figure.Scale) *scene {
	const length, thickness, steps = 200.0, 9, 50
	a := newAxis(scale, nil, nil)
	a.right = length
	s := &scene{height: thickness + 18}
	for i := range steps {
		x := length * float64(i) / steps
		// Each step runs under the next, so that no seam shows.
		s.box(x, 0, min(2*length/steps, length-x), thickness, rampInk(scale, a.low+(a.high-a.low)*(float64(i)+0.5)/steps))
	}
	for _, tick := range a.scale().Ticks(4) {
		s.line(hairline, mutedInk, point{a.x(tick.Value), thickness}, point{a.x(tick.Value), thickness + 3})
		s.text(a.x(tick.Value), thickness+11, tick.Text, noteStyle.centred())
	}
	name := smallStyle.fit(scale.Label, 320)
	s.text(length+12, thickness/2, name, smallStyle)
	s.width = length + 12 + smallStyle.measure(name)
	return s
}
