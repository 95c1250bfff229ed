// Troposcope shows whether a language model thinks within a culture, or only dresses one
// culture's ideas in another's clothes. `troposcope help` lists its commands and its manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/run"
)

// Exit statuses. Scripts depend on them.
const (
	exitDone        = 0
	exitFailed      = 1
	exitBadInput    = 2
	exitStopped     = 3
	exitWorse       = 4
	exitInterrupted = 130
)

func main() { os.Exit(execute(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	app := &app{}
	root := app.rootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	if !app.started {
		err = usageError(cmd, err)
	}
	status := exitStatus(err)
	if err.Error() == context.Canceled.Error() {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(stderr, "troposcope:", plain.Text(err.Error()))
	return status
}

func exitStatus(err error) int {
	switch {
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case errors.Is(err, engine.ErrInput):
		return exitBadInput
	case errors.Is(err, run.ErrStopped):
		return exitStopped
	case errors.Is(err, errWorse):
		return exitWorse
	}
	return exitFailed
}
