package main

import (
	"context"
	"math"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/upkeep"
)

func mergeCommand(a *app) *cobra.Command {
	var skipVectors bool
	cmd := &cobra.Command{
		Use:   "merge OTHER.db...",
		Short: "Add other stores' studies, replies and marks to this one",
		Long: "Add other stores' studies, replies and reviewers' marks to this one. The others are not changed.\n" +
			"The result is the same in any order, and merging twice is the same as once.",
		Args: takes(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
				for _, path := range args {
					added, err := upkeep.Merge(ctx, e.Catalog, path, skipVectors)
					if err != nil {
						return err
					}
					say(cmd.OutOrStdout(), "%s added %s.", path, describeContents(added))
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&skipVectors, "skip-vectors", false, "where an embedder's name stands for another model, leave its vectors out")
	return cmd
}

func describeContents(c upkeep.Contents) string {
	return plain.Count(c.Studies, "study") + ", " + plain.Count(c.Replies, "reply") + " and " + plain.Count(c.Marks, "mark")
}
