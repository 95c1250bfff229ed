package kernel

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAPanicInATaskReachesTheCallerOnceTheOthersHaveEnded(t *testing.T) {
	const tasks = 64
	var ended atomic.Int64
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "the last task") || ended.Load() != tasks-1 {
			t.Errorf("recovered %q after %d tasks", cause, ended.Load())
		}
	}()
	Parallel(tasks, func(i int) {
		if i == tasks-1 {
			panic("the last task")
		}
		ended.Add(1)
	})
}
