package main

import (
	"cmp"
	"context"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/themes"
	"github.com/troposcope/troposcope/tui"
)

// explorerFlags are the flags of every command that opens the explorer.
type explorerFlags struct {
	theme, slides string
	tui.Options
}

func (f *explorerFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.theme, "theme", "",
		"dark, light, high-contrast, projector, no-colour, or a TOML `FILE` (default: by the terminal)")
	cmd.Flags().BoolVar(&f.ASCII, "ascii", false, "draw without braille, lines or arrows")
	cmd.Flags().StringVar(&f.Reviewer, "reviewer", "", "store labels under this `NAME` (default: ask)")
	cmd.Flags().BoolVar(&f.Present, "present", false, "open in presentation mode")
	_ = cmd.RegisterFlagCompletionFunc("theme", func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		for _, theme := range themes.BuiltIn() {
			names = append(names, theme.Name)
		}
		return names, cobra.ShellCompDirectiveDefault
	})
}

// addOpeningTo adds the flags of the commands that open a stored study.
func (f *explorerFlags) addOpeningTo(cmd *cobra.Command) {
	f.addTo(cmd)
	cmd.Flags().BoolVar(&f.Replay, "replay", false, "replay the study as if live")
	cmd.Flags().StringVar(&f.slides, "slides", "", "save the talk, or the study's story, as numbered slides in a `FORMAT`: svg or png")
}

func (f *explorerFlags) options() (tui.Options, error) {
	options := f.Options
	options.Reviewer = cmp.Or(f.Reviewer, os.Getenv("TROPOSCOPE_REVIEWER"))
	if name := cmp.Or(f.theme, os.Getenv("TROPOSCOPE_THEME")); name != "" {
		theme, err := themes.Load(name)
		if err != nil {
			return options, fault.Input("%w", err)
		}
		options.Theme = &theme
	}
	return options, nil
}

func hasTerminal(cmd *cobra.Command) bool {
	return isTerminal(cmd.InOrStdin()) && isTerminal(cmd.OutOrStdout()) && os.Getenv("TERM") != "dumb"
}

func openExplorer(ctx context.Context, cmd *cobra.Command, e *engine.Engine, options tui.Options) error {
	defer pauseWait(cmd)()
	return tui.Explore(ctx, e, options)
}

func openCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "open [TALK]",
		Short: "Explore, review or present the store's studies",
		Long: "Open the explorer on the store, even while another process runs a study in it.\n" +
			"Without a terminal it prints the findings. TALK is a file of slides: see `troposcope help presenting`.",
		Example: "  troposcope open\n  troposcope open --study paper --reviewer ada\n" +
			"  troposcope open --present --theme projector\n  troposcope open --present paper-talk.toml",
		Args: takes(0, 1),
	}
	a.makeOpen(cmd)
	return cmd
}

// makeOpen makes a command open the explorer. The bare `troposcope` does, on a terminal.
func (a *app) makeOpen(cmd *cobra.Command) {
	var flags explorerFlags
	flags.addOpeningTo(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.HasParent() && !hasTerminal(cmd) && flags.slides == "" {
			return cmd.Help()
		}
		if len(args) > 0 && looksLikeStore(args[0]) {
			return fault.Input("%s is no talk: did you mean --db %[1]s?", args[0])
		}
		return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error { return a.explore(ctx, cmd, e, &flags, args) })
	}
}

// deferCollection lets the heap grow freely while a study opens. From its small start it would
// otherwise be collected again and again, which is a quarter of a large study's wait.
var deferCollection = sync.OnceFunc(func() {
	usual := debug.SetGCPercent(800)
	time.AfterFunc(300*time.Millisecond, func() { debug.SetGCPercent(usual) })
})

func (a *app) explore(ctx context.Context, cmd *cobra.Command, e *engine.Engine, flags *explorerFlags, args []string) error {
	options, err := flags.options()
	if err != nil {
		return err
	}
	deferCollection()
	if len(args) > 0 {
		options.Talk = args[0]
		if options.Study, err = tui.CheckTalk(options.Talk); err != nil {
			return fault.Input("%w", err)
		}
	}
	if options.Study = cmp.Or(a.study, options.Study); options.Study == "" && hasTerminal(cmd) && flags.slides == "" {
		return openExplorer(ctx, cmd, e, options)
	}
	view, err := e.View(ctx, options.Study)
	if err != nil {
		return err
	}
	if options.Talk != "" {
		if err := tui.CheckTalkOn(view, options.Talk); err != nil {
			return err
		}
	}
	if flags.slides != "" {
		said, err := tui.SaveSlides(ctx, e, options, report.Format(strings.ToLower(flags.slides)))
		if err != nil {
			return fault.Input("%w", err)
		}
		say(cmd.OutOrStdout(), "%s", said)
		return nil
	}
	if hasTerminal(cmd) {
		return openExplorer(ctx, cmd, e, options)
	}
	if e.Recorded() {
		say(cmd.OutOrStdout(), "Recorded from %s.", strings.Join(view.Models(), ", "))
	}
	say(cmd.ErrOrStderr(), "The explorer needs a terminal, so here are the findings.")
	return listFindings(ctx, cmd, view)
}

// listFindings writes the summary, and then every finding with its numbers.
func listFindings(ctx context.Context, cmd *cobra.Command, view *engine.View) error {
	doc, err := summaryOf(ctx, view)
	if err != nil {
		return err
	}
	if doc.Findings, err = view.Findings(ctx); err != nil {
		return err
	}
	return writeText(cmd.OutOrStdout(), doc)
}
