package parallel

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func TestACrashCrossesGoroutinesWithItsStack(t *testing.T) {
	var crash Crash
	crash.Raise() // nothing has been caught yet
	var helper sync.WaitGroup
	helper.Go(func() {
		defer crash.Catch()
		panic("in the helper")
	})
	helper.Wait()
	defer func() {
		cause := fmt.Sprint(recover())
		if !strings.HasPrefix(cause, "in the helper\n") || !strings.Contains(cause, "crash_test.go") {
			t.Errorf("recovered %q", cause)
		}
	}()
	crash.Raise()
}
