package report

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report/internal/chart"
	"github.com/troposcope/troposcope/engine/table"
)

var (
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
	//go:embed page/reader.html
	pageReader string
)

// webPage reads whole without its script, which adds sorting and the samples behind the numbers.
type webPage struct {
	body, contents bytes.Buffer
	behind         *behindNumbers
	name           string
	// sections counts the uses of each id.
	sections map[string]int
}

func htmlText(text string) string { return html.EscapeString(plain.Text(text)) }

func writeHTMLDocument(out *bufio.Writer, doc *Document) {
	p := &webPage{behind: newBehindNumbers(doc), sections: map[string]int{}}
	compose(p, doc)
	p.write(out)
}

func writeHTMLTable(out *bufio.Writer, t *table.Table) {
	p := &webPage{behind: newBehindNumbers(&Document{})}
	p.title(tableTitle(t), t.About)
	composeGrid(p, wholeGrid(t))
	p.write(out)
}

func (p *webPage) write(out *bufio.Writer) {
	// The encoder escapes every angle bracket, so this is safe inside a script element.
	data, _ := json.Marshal(p.behind) // texts and counts cannot fail
	// The policy lets the page fetch nothing, and run no script but its own.
	digest := sha256.Sum256([]byte(pageScript))
	fmt.Fprintf(out, `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s · Troposcope</title>
<style>%s</style>
</head>
<body>
<main>
%s</main>
<nav aria-label="Contents">
%s<button id="scheme" hidden>Light or dark</button>
</nav>
%s<script type="application/json" id="data">%s</script>
<script>%s</script>
</body>
</html>
`, base64.StdEncoding.EncodeToString(digest[:]), htmlText(p.name), pageStyle, &p.body, &p.contents, pageReader, data, pageScript)
}

// printf escapes every string among its arguments.
func (p *webPage) printf(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = htmlText(text)
		}
	}
	fmt.Fprintf(&p.body, format, args...)
}

// anchor makes a heading, such as "Figure 1", fit for an id.
func anchor(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}

func (p *webPage) title(title, byline string) {
	p.name = title
	p.printf("<header>\n<h1>%s</h1>\n<p>%s</p>\n", title, byline)
	if p.behind.any() {
		p.body.WriteString(`<p class="hint" hidden>Click a number or a point to read the samples behind it. ` +
			`<button id="everything">Read all samples</button></p>` + "\n")
	}
	p.body.WriteString("</header>\n")
}

func (p *webPage) section(title string) {
	id := anchor(title)
	if p.sections[id]++; p.sections[id] > 1 {
		id += fmt.Sprint("-", p.sections[id])
	}
	p.printf("<h2 id=\"%s\">%s</h2>\n", id, title)
	fmt.Fprintf(&p.contents, "<a class=\"part\" href=\"#%s\" title=\"%[2]s\">%[2]s</a>\n", id, htmlText(title))
}

func (p *webPage) heading(title string) { p.printf("<h3>%s</h3>\n", title) }

func (p *webPage) paragraph(text string) {
	if text != "" {
		p.printf("<p>%s</p>\n", strings.ReplaceAll(text, " < ", "\u00a0<\u00a0"))
	}
}

func (p *webPage) summary(sentences []figure.Finding) {
	p.contents.WriteString("<a class=\"part\" href=\"#summary\">Summary</a>\n")
	p.body.WriteString("<ul id=\"summary\" aria-label=\"Summary\">\n")
	for _, s := range sentences {
		if link, ok := p.behind.link(chart.Link{Title: s.Where.String(), Detail: s.Text, Where: s.Where}); ok {
			p.printf("<li data-link=\"%d\" tabindex=\"0\">%s</li>\n", link, s.Text)
		} else {
			p.printf("<li>%s</li>\n", s.Text)
		}
	}
	p.body.WriteString("</ul>\n")
}

func (p *webPage) notes(notes []string) {
	if len(notes) > 0 {
		p.printf("<p class=\"notes\">%s</p>\n", strings.Join(notes, " "))
	}
}

func (p *webPage) caveats(notes []string) {
	if len(notes) > 0 {
		p.body.WriteString("<aside aria-label=\"Caveats\">\n")
		p.folded(len(notes), 8, "notes", func(i int) { p.paragraph(notes[i]) })
		p.body.WriteString("</aside>\n")
	}
}

func (p *webPage) definitions(terms []term) {
	p.body.WriteString("<dl>\n")
	for _, t := range terms {
		p.printf("<dt>%s</dt><dd>%s</dd>\n", t.name, t.meaning)
	}
	p.body.WriteString("</dl>\n")
}

