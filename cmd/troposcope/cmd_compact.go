package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/upkeep"
)

func compactCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "compact",
		Short: "Give the store's free space back to the disk",
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
				before, after, err := upkeep.Compact(ctx, e.Catalog)
				if err == nil {
					say(cmd.OutOrStdout(), "%s was %.1f MB and is now %.1f MB.", a.db, float64(before)/1e6, float64(after)/1e6)
				}
				return err
			})
		},
	}
}
