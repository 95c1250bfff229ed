package report

import (
	"bufio"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/table"
)

// markdown is written to read well unrendered too, since it is what a terminal shows.
type markdown struct {
	out *bufio.Writer
}

func writeMarkdownTable(out *bufio.Writer, t *table.Table) {
	g := wholeGrid(t)
	markdown{out}.pipeTable(g)
	markdown{out}.notes(g.notes)
}

func (m markdown) title(title, byline string) {
	fmt.Fprintf(m.out, "# %s\n\n%s\n", markdownText(title), markdownText(byline))
}

func (m markdown) section(title string) { fmt.Fprintf(m.out, "\n## %s\n", markdownText(title)) }
func (m markdown) heading(title string) { fmt.Fprintf(m.out, "\n### %s\n", markdownText(title)) }

func (m markdown) paragraph(text string) {
	if text != "" {
		fmt.Fprintf(m.out, "\n%s\n", markdownBlock(text))
	}
}

func (m markdown) summary(sentences []figure.Finding) {
	m.section("Summary")
	m.out.WriteByte('\n')
	for _, s := range sentences {
		fmt.Fprintf(m.out, "- %s\n", markdownBlock(s.Text))
	}
}

func (m markdown) notes(notes []string) {
	for _, note := range notes {
		fmt.Fprintf(m.out, "\n> %s\n", markdownBlock(note))
	}
}

func (m markdown) definitions(terms []term) {
	if len(terms) > 0 {
		m.out.WriteByte('\n')
	}
	for _, t := range terms {
		fmt.Fprintf(m.out, "- **%s**: %s\n", markdownText(t.name), markdownText(t.meaning))
	}
}

func (m markdown) caveats(notes []string) { m.notes(notes) }

// prompts share one block if each is a single line.
func (m markdown) prompts(texts []string) {
	if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(plain.Text(text), "\n") }) {
		texts = []string{strings.Join(texts, "\n")}
	}
	for _, text := range texts {
		m.fenced(text)
	}
}

func (m markdown) fenced(text string) {
	text = plain.Text(text)
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	fmt.Fprintf(m.out, "\n%stext\n%s\n%[1]s\n", fence, text)
}

func (m markdown) findings(findings []finding) {
	for i, f := range findings {
		number := fmt.Sprintf("%d. ", i+1)
		indent := strings.Repeat(" ", len(number))
		if f.Supported {
			fmt.Fprintf(m.out, "\n%s**%s**\n", number, markdownText(f.Text))
		} else {
			fmt.Fprintf(m.out, "\n%s%s\n", number, markdownBlock(f.Text))
		}
		if line := evidenceLine(f); line != "" {
			fmt.Fprintf(m.out, "%s- %s\n", indent, markdownBlock(line))
		}
		if f.Example != "" {
			fmt.Fprintf(m.out, "%s- “%s”\n", indent, markdownText(prose.Clip(f.Example, longestExample)))
		}
	}
}

func (m markdown) claims(claims []figure.Finding) {
	for _, f := range claims {
		if f.Supported {
			fmt.Fprintf(m.out, "\n**%s**\n", markdownSentence(f.Text))
		} else {
			m.paragraph(f.Text)
		}
		m.paragraph(f.Evidence())
	}
}

func (m markdown) quotes(quotes []Quote) {
	for _, q := range quotes {
		fmt.Fprintf(m.out, "\n> “%s” — %s\n", markdownText(q.Text), markdownText(q.attribution()))
	}
}

func (m markdown) figure(plate Plate, label string) { composeFigure(m, plate, label) }

func (m markdown) table(t *table.Table, label string) {
	const mostRows = 100
	composeTable(m, t, label, mostRows)
}

func (m markdown) grid(g grid) {
	if len(g.columns) > 0 {
		m.out.WriteByte('\n')
		m.pipeTable(g)
	}
}

