//go:build unix

package browsertest

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"os/exec"
	"testing"
	"time"
)

// chromium speaks the DevTools protocol through a pipe.
type chromium struct{ connection }

// Chromium starts that browser, with a profile of its own.
func Chromium(t testing.TB) *Browser {
	cmd := exec.Command(program(t, "chromium"), "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--disable-component-update", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir())
	theirInput, input, err := os.Pipe()
	check(t, err)
	output, theirOutput, err := os.Pipe()
	check(t, err)
	cmd.ExtraFiles = []*os.File{theirInput, theirOutput}
	check(t, cmd.Start())
	t.Cleanup(func() {
		_, _ = input.WriteString(`{"id":0,"method":"Browser.close"}` + "\x00")
		_ = errors.Join(cmd.Wait(), input.Close(), output.Close())
	})
	check(t, errors.Join(theirInput.Close(), theirOutput.Close(), output.SetReadDeadline(time.Now().Add(patience))))

	messages := bufio.NewReader(output)
	c := &chromium{connection{t: t, events: map[string]bool{}}}
	c.send = func(text []byte) error {
		_, err := input.Write(append(text, 0))
		return err
	}
	c.receive = func() ([]byte, error) {
		text, err := messages.ReadBytes(0)
		return bytes.TrimSuffix(text, []byte{0}), err
	}
	b := &Browser{driver: c, t: t, Downloads: t.TempDir()}
	c.call("Browser.setDownloadBehavior", params{"behavior": "allow", "downloadPath": b.Downloads})
	tab := c.call("Target.createTarget", params{"url": "about:blank"}).Get("targetId").Str
	c.session = c.call("Target.attachToTarget", params{"targetId": tab, "flatten": true}).Get("sessionId").Str
	c.call("Page.enable", params{})
	return b
}

func (c *chromium) open(url string, width, height int) {
	const widestPhone = 600
	screen := params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width <= widestPhone}
	c.call("Emulation.setDeviceMetricsOverride", screen)
	c.load("Page.navigate", params{"url": "about:blank"}) // or the same address would count as a reload
	c.load("Page.navigate", params{"url": url})
}

func (c *chromium) reload() { c.load("Page.reload", params{}) }

func (c *chromium) load(method string, with params) {
	const loaded = "Page.loadEventFired"
	delete(c.events, loaded)
	c.call(method, with)
	for !c.events[loaded] {
		c.next()
	}
}

func (c *chromium) evaluate(script string) string {
	return c.call("Runtime.evaluate", params{"expression": script}).Get("result.value").Str
}

func (c *chromium) tap(x, y int) {
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		c.call("Input.dispatchMouseEvent", params{"type": kind, "button": "left", "clickCount": 1, "x": x, "y": y})
	}
}

// keyCodes are those of the keys that the browser itself acts on.
var keyCodes = map[string]int{"Tab": 9, "Enter": 13, "Escape": 27}

func (c *chromium) press(key string) {
	event := params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": keyCodes[key]}
	if key == "Enter" {
		event["text"] = "\r"
	}
	c.call("Input.dispatchKeyEvent", event)
}

func (c *chromium) write(text string) { c.call("Input.insertText", params{"text": text}) }

func (c *chromium) picture() string {
	return c.call("Page.captureScreenshot", params{}).Get("data").Str
}
