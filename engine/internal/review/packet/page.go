package packet

import (
	_ "embed" // the page
	"encoding/hex"
	"html/template"
	"io"

	"github.com/troposcope/troposcope/store"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// WritePage writes one HTML file that needs no network.
func (p *Packet) WritePage(w io.Writer) error {
	page, err := template.New("").Parse(pageHTML)
	if err != nil {
		return err
	}
	// The browser keeps each packet's progress under a key of its own.
	identity := []byte(p.Reviewer)
	for _, item := range p.Items {
		identity = append(identity, item.Code...)
	}
	key := store.IDOf(identity)
	return page.Execute(w, struct {
		Packet *Packet
		Key    string
		Style  template.CSS
		Script template.JS
	}{p, hex.EncodeToString(key[:]), template.CSS(pageCSS), template.JS(pageJS)})
}
