package task

import (
	"context"
	"slices"
	"sync"
)

// Queue is for work that must not be lost. It runs in order, and to its end even if the interface
// has gone. Only the interface's goroutine may use it.
type Queue struct {
	// jobs each do their work once, on the first goroutine to call, and make any other wait.
	jobs []func() Done
}

// Add starts work once all that was added before it has ended.
func (q *Queue) Add(r *Runner, work func(context.Context) Done) {
	previous := slices.Clone(q.jobs[max(len(q.jobs)-1, 0):])
	job := sync.OnceValue(func() Done {
		for _, wait := range previous {
			wait()
		}
		return work(context.WithoutCancel(r.Context))
	})
	q.jobs = append(q.jobs, job)
	r.Go(func(context.Context) Done {
		job()
		return q.takeFirst
	})
}

// Empty reports whether every result has been taken in.
func (q *Queue) Empty() bool { return len(q.jobs) == 0 }

// takeFirst keeps the results in order, though their messages may overtake one another.
func (q *Queue) takeFirst() {
	first := q.jobs[0]
	q.jobs = q.jobs[1:]
	first()()
}

// Drain waits for the work that is left when the interface has gone, and takes its results in.
func (q *Queue) Drain() {
	for !q.Empty() {
		q.takeFirst()
	}
}
