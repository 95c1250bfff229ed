// Package progress lets slow work say how far it has come, to whoever is waiting for it.
// A run has a progress of its own, with rates and costs.
package progress

import "context"

// Step is what some work is doing, as in "drawing figures". Total is 0 if it is not known.
type Step struct {
	Doing       string
	Done, Total int
}

type listenerKey struct{}

// Listen has the work under a context tell its steps. The listener must be quick, and safe to call from any goroutine.
func Listen(ctx context.Context, listener func(Step)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listener)
}

// Tell passes a step to the listener, if there is one.
func Tell(ctx context.Context, doing string, done, total int) {
	if listener, ok := ctx.Value(listenerKey{}).(func(Step)); ok {
		listener(Step{doing, done, total})
	}
}