// folded writes the first items, and the rest under a line that opens them.
func (p *webPage) folded(items, shown int, noun string, write func(i int)) {
	if items <= shown+1 {
		shown = items
	}
	for i := range items {
		if i == shown {
			p.printf("<details class=\"more\"><summary>%d more %s</summary>\n", items-shown, noun)
			defer p.body.WriteString("</details>\n")
		}
		write(i)
	}
}

func (p *webPage) quotations(texts []string) {
	p.folded(len(texts), 3, "prompts", func(i int) { p.printf("<pre dir=\"auto\">%s</pre>\n", texts[i]) })
}

func (p *webPage) findings(findings []finding) {
	p.folded(len(findings), 8, "findings", func(i int) {
		f, class := findings[i], "finding"
		if f.Supported {
			class += " supported"
		}
		p.printf("<article class=\"%s\"><span class=\"rank\">%d</span>\n<p class=\"claim\">%s</p>\n", class, i+1, f.Text)
		if f.Example != "" {
			p.printf("<blockquote dir=\"auto\">%s</blockquote>\n", prose.Clip(f.Example, longestExample))
		}
		p.printf(`<p class="evidence"><span>%s</span> `, chart.Minus(f.Evidence()))
		if f.figure != "" {
			p.printf(`<a href="#%s">%s</a> `, anchor(f.figure), f.figure)
		}
		if link, ok := p.behind.link(chart.Link{Title: f.Where.String(), Detail: f.Text, Where: f.Where}); ok {
			p.printf(`<button data-link="%d" hidden>Read the samples</button>`, link)
		}
		p.body.WriteString("</p>\n</article>\n")
	})
}

func (p *webPage) listInContents(label, title string) {
	_, number, _ := strings.Cut(label, " ")
	fmt.Fprintf(&p.contents, "<a href=\"#%s\" title=\"%[3]s\"><i>%[2]s</i>%[3]s</a>\n", anchor(label), number, htmlText(title))
}

func (p *webPage) figure(f *figure.Figure, label string) {
	drawing := chart.Draw(f, chart.Options{Bare: true, Extent: chart.Brief})
	p.listInContents(label, f.Title)
	p.printf("<figure id=\"%s\">\n<figcaption><span class=\"label\">%s <code>%s</code></span><h3>%s</h3>\n", anchor(label), label, f.Name, f.Title)
	p.paragraph(f.Caption)
	p.printf("</figcaption>\n<div class=\"scroll\" style=\"--width:%.0fpx\">%s</div>\n", drawing.Width(), drawing.Inline(p.behind.link))
	p.notes(drawing.Notes)
	p.body.WriteString("</figure>\n")
}

func (p *webPage) table(t *table.Table, label string) {
	const mostRows = 500
	g := shortGrid(t, mostRows)
	p.printf("<details class=\"table\" id=\"%s\">\n<summary><span class=\"label\">%s</span> <b>%s</b> <span class=\"size\"><code>%s</code> %s</span></summary>\n",
		anchor(label), label, tableTitle(t), t.Name, plain.Count(len(t.Rows), "row"))
	p.paragraph(t.About)
	composeGrid(p, g)
	p.body.WriteString("</details>\n")
}

func (p *webPage) grid(g grid) {
	const longestUnwrapped = 36
	classes := make([]string, len(g.columns))
	p.body.WriteString("<div class=\"scroll rows\"><table>\n<thead><tr>")
	for i, column := range g.columns {
		if !column.numeric {
			classes[i] = "text"
		}
		if slices.ContainsFunc(g.rows, func(row gridRow) bool { return uniseg.StringWidth(row.cells[i]) > longestUnwrapped }) {
			classes[i] = "text long"
		}
		p.printf(`<th class="%s" title="%s">`, classes[i], column.about)
		p.body.WriteString(strings.ReplaceAll(htmlText(column.name), "_", "_<wbr>") + "</th>")
	}
	p.body.WriteString("</tr></thead>\n<tbody>\n")
	for _, row := range g.rows {
		where := p.behind.facetsOf(row.where)
		if link, ok := p.behind.link(chart.Link{Title: where.String(), Where: where}); ok {
			p.printf(`<tr data-link="%d" tabindex="0">`, link)
		} else {
			p.body.WriteString("<tr>")
		}
		for i, text := range row.cells {
			if classes[i] == "" {
				p.printf("<td>%s</td>", chart.Minus(text))
			} else {
				p.printf(`<td class="%s">%s</td>`, classes[i], text)
			}
		}
		p.body.WriteString("</tr>\n")
	}
	p.body.WriteString("</tbody></table></div>\n")
}
