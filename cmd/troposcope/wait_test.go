package main

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/vt"

	"github.com/troposcope/troposcope/engine/progress"
)

func TestASilentCommandShowsItsProgressAndLeavesNoTrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		screen := vt.NewEmulator(80, 3)
		line := newWaitLine(screen)
		out, stop := besideWait{screen, line}, line.start()
		after := func(wait time.Duration, want string) {
			t.Helper()
			time.Sleep(wait)
			synctest.Wait()
			line.mu.Lock()
			defer line.mu.Unlock()
			if got := strings.Join(strings.Fields(screen.String()), " "); got != want {
				t.Errorf("the screen has %q, want %q", got, want)
			}
		}
		after(patience/2, "")
		after(patience/2, "working · 1 s")
		progress.Tell(progress.Listen(t.Context(), line.hear), "drawing figures", 1, 4)
		after(time.Second, "████░░░░░░░░░░░░ 1/4 · drawing figures · 2 s")

		fmt.Fprint(out, "Sure? ")
		after(time.Minute, "Sure?")
		fmt.Fprint(out, "Yes.\r\n")
		line.pause(true)
		after(time.Minute, "Sure? Yes.")
		line.pause(false)
		after(patience, "Sure? Yes. working · 1 s")
		stop()
		after(time.Minute, "Sure? Yes.")
	})
}