func (m markdown) pipeTable(g grid) {
	const narrowest, widestPadded = 3, 60
	lines := make([][]string, 2, len(g.rows)+2)
	for _, column := range g.columns {
		lines[0] = append(lines[0], markdownText(column.name))
	}
	for _, row := range g.rows {
		line := make([]string, len(row.cells))
		for i, text := range row.cells {
			line[i] = markdownText(text)
		}
		lines = append(lines, line)
	}
	widths := make([]int, len(g.columns))
	for _, line := range lines {
		for i, text := range line {
			widths[i] = max(widths[i], narrowest, min(uniseg.StringWidth(text), widestPadded))
		}
	}
	for i, column := range g.columns {
		rule := strings.Repeat("-", widths[i])
		if column.numeric {
			rule = rule[1:] + ":"
		}
		lines[1] = append(lines[1], rule)
	}
	for _, line := range lines {
		for i, text := range line {
			padding := strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(text)))
			if g.columns[i].numeric {
				m.out.WriteString("| " + padding + text + " ")
			} else {
				m.out.WriteString("| " + text + padding + " ")
			}
		}
		m.out.WriteString("|\n")
	}
}

// bareAddress matches what GitHub's Markdown would make a link of.
var bareAddress = regexp.MustCompile("(?i)(?:(?:https?|ftp)://|www\\.)[^\\s|`]*|[\\w.+-]+@[\\w-]+(?:\\.[\\w-]+)+")

// markdownText keeps a text from becoming markup. An address is set as code, for no escape stops every renderer from linking it.
func markdownText(text string) string {
	text = plain.Line(text)
	if !strings.Contains(text, "://") && !strings.Contains(text, "@") && !strings.Contains(strings.ToLower(text), "www.") {
		return escapeMarkup(text)
	}
	var out strings.Builder
	done := 0
	for _, at := range bareAddress.FindAllStringIndex(text, -1) {
		if at[0] == done && done > 0 {
			out.WriteByte(' ') // or the two spans' backticks would be one run
		}
		out.WriteString(escapeMarkup(text[done:at[0]]) + "`" + text[at[0]:at[1]] + "`")
		done = at[1]
	}
	return out.String() + escapeMarkup(text[done:])
}

// escapeMarkup escapes only what could open markup, so that p_holm and ↑** stay as they are.
func escapeMarkup(text string) string {
	runes := []rune(text)
	at := func(i int) rune {
		if i < 0 || i >= len(runes) {
			return ' '
		}
		return runes[i]
	}
	var out strings.Builder
	for i, r := range runes {
		var opens bool
		switch next := at(i + 1); r {
		case '\\', '`', '|', '~', '$':
			opens = true
		case '*':
			opens = !closesVerdict(runes, i)
		case '_':
			opens = !unicode.IsLetter(at(i-1)) || !unicode.IsLetter(next)
		case ']':
			opens = strings.ContainsRune("([:", next)
		case '<':
			opens = i == len(runes)-1 || next != ' ' && (next != '.' || !unicode.IsDigit(at(i+2)))
		case '&':
			opens = next != ' '
		case '#':
			opens = at(i-1) == ' '
		}
		if opens {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// closesVerdict is true of the stars in a text that is only an arrow and stars.
func closesVerdict(runes []rune, i int) bool {
	const longestVerdict = 4
	return i > 0 && len(runes) <= longestVerdict && strings.ContainsRune("↑↓", runes[0]) && strings.Trim(string(runes[1:]), "*") == ""
}

// markdownSentence is markdownText for a sentence that may name a command.
func markdownSentence(text string) string {
	code := func(command string) string { return "`" + command + "`" }
	return withCode(plain.Line(text), keepingSpaces(markdownText), code)
}

// markdownBlock also keeps a sentence that starts a line from becoming a list, a quotation or a rule.
func markdownBlock(text string) string {
	text = markdownSentence(text)
	rest := strings.TrimLeft(text, "0123456789")
	switch {
	case text == "":
	case strings.ContainsAny(text[:1], "-+>="):
		return `\` + text
	case rest != text && (rest == "." || rest == ")" || strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")):
		return text[:len(text)-len(rest)] + `\` + rest
	}
	return text
}
