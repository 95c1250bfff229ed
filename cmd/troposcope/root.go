package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/plain"
)

// app holds the flags that every command takes.
type app struct {
	db, study string
	// force lets a command that writes a file replace a store or a person's answers.
	force bool
	// started is set once the command line has been accepted.
	started bool
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "troposcope",
		Short: "See whether a language model thinks within a culture",
		Long: "Troposcope samples a language model over a grid of concepts and cultures, and shows whether it\n" +
			"thinks within each culture or only dresses one culture's ideas in another's clothes.\n\n" +
			"Start with `troposcope demo`, then `troposcope run`.",
		Version:          engine.Version(),
		Args:             noCommand,
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	root.PersistentFlags().StringVar(&a.db, "db", "troposcope.db", "the store `FILE`")
	root.PersistentFlags().StringVar(&a.study, "study", "", "the study's `NAME` (default: the latest)")
	_ = root.RegisterFlagCompletionFunc("study", a.completeStudy)

	addGroup(root, "Studies:",
		demoCommand(a),
		initCommand(a),
		runCommand(a),
		importCommand(a),
		doctorCommand(a),
	)
	addGroup(root, "Results:",
		openCommand(a),
		reportCommand(a),
		diffCommand(a),
		cardCommand(a),
		reviewCommand(a),
		codebookCommand(a),
		exportCommand(a),
	)
	addGroup(root, "People and languages:",
		surveyCommand(a),
		translationsCommand(a),
		compareCommand(a),
	)
	addGroup(root, "The store:",
		studiesCommand(a),
		mergeCommand(a),
		backupCommand(a),
		compactCommand(a),
		salvageCommand(a),
	)
	root.AddCommand(manCommand())
	addForce(a, root)
	a.makeOpen(root)
	installHelp(root)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// withEngine runs work on the store, with a context that Ctrl-C cancels. A second Ctrl-C ends the
// process at once, which the store survives.
func (a *app) withEngine(cmd *cobra.Command, work func(context.Context, *engine.Engine) error) error {
	ctx, stop := beginWork(cmd)
	defer stop()
	e, err := engine.Open(a.db)
	if err != nil {
		return err
	}
	return errors.Join(work(ctx, e), e.Close())
}

// beginWork lets a command be interrupted, and shows that it is at work if it takes long.
func beginWork(cmd *cobra.Command) (_ context.Context, end func()) {
	ctx, stop := interruptible(cmd)
	ctx, hide := showWait(ctx, cmd)
	return ctx, func() {
		hide()
		stop()
	}
}

// interruptible ends a context at the first signal to stop. A closed terminal may send several hangups,
// and none may end the process with replies in flight. Under nohup a hangup changes nothing.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// withView is withEngine on the study that --study names.
func (a *app) withView(cmd *cobra.Command, work func(context.Context, *engine.View) error) error {
	return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
		view, err := e.View(ctx, a.study)
		if err != nil {
			return err
		}
		return work(ctx, view)
	})
}

// say prints a line that may hold text from users and models.
func say(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, plain.Line(fmt.Sprintf(format, args...)))
}

// fileOf takes one of a command's streams, and returns nil if it is no file.
func fileOf(stream any) *os.File {
	if wrapped, ok := stream.(besideWait); ok {
		stream = wrapped.stream
	}
	file, _ := stream.(*os.File)
	return file
}

func isTerminal(stream any) bool {
	file := fileOf(stream)
	return file != nil && term.IsTerminal(int(file.Fd()))
}

// widthOf is 0 for a stream that is no terminal.
func widthOf(stream any) int {
	if !isTerminal(stream) {
		return 0
	}
	width, _, _ := term.GetSize(int(fileOf(stream).Fd()))
	return width
}
