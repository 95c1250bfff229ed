//go:build unix

package main

import (
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/troposcope/troposcope/testdata/fakemodel"
)

func TestAClosedTerminalLosesNoReply(t *testing.T) {
	for command, finishes := range map[string]bool{"troposcope run --samples 4": false, "nohup troposcope run --samples 4": true} {
		d := newDesk(t, "concurrency = 2\n")
		words := strings.Fields(command)
		cmd := exec.Command(words[0], words[1:]...)
		asked := make(chan struct{})
		hungUp := make(chan struct{})
		once := sync.OnceFunc(func() { close(asked) })
		d.server.Intercept(func(_ http.ResponseWriter, call fakemodel.Call) bool {
			if call.Prompt != "" {
				once()
				<-hungUp
			}
			return false
		})
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		<-asked
		for range 2 { // the shell sends one and the terminal another
			_ = cmd.Process.Signal(syscall.SIGHUP)
			time.Sleep(100 * time.Millisecond)
		}
		close(hungUp)
		err := cmd.Wait()
		stored, _ := d.expect(exitDone, "report --table samples --format csv")
		if n := strings.Count(stored, ",ok,"); n == 0 || n != d.server.Replies() || finishes && (n != 24 || err != nil) {
			t.Errorf("%s: %d replies are stored of %d, and it ended with %v", command, n, d.server.Replies(), err)
		}
	}
}
