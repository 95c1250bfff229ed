package main

import (
	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine/upkeep"
)

func salvageCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "salvage NEW.db",
		Short: "Copy what can be read of a damaged store to a new file",
		Long:  "Copy every record that is still whole in the store that --db names to a new file. The damaged one is not changed.",
		Args:  takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := beginWork(cmd)
			defer stop()
			saved, err := upkeep.Salvage(ctx, a.db, args[0])
			if err == nil {
				say(cmd.OutOrStdout(), "%s holds %s.", args[0], describeContents(saved))
				say(cmd.OutOrStdout(), "Run each study, or repeat each import, with --db %s: only what was lost is asked for.", args[0])
			}
			return err
		},
	}
}
