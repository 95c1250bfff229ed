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
	extent         chart.Extent
	// namesFigures is set for a full report, since only there are the names those that --figure takes.
	namesFigures bool
	// sections counts the uses of each id.
	sections map[string]int
}

func htmlText(text string) string { return html.EscapeString(plain.Text(text)) }

func writeHTMLDocument(out *bufio.Writer, doc *Document) {
	p := &webPage{behind: newBehindNumbers(doc), sections: map[string]int{}, extent: extentOf(doc)}
	p.namesFigures = doc.Short == nil && doc.Title == ""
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
<nav><details id="contents" open><summary>Contents</summary>
%s<button id="scheme" hidden>Light or dark</button>
</details></nav>
<main>
`, base64.StdEncoding.EncodeToString(digest[:]), htmlText(p.name), pageStyle, &p.contents)
	// The body and the samples run to megabytes, so neither is copied into a format.
	out.Write(p.body.Bytes())
	out.WriteString("</main>\n" + pageReader + `<script type="application/json" id="data">`)
	// The encoder escapes every angle bracket, so this is safe inside a script element.
	data, _ := json.Marshal(p.behind) // texts and counts cannot fail
	out.Write(data)
	out.WriteString("</script>\n<script>" + pageScript + "</script>\n</body>\n</html>\n")
}

// markup is HTML that is already safe.
type markup string

// htmlSentence sets a sentence that may name a command.
func htmlSentence(text string) markup {
	code := func(command string) string { return "<code>" + htmlText(command) + "</code>" }
	return markup(withCode(strings.ReplaceAll(text, " < ", "\u00a0<\u00a0"), htmlText, code))
}

// printf escapes every string among its arguments, and takes markup as it is.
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
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), separates), "-")
}

func (p *webPage) title(title, byline string) {
	p.name = title
	p.printf("<header>\n<h1>%s</h1>\n<p>%s</p>\n", title, byline)
	if p.behind.any() {
		p.body.WriteString(`<p class="hint" hidden>Click a claim, a number or a point to read the samples behind it. ` +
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
	fmt.Fprintf(&p.contents, "<a class=\"part\" href=\"#%s\">%s</a>\n", id, htmlText(title))
}

func (p *webPage) heading(title string) { p.printf("<h3>%s</h3>\n", title) }

func (p *webPage) paragraph(text string) {
	if text != "" {
		p.printf("<p>%s</p>\n", htmlSentence(text))
	}
}

func (p *webPage) summary(sentences []figure.Finding) {
	p.contents.WriteString("<a class=\"part\" href=\"#summary\">Summary</a>\n")
	p.body.WriteString("<ul id=\"summary\" aria-label=\"Summary\">\n")
	for _, s := range sentences {
		p.printf("<li><p%s>%s</p></li>\n", p.opening(s), htmlSentence(s.Text))
	}
	p.body.WriteString("</ul>\n")
}

func (p *webPage) notes(notes []string) {
	if len(notes) > 0 {
		p.printf("<p class=\"notes\">%s</p>\n", htmlSentence(strings.Join(notes, " ")))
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
		p.printf("<dt>%s</dt><dd>%s</dd>\n", t.name, htmlSentence(t.meaning))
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

func (p *webPage) prompts(texts []string) {
	p.folded(len(texts), 3, "prompts", func(i int) { p.printf("<pre dir=\"auto\">%s</pre>\n", texts[i]) })
}

// opening gives the attributes with which a claim opens its samples.
func (p *webPage) opening(f figure.Finding) markup {
	if link, ok := p.behind.linkOfClaim(f); ok {
		return markup(fmt.Sprintf(` data-link="%d" tabindex="0" role="button"`, link))
	}
	return ""
}

func (p *webPage) findings(findings []finding) {
	p.folded(len(findings), 8, "findings", func(i int) { p.finding(findings[i], true) })
}

func (p *webPage) claims(claims []figure.Finding) {
	for _, f := range claims {
		p.finding(finding{Finding: f}, false)
	}
}

func (p *webPage) finding(f finding, withExample bool) {
	class := "finding"
	if f.Supported {
		class += " supported"
	}
	p.printf("<article class=\"%s\">\n<p class=\"claim\"%s>%s</p>\n", class, p.opening(f.Finding), htmlSentence(f.Text))
	if withExample && f.Example != "" {
		p.printf("<blockquote dir=\"auto\">%s</blockquote>\n", prose.Clip(f.Example, longestExample))
	}
	p.printf(`<p class="evidence">%s`, chart.Minus(f.Evidence()))
	if f.figure != "" {
		p.printf(` <a href="#%s">%s</a>`, anchor(f.figure), f.figure)
	}
	p.body.WriteString("</p>\n</article>\n")
}

func (p *webPage) quotes(quotes []Quote) {
	marked := func(text string) string { return "<mark>" + htmlText(text) + "</mark>" }
	for _, q := range quotes {
		words := markup(withMarks(q.Line, htmlText, marked))
		p.printf("<blockquote dir=\"auto\">%s <cite>%s</cite></blockquote>\n", words, q.attribution())
	}
}

func (p *webPage) figure(plate Plate, label string) {
	_, number, _ := strings.Cut(label, " ")
	fmt.Fprintf(&p.contents, "<a href=\"#%s\"><i>%s</i>%s</a>\n", anchor(label), number, htmlText(plate.Title))
	p.printf("<figure id=\"%s\">\n<figcaption><span class=\"label\">%s", anchor(label), label)
	if p.namesFigures {
		p.printf(" <code>%s</code>", plate.Panels[0].Figure.Name)
	}
	p.printf("</span><h3>%s</h3>\n", plate.Title)
	p.paragraph(plate.Caption)
	p.body.WriteString("</figcaption>\n")
	if plate.paired() {
		p.panels(plate, "paired", true)
	} else {
		p.panels(plate, "wide", false)
		p.panels(plate, "narrow", true)
	}
	p.body.WriteString("</figure>\n")
}

// panels draws a figure in one layout. The style sheet shows the one that fits.
func (p *webPage) panels(plate Plate, class string, narrow bool) {
	drawings, notes := plate.draw(p.extent, narrow)
	p.printf("<div class=\"%s\">\n", class)
	for i, drawing := range drawings {
		p.body.WriteString(`<div class="panel">`)
		if name := plate.Panels[i].Name; name != "" {
			p.printf("<h4>%s</h4>", name)
		}
		p.printf("%s</div>\n", markup(drawing.Inline(p.behind.link)))
	}
	p.notes(notes)
	p.body.WriteString("</div>\n")
}

func (p *webPage) table(t *table.Table, label string) {
	const mostRows = 500
	g := shortGrid(t, mostRows)
	p.printf("<details class=\"table\" id=\"%s\">\n<summary><span class=\"label\">%s</span> <b>%s</b> "+
		"<span class=\"size\"><code>%s</code> %s</span></summary>\n",
		anchor(label), label, tableTitle(t), t.Name, plain.Count(len(t.Rows), "row"))
	p.paragraph(t.About)
	composeGrid(p, g)
	p.body.WriteString("</details>\n")
}

func (p *webPage) grid(g grid) {
	const longestUnwrapped = 36
	named := g.nameColumn()
	classes := make([]string, len(g.columns))
	p.body.WriteString("<div class=\"rows\"><table>\n<thead><tr>")
	for i, column := range g.columns {
		if !column.numeric {
			classes[i] = "text"
		}
		if slices.ContainsFunc(g.rows, func(row gridRow) bool { return uniseg.StringWidth(row.cells[i]) > longestUnwrapped }) {
			classes[i] = "text long"
		}
		if i == named {
			classes[i] += " name"
		}
		p.printf(`<th class="%s" title="%s">`, classes[i], column.about)
		p.body.WriteString(strings.ReplaceAll(htmlText(column.name), "_", "_<wbr>") + "</th>")
	}
	p.body.WriteString("</tr></thead>\n<tbody>\n")
	for _, row := range g.rows {
		if link, ok := p.behind.linkOfRow(row.where); ok {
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
