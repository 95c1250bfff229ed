package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/figure"
)

// Past this many columns, cells are too narrow for their numbers.
const mostNumberedColumns = 16

// heatmapLayout holds a heatmap's sizes.
type heatmapLayout struct {
	*figure.Heatmap
	numbered, tested                 bool
	nameWidth, cellWidth, cellHeight float64
}

// part is the rows and columns of a matrix that are drawn together.
type part struct{ top, bottom, left, right int }

// split cuts a matrix into parts of so many rows and columns at most.
func split(rows, columns, rowsEach, columnsEach int) (parts []part) {
	for left := 0; left < columns; left += columnsEach {
		for top := 0; top < rows; top += rowsEach {
			parts = append(parts, part{top, min(top+rowsEach, rows), left, min(left+columnsEach, columns)})
		}
	}
	return parts
}

// evenly is the size of equal shares of some things, where a share holds so many at most.
func evenly(things, most int) int {
	shares := (things + max(most, 1) - 1) / max(most, 1)
	return (things + shares - 1) / shares
}

// drawHeatmap sets a wide heatmap in bands, one under another, and a tall narrow one in blocks side by side.
func drawHeatmap(h *figure.Heatmap, most limits) *scene {
	const gap, tall, widestCell = 18, 30, 104
	s := &scene{}
	rows, columns := first(s, h.Rows, most.rows, "rows"), first(s, h.Columns, most.columns, "columns")
	l := heatmapLayout{Heatmap: h, tested: h.Tested(), numbered: len(columns) <= mostNumberedColumns, cellWidth: 16, cellHeight: 30}
	switch {
	case !l.numbered, len(rows) > tall:
		l.cellHeight = 17
	case len(rows) > tall/3:
		l.cellHeight = 22
	}
	l.nameWidth = nameColumn(rows, most)
	if l.numbered {
		l.cellWidth = l.widestCell() + 6
	}
	perBand, across := evenly(len(columns), int((most.width-l.nameWidth)/l.cellWidth)), 1
	if len(rows) > tall && l.nameWidth > 0 {
		fit := int((most.width + gap) / (l.nameWidth + l.cellWidth*float64(perBand) + gap))
		across = max(1, min(fit, 1+len(rows)/tall))
	}
	blockWidth := (most.width+gap)/float64(across) - gap
	if l.numbered {
		l.cellWidth = math.Floor(min(widestCell, (blockWidth-l.nameWidth)/float64(perBand)))
	}
	var blocks []*scene
	for _, p := range split(len(rows), len(columns), (len(rows)+across-1)/across, perBand) {
		blocks = append(blocks, l.block(p, blockWidth))
	}
	tile(s, blocks, across, gap)
	s.place(drawRamp(h.Scale, most.width-l.nameWidth), point{l.nameWidth, s.height + 12})
	if l.tested && slices.ContainsFunc(h.Cells, func(d figure.Datum) bool { return d.Sign == figure.NoEvidence }) {
		s.omissions = append(s.omissions, "Cells with no evidence are faded.")
	}
	return s
}

// cellText is what a cell says, and the style that it is set in.
func (l *heatmapLayout) cellText(d *figure.Datum) (string, style) {
	const widest = 110
	if !l.numbered {
		return briefCellText(d), nameStyle
	}
	text, lettering := nameStyle.fit(CellText(l.Heatmap, d), widest), nameStyle
	if l.Signs && strings.ContainsAny(text, "↑↓") {
		lettering.size, lettering.bold = 14, true
	}
	return text, lettering
}

func (l *heatmapLayout) widestCell() (widest float64) {
	for i := range l.Cells {
		text, lettering := l.cellText(&l.Cells[i])
		widest = max(widest, lettering.measure(text))
	}
	return max(widest, nameStyle.size)
}

