package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
)

func demoCommand(a *app) *cobra.Command {
	var flags explorerFlags
	cmd := &cobra.Command{
		Use:     "demo [TALK]",
		Short:   "Explore real studies recorded from the built-in models",
		Long:    "Open the explorer on real studies that were recorded from the built-in models. It needs no\nnetwork, key or download, and keeps nothing.",
		Example: "  troposcope demo\n  troposcope demo --replay\n  troposcope demo --present --theme projector",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := interruptible(cmd)
			defer stop()
			e, err := engine.OpenDemo()
			if err != nil {
				return err
			}
			return errors.Join(a.explore(ctx, cmd, e, &flags, args), e.Close())
		},
	}
	flags.addOpeningTo(cmd)
	return cmd
}
