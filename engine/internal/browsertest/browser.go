//go:build unix

// Package browsertest works a page in a headless browser, as its reader would.
package browsertest

import (
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

var pictures = flag.String("pictures", "", "save pictures of the pages in this folder")

// patience ends a test whose browser has stopped answering.
const patience = 5 * time.Minute

// driver speaks one browser's protocol.
type driver interface {
	open(url string, width, height int)
	reload()
	evaluate(script string) string
	tap(x, y int)
	press(key string)
	write(text string)
	// picture is a PNG in base64.
	picture() string
}

// Browser has one tab.
type Browser struct {
	driver
	t testing.TB
	// Downloads is the folder that files are saved in.
	Downloads string
}

// Open loads a file at a width, as a phone if that is narrow.
func (b *Browser) Open(path string, width int) {
	b.open("file://"+path, width, 800)
	b.stopClock()
}

// Reload loads the page again. No person is quick enough to do that before its copies of the answers are written.
func (b *Browser) Reload() {
	b.Value(`(window.written = typeof copies === "undefined" || !copies) ||
		(copies.transaction("answers").oncomplete = () => written = true)`)
	b.Await("written")
	b.reload()
	b.stopClock()
}

// stopClock makes the time between two taps what the test says, however busy the machine is.
// It first lets the page finish starting.
func (b *Browser) stopClock() {
	b.Await(`!document.body.hasAttribute("aria-busy")`)
	b.Value("(window.clock = performance.now(), performance.now = () => clock)")
}

// Wait moves the page's clock on.
func (b *Browser) Wait(d time.Duration) { b.Value(fmt.Sprint("clock += ", d.Milliseconds())) }

// Value evaluates an expression, as a string.
func (b *Browser) Value(expression string) string { return b.evaluate("String(" + expression + "\n)") }

// Text is what the page shows.
func (b *Browser) Text() string { return b.Value("document.body.innerText") }

// Tap taps an element, a second after whatever came before.
func (b *Browser) Tap(selector string) {
	b.t.Helper()
	b.Wait(time.Second)
	b.tap(b.centre(selector))
}

// DoubleTap taps the place of an element twice, 120 ms apart.
func (b *Browser) DoubleTap(selector string) {
	b.t.Helper()
	b.Wait(time.Second)
	x, y := b.centre(selector)
	b.tap(x, y)
	b.Wait(120 * time.Millisecond)
	b.tap(x, y)
}

func (b *Browser) centre(selector string) (x, y int) {
	b.t.Helper()
	at := b.Value(fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		return box.width && Math.round(box.x + box.width/2) + " " + Math.round(box.y + box.height/2);
	})(document.querySelector(%s))`, quote(selector)))
	if _, err := fmt.Sscan(at, &x, &y); err != nil {
		b.t.Fatalf("%s is not in sight on:\n%s", selector, b.Text())
	}
	return x, y
}

// Press presses a key, such as "1" or "Escape", a second after whatever came before.
func (b *Browser) Press(key string) {
	b.Wait(time.Second)
	b.press(key)
}

// Write types into the field that has the focus.
func (b *Browser) Write(text string) { b.write(text) }

// Download waits for a file that the page has begun to save, and returns its path.
func (b *Browser) Download(pattern string) string {
	b.t.Helper()
	for start := time.Now(); time.Since(start) < patience; time.Sleep(20 * time.Millisecond) {
		saved, _ := filepath.Glob(filepath.Join(b.Downloads, pattern))
		for _, path := range saved {
			if info, err := os.Stat(path); err == nil && info.Size() > 0 { // the browser first makes it empty
				return path
			}
		}
	}
	b.t.Fatalf("no file %s was saved", pattern)
	return ""
}

// Await waits until an expression is true.
func (b *Browser) Await(expression string) {
	b.t.Helper()
	for start := time.Now(); b.Value(expression) != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > patience/10 {
			b.t.Fatalf("%s never came true", expression)
		}
	}
}

//go:embed look.js
var look string

// Look fails the test if the page is wider than the window, or has text that is cut off, overlapping or under 12 px.
func (b *Browser) Look(name string) {
	b.t.Helper()
	if *pictures != "" {
		png, err := base64.StdEncoding.DecodeString(b.picture())
		check(b.t, err)
		check(b.t, os.WriteFile(filepath.Join(*pictures, name+".png"), png, 0o644))
	}
	if faults := b.Value(look); faults != "" {
		b.t.Errorf("%s:\n%s", name, faults)
	}
}

// program finds a browser, and skips the test without it unless every test must run.
func program(t testing.TB, name string) string {
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("TROPOSCOPE_REQUIRE_MODELS") == "" {
		t.Skipf("%s is not installed", name)
	}
	check(t, err)
	return path
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }

// params are a command's.
type params map[string]any

type command struct {
	ID      int    `json:"id"`
	Session string `json:"sessionId,omitempty"`
	Method  string `json:"method"`
	Params  params `json:"params"`
}

// connection carries commands and their answers. Both protocols have them in the same form.
type connection struct {
	t       testing.TB
	send    func([]byte) error
	receive func() ([]byte, error)
	session string
	calls   int
	// events holds the names of those that have come.
	events map[string]bool
}

func (c *connection) next() gjson.Result {
	c.t.Helper()
	text, err := c.receive()
	check(c.t, err)
	message := gjson.ParseBytes(text)
	c.events[message.Get("method").Str] = true
	return message
}

func (c *connection) call(method string, with params) gjson.Result {
	c.t.Helper()
	c.calls++
	text, err := json.Marshal(command{c.calls, c.session, method, with})
	check(c.t, err)
	check(c.t, c.send(text))
	message := c.next()
	for int(message.Get("id").Int()) != c.calls {
		message = c.next()
	}
	if message.Get("error").Exists() || message.Get("result.exceptionDetails").Exists() {
		c.t.Fatalf("%s: %s", method, message.Raw)
	}
	return message.Get("result")
}
