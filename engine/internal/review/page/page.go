// Package page is what a packet and a survey share: one HTML file that works offline and on a phone,
// speaks its reader's language, and hands back their answers as a file or as text for a message.
package page

import (
	_ "embed" // the page
	"encoding/hex"
	"html/template"
	"io"

	"github.com/troposcope/troposcope/engine/internal/files/sheet"
	"github.com/troposcope/troposcope/store"
)

var (
	//go:embed page.html
	shell string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// Page is one kind of page, with its content.
type Page struct {
	// Title is in English, like all the page's own text.
	Title string
	// Templates define "header", "main" and "sent". They call t for the reader's words, and see Data as their dot.
	Templates string
	// Script runs after the shared one, which gives it Data as data.
	Script string
	Data   any
	// Identity tells this page's answers from those of other pages in the same browser.
	Identity string
	Words    *Words
}

// Write writes the file.
func (p *Page) Write(w io.Writer) error {
	page, err := template.New("").Funcs(template.FuncMap{"t": p.Words.For}).Parse(shell + p.Templates)
	if err != nil {
		return err
	}
	key := store.IDOf([]byte(p.Identity))
	return page.Execute(w, struct {
		*Page
		Key, Begin, End string
		Style           template.CSS
		Code            template.JS
	}{p, hex.EncodeToString(key[:]), sheet.BeginMessage, sheet.EndMessage, template.CSS(style), template.JS(script + p.Script)})
}
