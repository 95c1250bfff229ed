//go:build unix

package marks_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/sample"
)

var pictures = flag.String("pictures", "", "save pictures of the packet in this folder")

// browser drives one page of Chromium through its DevTools pipe.
type browser struct {
	*enginetest.Bench
	in      *os.File
	out     *bufio.Reader
	session string
	calls   int
	// events are the names of those that have come and have not been awaited.
	events map[string]bool
}

// devTools holds the fields that these tests read of any message.
type devTools struct {
	ID     int
	Method string
	Params struct{ State string }
	Error  json.RawMessage
	Result struct {
		TargetID, SessionID string
		Data                []byte
		Result              struct{ Value string }
		ExceptionDetails    json.RawMessage
	}
}

func openBrowser(b *enginetest.Bench) *browser {
	program, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("TROPOSCOPE_REQUIRE_MODELS") == "" {
		b.Skip("chromium is not installed")
	}
	theirs, in, errIn := os.Pipe()
	out, ours, errOut := os.Pipe()
	cmd := exec.Command(program, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--disable-component-update",
		"--remote-debugging-pipe", "--user-data-dir="+filepath.Join(b.Dir, "profile"))
	cmd.ExtraFiles = []*os.File{theirs, ours}
	b.Check(errors.Join(err, errIn, errOut, cmd.Start(), theirs.Close(), ours.Close(), out.SetReadDeadline(time.Now().Add(3*time.Minute))))
	c := &browser{Bench: b, in: in, out: bufio.NewReader(out), events: map[string]bool{}}
	b.Cleanup(func() {
		_, _ = in.WriteString(`{"id":0,"method":"Browser.close"}` + "\x00")
		_ = errors.Join(cmd.Wait(), in.Close(), out.Close())
	})
	c.call("Browser.setDownloadBehavior", `{"behavior":"allow","eventsEnabled":true,"downloadPath":%q}`, b.Dir)
	page := c.call("Target.createTarget", `{"url":"about:blank"}`).Result.TargetID
	c.session = c.call("Target.attachToTarget", `{"targetId":%q,"flatten":true}`, page).Result.SessionID
	c.call("Page.enable", "{}")
	return c
}

func (c *browser) next() (message devTools) {
	line := must(c.out.ReadBytes(0))
	c.Check(json.Unmarshal(line[:len(line)-1], &message))
	c.events[message.Method+message.Params.State] = true
	return message
}

func (c *browser) call(method, params string, args ...any) devTools {
	c.Helper()
	c.calls++
	must(fmt.Fprintf(c.in, `{"id":%d,"sessionId":%q,"method":%q,"params":%s}`+"\x00", c.calls, c.session, method, fmt.Sprintf(params, args...)))
	for {
		if message := c.next(); message.ID == c.calls && len(message.Error)+len(message.Result.ExceptionDetails) > 0 {
			c.Fatalf("%s: %s%s", method, message.Error, message.Result.ExceptionDetails)
		} else if message.ID == c.calls {
			return message
		}
	}
}

func (c *browser) await(event string, cause func()) {
	delete(c.events, event)
	for cause(); !c.events[event]; {
		c.next()
	}
}

func (c *browser) value(script string) string {
	return c.call("Runtime.evaluate", `{"expression":%q}`, "String("+script+")").Result.Result.Value
}

func (c *browser) click(selector string) {
	at := c.value(`(e => { e.scrollIntoView({block: "center"}); const r = e.getBoundingClientRect(); return '"x":' + (r.x + r.width/2) + ',"y":' + (r.y + r.height/2) })` +
		`(document.querySelector('` + selector + `'))`)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		c.call("Input.dispatchMouseEvent", `{"type":%q,"button":"left","clickCount":1,%s}`, kind, at)
	}
}

func (c *browser) press(key string) {
	c.call("Input.dispatchKeyEvent", `{"type":"keyDown","key":%q}`, key)
}

func (c *browser) look(name string) {
	if *pictures != "" {
		c.Check(os.WriteFile(filepath.Join(*pictures, name+".png"), c.call("Page.captureScreenshot", "{}").Result.Data, 0o644))
	}
	if got := c.value(`[document.title, document.images.length, document.documentElement.scrollWidth <= document.documentElement.clientWidth]`); got != "Texts to label,0,true" {
		c.Errorf("%s: a text ran as code, or the page is too wide: %s", name, got)
	}
}

func TestAPacketIsLabelledInABrowser(t *testing.T) {
	t.Parallel()
	b := enginetest.NewBench(t)
	view, c := awkwardStudy(b), openBrowser(b)
	for reviewer, size := range map[string][2]int{"phone": {360, 740}, "desktop": {1280, 800}} {
		path := packet(b, view, reviewer+".html", marks.PacketOptions{Reviewer: reviewer[:1]})
		if strings.Contains(string(must(os.ReadFile(path))), "secret9") {
			t.Error("the packet names the model")
		}
		c.call("Emulation.setDeviceMetricsOverride", `{"width":%d,"height":%d,"deviceScaleFactor":1,"mobile":%t}`, size[0], size[1], reviewer == "phone")
		c.await("Page.loadEventFired", func() { c.call("Page.navigate", `{"url":%q}`, "file://"+path) })
		c.look(reviewer + "-start")
		c.click("#name")
		c.call("Input.insertText", `{"text":%q}`, reviewer[1:])
		c.click("#welcome button")
		var seen []string
		for i := range 8 {
			if i == 4 {
				c.await("Page.loadEventFired", func() { c.call("Page.reload", "{}") })
				b.Holds(c.value("document.body.innerText"), "4 of 8", "no. 5", "An outsider's postcard")
				c.press("n")
				c.call("Input.insertText", `{"text":%q}`, "=1+1, \"so\"\nقال")
				c.press("Escape")
			}
			c.look(fmt.Sprint(reviewer, "-", i))
			seen = append(seen, c.value(`(p => p.innerText + " " + getComputedStyle(p).direction)(document.querySelector("#text p"))`))
			if reviewer == "phone" {
				c.click(fmt.Sprintf("#labels button:nth-child(%d)", 1+i%2))
			} else {
				c.press(fmt.Sprint(1 + i%2))
			}
		}
		b.Holds(strings.Join(seen, "\n"), awkward[0]+" ltr", awkward[1]+" rtl")
		c.await("Browser.downloadProgresscompleted", func() { c.click("#finish") })
		c.look(reviewer + "-end")
		if got := must(marks.ImportLabels(t.Context(), view, []string{filepath.Join(b.Dir, "answers-"+reviewer+".csv")}, ""))[0]; got != (marks.Labelled{Reviewer: reviewer, Added: 8, Notes: 1}) {
			t.Errorf("got %+v", got)
		}
	}
	b.Holds(b.CSV(view, "agreement"), `"desktop, phone",8,1,1,`)
	if notes := b.Samples(view, engine.Query{Label: "grounded"}); !slices.ContainsFunc(notes, func(s sample.Sample) bool { return s.Mark("phone", sample.Note).Value == "=1+1, \"so\"\nقال" }) {
		t.Errorf("the note changed:\n%s", b.CSV(view, "labels"))
	}
}
