package dispatch

import (
	"context"
	"testing"
	"testing/synctest"
)

func TestShuttingTheGateInterruptsWorkUntilItOpens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var gate Gate
		begun, ended := make(chan int, 2), make(chan error, 1)
		go func() {
			ended <- gate.Interrupting(t.Context(), func(ctx context.Context) error {
				begun <- 0
				if len(begun) == 1 {
					<-ctx.Done()
				}
				return ctx.Err()
			})
		}()
		synctest.Wait()
		gate.Shut(true)
		synctest.Wait()
		if len(begun) != 1 || len(ended) != 0 {
			t.Errorf("while shut, it began %d times and ended %d", len(begun), len(ended))
		}
		gate.Shut(false)
		if err := <-ended; err != nil || len(begun) != 2 {
			t.Errorf("it began %d times and gave %v", len(begun), err)
		}
	})
}
