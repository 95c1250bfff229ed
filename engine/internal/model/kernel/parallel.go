package kernel

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/troposcope/troposcope/engine/internal/parallel"
)

// share is a run of neighbouring tasks, padded so that cores do not contend for a cache line.
type share struct {
	next atomic.Int64
	end  int64
	_    [2*cacheLine - 16]byte
}

// Parallel calls task(0) to task(n-1) on all cores, and returns when they have all returned.
// A core takes neighbouring tasks in order, which suits prefetching, and then helps the others.
// Its goroutines end with the call, so nothing runs while there is no work.
func Parallel(n int, task func(i int)) {
	if n == 0 {
		return
	}
	shares := make([]share, min(n, runtime.GOMAXPROCS(0)))
	for i := range shares {
		shares[i].next.Store(int64(i * n / len(shares)))
		shares[i].end = int64((i + 1) * n / len(shares))
	}
	// Tasks are counted rather than goroutines, so that one which never got a core is not waited for.
	var unfinished sync.WaitGroup
	unfinished.Add(n)
	var crash parallel.Crash
	do := func(i int) {
		defer unfinished.Done()
		defer crash.Catch()
		task(i)
	}
	work := func(own int) {
		for offset := range shares {
			s := &shares[(own+offset)%len(shares)]
			for i := s.next.Add(1) - 1; i < s.end; i = s.next.Add(1) - 1 {
				do(int(i))
			}
		}
	}
	for i := 1; i < len(shares); i++ {
		go work(i)
	}
	work(0)
	unfinished.Wait()
	crash.Raise()
}
