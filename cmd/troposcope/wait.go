package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/progress"
)

// patience is how long a command may be silent before it says what it is doing.
const patience = time.Second

// waitLine is one line on a terminal that shows a silent command at work. Any other output erases it first.
type waitLine struct {
	terminal io.Writer
	began    time.Time

	mu   sync.Mutex
	step progress.Step
	// spoke is when the command last wrote. It is midLine if that was a question, or a run's own status.
	spoke                  time.Time
	midLine, paused, shown bool
}

// showWait gives a command a wait line until end is called, if its messages go to a terminal.
func showWait(ctx context.Context, cmd *cobra.Command) (_ context.Context, end func()) {
	out, errs := cmd.OutOrStdout(), cmd.ErrOrStderr()
	if !isTerminal(errs) || os.Getenv("TERM") == "dumb" {
		return ctx, func() {}
	}
	line := newWaitLine(errs)
	cmd.SetOut(besideWait{out, line})
	cmd.SetErr(besideWait{errs, line})
	stop := line.start()
	return progress.Listen(ctx, line.hear), func() {
		stop()
		cmd.SetOut(out)
		cmd.SetErr(errs)
	}
}

// pauseWait leaves the terminal to something that does not write through the command, until resume is called.
func pauseWait(cmd *cobra.Command) (resume func()) {
	stream, ok := cmd.ErrOrStderr().(besideWait)
	if !ok {
		return func() {}
	}
	stream.line.pause(true)
	return func() { stream.line.pause(false) }
}

func newWaitLine(terminal io.Writer) *waitLine {
	now := time.Now()
	return &waitLine{terminal: terminal, began: now, spoke: now}
}

func (l *waitLine) start() (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for tick := time.Tick(redrawEvery); ; {
			select {
			case <-tick:
				l.draw()
			case <-stopped:
				return
			}
		}
	}()
	return func() {
		l.pause(true)
		close(stopped)
	}
}

func (l *waitLine) hear(step progress.Step) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.step = step
}

func (l *waitLine) pause(paused bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.paused = paused
	l.giveWay()
	l.began, l.step = l.spoke, progress.Step{}
}

func (l *waitLine) draw() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.paused && !l.midLine && time.Since(l.spoke) >= patience {
		rewriteLine(l.terminal, plain.Line(describeStep(l.step))+" · "+span(time.Since(l.began)))
		l.shown = true
	}
}

func (l *waitLine) giveWay() {
	if l.shown {
		fmt.Fprint(l.terminal, "\r", ansi.EraseLineRight)
	}
	l.shown, l.spoke = false, time.Now()
}

func describeStep(s progress.Step) string {
	switch {
	case s.Total > 0:
		return fmt.Sprintf("%s%d/%d · %s", bar(int64(s.Done), int64(s.Total)), s.Done, s.Total, s.Doing)
	case s.Done > 0:
		return plain.Integer(s.Done) + " · " + s.Doing
	case s.Doing != "":
		return s.Doing
	}
	return "working"
}

// besideWait is a stream that may end on the wait line's terminal, even through a pipe.
type besideWait struct {
	stream io.Writer
	line   *waitLine
}

func (w besideWait) Write(p []byte) (int, error) {
	w.line.mu.Lock()
	defer w.line.mu.Unlock()
	if len(p) > 0 {
		w.line.giveWay()
		w.line.midLine = p[len(p)-1] != '\n'
	}
	return w.stream.Write(p)
}
