package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/upkeep"
)

func demoCommand(a *app) *cobra.Command {
	var flags explorerFlags
	var save string
	cmd := &cobra.Command{
		Use:   "demo [TALK]",
		Short: "Explore real studies recorded from the built-in models",
		Long: "Open the explorer on real studies that were recorded from the built-in models. It needs no\n" +
			"network, key or download, and keeps nothing. For reports and the other commands, save it as a store.",
		Example: "  troposcope demo\n" +
			"  troposcope demo --replay\n" +
			"  troposcope demo --present --theme projector\n" +
			"  troposcope demo --save demo.db",
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := interruptible(cmd)
			defer stop()
			e, err := engine.OpenDemo()
			if err != nil {
				return err
			}
			if save != "" {
				return errors.Join(saveDemo(ctx, cmd.OutOrStdout(), e, save), e.Close())
			}
			return errors.Join(a.explore(ctx, cmd, e, &flags, args), e.Close())
		},
	}
	flags.addOpeningTo(cmd)
	cmd.Flags().StringVar(&save, "save", "", "write the demo's studies to this new store `FILE`, and open nothing")
	return cmd
}

func saveDemo(ctx context.Context, out io.Writer, demo *engine.Engine, path string) error {
	saved, err := upkeep.Backup(ctx, demo.Catalog, path)
	if err != nil {
		return err
	}
	say(out, "%s holds %s.", path, describeContents(saved))
	say(out, "Next: troposcope report --db %s --study paper -o report.html", path)
	return nil
}