func (l *heatmapLayout) block(p part, room float64) *scene {
	s := l.header(l.Columns[p.left:p.right], room)
	for r := p.top; r < p.bottom; r++ {
		s.nameRow(l.Rows[r], l.nameWidth, l.cellHeight, room)
		for c := p.left; c < p.right; c++ {
			d := l.At(r, c)
			l.cell(s.datumGroup(d, l.Rows[r], l.Columns[c]), d, point{l.nameWidth + float64(c-p.left)*l.cellWidth, s.height})
		}
		s.height += l.cellHeight
	}
	return s
}

func (l *heatmapLayout) cell(into *group, d *figure.Datum, at point) {
	fill, letters := blankInk, mutedInk
	if d.Value.Defined {
		fill = rampInk(l.Scale, d.Value.Value)
		if l.tested && d.Sign == figure.NoEvidence {
			fill = fill.paled(0.78)
		}
		letters = fill.lettering()
	}
	seam := min(2, l.cellHeight/15)
	width, height := l.cellWidth-seam, l.cellHeight-seam
	into.box(at.x, at.y, width, height, fill)
	text, lettering := l.cellText(d)
	into.text(at.x+width/2, at.y+height/2, text, lettering.centred().in(letters))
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

// header names the columns: level if they fit on two lines, else slanted, and upright where a slant has no room.
func (l *heatmapLayout) header(columns []string, room float64) *scene {
	const longestName, narrowestSlanted = 190, 24
	s := &scene{width: l.nameWidth + l.cellWidth*float64(len(columns))}
	names, longest := nameStyle.fitAll(columns, max(longestName, 2*l.cellWidth))
	if lines := l.levelLines(names); lines > 0 {
		for c, name := range names {
			text := nameStyle.centred().paragraph(name, nil, l.cellWidth-2, lines)
			s.place(text, point{l.nameWidth + float64(c)*l.cellWidth, float64(lines)*nameStyle.leading() - text.height})
		}
		s.height += 4
		return s
	}
	foot := func(c int) float64 { return l.nameWidth + (float64(c)+0.45)*l.cellWidth }
	reach := s.width
	for c, name := range names {
		reach = max(reach, foot(c)+nameStyle.measure(name)/math.Sqrt2+4)
	}
	turned := nameStyle
	turned.rise = 90
	if reach <= room && l.cellWidth >= narrowestSlanted {
		turned.rise, s.width = 45, reach
	}
	s.height = longest*math.Sin(turned.rise*math.Pi/180) + 12
	for c, name := range names {
		s.text(foot(c), s.height-6, name, turned)
	}
	return s
}

// levelLines is the number of lines that the names need, or 0 if two are too few or a word would break.
func (l *heatmapLayout) levelLines(names []string) int {
	lines := 1
	for _, name := range names {
		text := letters(name, nil)
		end := nameStyle.lineEnd(text, l.cellWidth-2)
		if end == len(text) {
			continue
		}
		if rest := text[end:]; text[end-1].r != ' ' || nameStyle.lineEnd(rest, l.cellWidth-2) < len(rest) {
			return 0
		}
		lines = 2
	}
	return lines
}

// drawRamp names its scale beside it, or under it if there is no room.
func drawRamp(scale figure.Scale, room float64) *scene {
	const length, thickness, steps = 190.0, 9, 50
	a := newAxis(scale, nil, nil)
	a.right = length
	s := &scene{width: length + 12, height: thickness + 20}
	for i := range steps {
		x := length * float64(i) / steps
		// Each step runs under the next, so that no seam shows.
		s.box(x, 0, min(2*length/steps, length-x), thickness, rampInk(scale, a.low+(a.high-a.low)*(float64(i)+0.5)/steps))
	}
	for _, tick := range a.scale().Ticks(4) {
		s.line(hairline, mutedInk, point{a.x(tick.Value), thickness}, point{a.x(tick.Value), thickness + 3})
		s.text(a.x(tick.Value), thickness+12, tick.Text, noteStyle.centred())
	}
	if name := nameStyle.fit(scale.Label, pageWidth); s.width+nameStyle.measure(name) <= room {
		s.text(s.width, thickness/2, name, nameStyle)
		s.width += nameStyle.measure(name)
	} else {
		s.below(nameStyle.paragraph(scale.Label, nil, room, 3), 0)
	}
	return s
}
