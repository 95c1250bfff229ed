package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/run"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/tui"
)

type runFlags struct {
	studyFlags
	explorer      explorerFlags
	options       engine.RunOptions
	plain, dryRun bool
}

func runCommand(a *app) *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run [STUDY.toml]",
		Short: "Ask for what the store lacks of a study",
		Long: "Ask for what the store lacks of a study, and keep each reply as it comes. With no file it runs the\n" +
			"study that --study names, or study.toml if there is one, or else the paper's grid, for which a\n" +
			"first run on a terminal asks the model. Stop it at any time: the same command goes on from there.",
		Example: "  troposcope run\n  troposcope run --model gemini:gemini-3-flash-preview --dry-run\n" +
			"  troposcope run --concept Love --culture Nigeria --culture Peru\n  troposcope run study.toml --plain --budget 5",
		Args: takes(0, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return []string{"toml"}, cobra.ShellCompDirectiveFilterFileExt
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("budget") && flags.options.Budget == 0 {
				return fault.Input("--budget is 0: give an amount above 0, or use --dry-run to spend nothing")
			}
			return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
				s, err := a.chooseStudy(cmd, e, args, &flags.studyFlags)
				if err != nil {
					return err
				}
				return flags.run(ctx, cmd, e, s)
			})
		},
	}
	flags.addTo(cmd)
	flags.explorer.addTo(cmd)
	cmd.Flags().BoolVar(&flags.plain, "plain", false, "no explorer: progress on stderr, the summary on stdout")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "show the prompts, requests, tokens and cost, and ask nothing")
	cmd.Flags().Float64Var(&flags.options.Budget, "budget", 0,
		"stop before this run spends more than `AMOUNT`: US dollars, or the currency of the study's prices")
	cmd.Flags().BoolVar(&flags.options.OnlyFailed, "retry-failed", false, "ask again only for what failed, and for a judge's replies that were cut")
	cmd.Flags().BoolVar(&flags.options.KeepGoing, "keep-going", false, "go on asking a model whose replies cannot be used")
	cmd.Flags().BoolVar(&flags.options.EmbedAgain, "embed-again", false, "replace the vectors of an embedder that has changed behind its name")
	return cmd
}

func (f *runFlags) run(ctx context.Context, cmd *cobra.Command, e *engine.Engine, s *study.Study) error {
	look, err := f.explorer.options()
	if err != nil {
		return err
	}
	if f.dryRun {
		estimate, err := e.Estimate(ctx, s, f.options)
		if err != nil {
			return err
		}
		return writeEstimate(cmd.OutOrStdout(), estimate, f.options.Budget)
	}
	if !f.plain && hasTerminal(cmd) {
		return f.runOnScreen(ctx, cmd, e, s, look)
	}
	name, err := runPlainly(ctx, cmd, e, s, f.options)
	if err != nil {
		return err
	}
	if err := writeSummary(ctx, cmd, e, name); err != nil {
		return err
	}
	suggestReading(cmd, e)
	return nil
}

// runOnScreen asks for the model first if this is the store's first study, and no file or flag has described it.
func (f *runFlags) runOnScreen(ctx context.Context, cmd *cobra.Command, e *engine.Engine, s *study.Study, look tui.Options) error {
	stored, err := e.Studies()
	switch {
	case err != nil:
	case len(stored) == 0 && s.File == "" && len(s.Models) == 0:
		look.First = &tui.FirstRun{Study: s, Options: f.options}
		_, err = e.Estimate(ctx, s, engine.RunOptions{}) // a mistake in the flags is told before the screen opens
	default:
		if look.Run, err = e.Start(context.WithoutCancel(ctx), s, f.options); err == nil {
			look.Study = look.Run.Study()
		}
	}
	if err != nil {
		return err
	}
	// The user may have left without a run, so there may be nothing to sum up.
	if err = openExplorer(ctx, cmd, e, look); err == nil && writeSummary(ctx, cmd, e, look.Study) == nil {
		suggestReading(cmd, e)
	}
	return err
}

// runPlainly makes a run with its progress on stderr, and returns the study's name. When the
// context ends, the replies in flight are waited for, since they have been paid for.
func runPlainly(ctx context.Context, cmd *cobra.Command, e *engine.Engine, s *study.Study, options engine.RunOptions,
	told ...string,
) (string, error) {
	running, err := e.Start(context.WithoutCancel(ctx), s, options)
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, running.Stop)()
	// Progress may be piped to a program that ends first, which must not kill the run.
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, syscall.SIGPIPE)
	defer signal.Stop(broken)
	followRun(cmd.ErrOrStderr(), running, told)
	if err = running.Wait(); ctx.Err() != nil && errors.Is(err, run.ErrStopped) {
		err = interruption{err}
	}
	return running.Study(), err
}

// interruption is the error of a run that Ctrl-C has stopped.
type interruption struct{ error }

func (interruption) Is(target error) bool { return target == context.Canceled }

func suggestReading(cmd *cobra.Command, e *engine.Engine) {
	flag := ""
	if cmd.Flags().Changed("db") {
		flag = " --db " + e.Path()
	}
	say(cmd.ErrOrStderr(), "Explore it with `troposcope open%s`, or write it up with `troposcope report%s -o report.html`.", flag, flag)
}

func summaryOf(ctx context.Context, view *engine.View) (*report.Document, error) {
	tally, err := view.Tally(ctx, nil)
	if err != nil {
		return nil, err
	}
	summary, err := view.Summary(ctx)
	return &report.Document{Title: view.Name() + ": " + describeTally(tally) + ".", Summary: summary}, err
}

// writeSummary is all that a run leaves on the screen.
func writeSummary(ctx context.Context, cmd *cobra.Command, e *engine.Engine, name string) error {
	view, err := e.View(ctx, name)
	if err != nil {
		return err
	}
	return writeSummaryOf(ctx, cmd, view)
}

func writeSummaryOf(ctx context.Context, cmd *cobra.Command, view *engine.View) error {
	doc, err := summaryOf(ctx, view)
	if err != nil {
		return err
	}
	return writeText(cmd.OutOrStdout(), doc)
}
