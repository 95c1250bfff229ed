package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/upkeep"
)

func backupCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "backup NEW.db",
		Short: "Copy the store to a new file, even during a run",
		Args:  takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
				copied, err := upkeep.Backup(ctx, e.Catalog, args[0])
				if err == nil {
					say(cmd.OutOrStdout(), "%s holds %s.", args[0], describeContents(copied))
				}
				return err
			})
		},
	}
}
