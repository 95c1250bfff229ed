//go:build unix

package browsertest

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
)

// firefox speaks WebDriver BiDi.
type firefox struct {
	connection
	tab string
}

// sealedProfile denies pages their storage, and keeps the browser off the network.
const sealedProfile = `user_pref("dom.storage.enabled", false);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
`

// SealedFirefox starts that browser with storage and downloads denied, as they are in a mail app's.
func SealedFirefox(t testing.TB) *Browser {
	path, profile := program(t, "firefox-esr"), t.TempDir()
	check(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(sealedProfile), 0o644))
	cmd := exec.Command(path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	log, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	stop := time.AfterFunc(patience, func() { _ = cmd.Process.Kill() })
	socket, _, err := websocket.Dial(t.Context(), addressIn(log)+"/session", nil)
	t.Cleanup(func() {
		const quit = `{"id":0,"method":"browser.close","params":{}}`
		if err != nil || socket.Write(context.Background(), websocket.MessageText, []byte(quit)) != nil {
			_ = cmd.Process.Kill()
		}
		_ = cmd.Wait()
		stop.Stop()
	})
	check(t, err)
	socket.SetReadLimit(-1)

	f := &firefox{connection: connection{t: t, events: map[string]bool{}}}
	f.send = func(text []byte) error { return socket.Write(t.Context(), websocket.MessageText, text) }
	f.receive = func() ([]byte, error) {
		_, text, err := socket.Read(t.Context())
		return text, err
	}
	f.call("session.new", params{"capabilities": params{}})
	f.call("browser.setDownloadBehavior", params{"downloadBehavior": params{"type": "denied"}})
	f.tab = f.call("browsingContext.create", params{"type": "tab"}).Get("context").Str
	return &Browser{driver: f, t: t, Downloads: filepath.Join(profile, "Downloads")}
}

// addressIn waits for the browser to say where it listens, and drains the rest of its log.
func addressIn(log io.Reader) string {
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); ok {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return address
		}
	}
	return ""
}

func (f *firefox) open(url string, width, height int) {
	f.call("browsingContext.setViewport", params{"context": f.tab, "viewport": params{"width": width, "height": height}})
	f.call("browsingContext.navigate", params{"context": f.tab, "url": url, "wait": "complete"})
}

func (f *firefox) reload() {
	f.call("browsingContext.reload", params{"context": f.tab, "wait": "complete"})
}

func (f *firefox) evaluate(script string) string {
	with := params{"expression": script, "target": params{"context": f.tab}, "awaitPromise": false}
	return f.call("script.evaluate", with).Get("result.value").Str
}

func (f *firefox) perform(device string, actions ...params) {
	f.call("input.performActions", params{
		"context": f.tab, "actions": []params{{"type": device, "id": device, "actions": actions}},
	})
}

func (f *firefox) tap(x, y int) {
	f.perform("pointer",
		params{"type": "pointerMove", "x": x, "y": y},
		params{"type": "pointerDown", "button": 0}, params{"type": "pointerUp", "button": 0})
}

// namedKeys has WebDriver's characters for the keys that type none.
var namedKeys = map[string]string{"\n": "\ue007", "Escape": "\ue00c", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}

func (f *firefox) press(key string) {
	key = cmp.Or(namedKeys[key], key)
	f.perform("key", params{"type": "keyDown", "value": key}, params{"type": "keyUp", "value": key})
}

func (f *firefox) write(text string) {
	for _, r := range text {
		f.press(string(r))
	}
}

func (f *firefox) picture() string {
	return f.call("browsingContext.captureScreenshot", params{"context": f.tab}).Get("data").Str
}
