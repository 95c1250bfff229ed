//go:build unix

package browsertest

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"regexp"
)

var pageObject = regexp.MustCompile(`/Type\s*/Page\b`)

// Print prints the page on A4, as only Chromium can, and counts the sheets.
func (b *Browser) Print(name string) (sheets int) {
	b.t.Helper()
	const a4Width, a4Height = 8.27, 11.69
	printed := b.chromium().call("Page.printToPDF", params{"paperWidth": a4Width, "paperHeight": a4Height})
	pdf, err := base64.StdEncoding.DecodeString(printed.Get("data").Str)
	check(b.t, err)
	if *pictures != "" {
		check(b.t, os.WriteFile(filepath.Join(*pictures, name+".pdf"), pdf, 0o644))
	}
	return len(pageObject.FindAll(pdf, -1))
}

// PrintedText is what the page shows on paper.
func (b *Browser) PrintedText() string {
	b.t.Helper()
	b.chromium().call("Emulation.setEmulatedMedia", params{"media": "print"})
	defer b.chromium().call("Emulation.setEmulatedMedia", params{"media": ""})
	return b.Text()
}

func (b *Browser) chromium() *chromium {
	b.t.Helper()
	c, ok := b.driver.(*chromium)
	if !ok {
		b.t.Fatal("only Chromium prints")
	}
	return c
}
