package report

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
)

// TextOptions say how plain text is set. The zero value suits a pipe or a log.
type TextOptions struct {
	// Width is the column at which lines are wrapped, or 0 for none.
	Width int
	// Styled uses a terminal's bold and faint type.
	Styled bool
}

// WriteText writes a document's summary, notes, leading figures and findings as plain text.
func WriteText(w io.Writer, doc *Document, options TextOptions) error {
	t := &terminal{out: bufio.NewWriter(w), TextOptions: options}
	composeOpening(t, doc)
	t.findings(labelledFindings(doc))
	return t.out.Flush()
}

type terminal struct {
	out *bufio.Writer
	TextOptions
}

// A face is the parameter of the escape sequence that selects it.
type face string

const regular, bold, faint face = "", "1", "2"

func (t *terminal) line(f face, text string) {
	if text = strings.TrimRight(text, " "); t.Styled && f != regular {
		text = "\x1b[" + string(f) + "m" + text + "\x1b[m"
	}
	t.out.WriteString(text + "\n")
}

// wrapped writes a text after a lead, such as a bullet, under which its further lines are indented.
func (t *terminal) wrapped(f face, lead, text string) {
	line, indent := "", strings.Repeat(" ", uniseg.StringWidth(lead))
	for word := range strings.FieldsSeq(plain.Line(text)) {
		if line != "" && t.Width > 0 && len(indent)+uniseg.StringWidth(line+word) > t.Width {
			t.line(f, lead+line)
			lead, line = indent, ""
		}
		line += word + " "
	}
	if line != "" {
		t.line(f, lead+line)
	}
}

func (t *terminal) title(title, byline string) {
	t.wrapped(bold, "", title)
	t.wrapped(faint, "", byline)
}

func (t *terminal) section(title string) {
	t.out.WriteByte('\n')
	t.wrapped(bold, "", title)
}

func (t *terminal) paragraph(text string) {
	if text != "" {
		t.out.WriteByte('\n')
		t.wrapped(regular, "", text)
	}
}

func (t *terminal) summary(sentences []figure.Finding) {
	t.out.WriteByte('\n')
	for _, s := range sentences {
		t.wrapped(bold, "", s.Text)
	}
}

func (t *terminal) notes(notes []string) {
	for _, note := range notes {
		t.wrapped(faint, "  ", note)
	}
}

func (t *terminal) caveats(notes []string) {
	if len(notes) > 0 {
		t.out.WriteByte('\n')
	}
	for _, note := range notes {
		t.wrapped(regular, "Note: ", note)
	}
}

func (t *terminal) findings(findings []finding) {
	if len(findings) > 0 {
		t.out.WriteByte('\n')
	}
	for _, f := range findings {
		t.wrapped(regular, "- ", f.Text)
		t.wrapped(faint, "  ", f.Evidence())
	}
}

func (t *terminal) figure(plate Plate, _ string) {
	f := plate.Panels[0].Figure // only a short report has several
	g := figureGrid(f)
	if f.Question == "" {
		t.section(f.Title)
	} else {
		t.out.WriteByte('\n')
		t.wrapped(regular, "  ", f.Title)
	}
	t.grid(g)
	t.notes(slices.Concat([]string{f.Caption}, g.notes, f.Notes))
}

// grid sets one that is too wide in several parts, each with the first column again.
func (t *terminal) grid(g grid) {
	const gap, longestCell = 2, 60
	if len(g.columns) == 0 {
		return
	}
	lines, widths := make([][]string, 1, 1+len(g.rows)), make([]int, len(g.columns))
	for _, column := range g.columns {
		lines[0] = append(lines[0], column.name)
	}
	for _, row := range g.rows {
		lines = append(lines, slices.Clone(row.cells))
	}
	for _, line := range lines {
		for i := range line {
			line[i] = prose.Clip(plain.Line(line[i]), longestCell)
			widths[i] = max(widths[i], uniseg.StringWidth(line[i]))
		}
	}
	for next := 1; next < len(widths); {
		part := []int{0, next}
		used := 2*gap + widths[0] + widths[next]
		for next++; next < len(widths) && (t.Width == 0 || used+gap+widths[next] <= t.Width); next++ {
			part, used = append(part, next), used+gap+widths[next]
		}
		for r, line := range lines {
			var style face
			if r == 0 {
				style = faint
			}
			t.line(style, aligned(line, g.columns, widths, part))
		}
	}
}

func aligned(cells []string, columns []gridColumn, widths, part []int) (line string) {
	for _, i := range part {
		if padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cells[i])); columns[i].numeric {
			line += "  " + padding + cells[i]
		} else {
			line += "  " + cells[i] + padding
		}
	}
	return line
}
