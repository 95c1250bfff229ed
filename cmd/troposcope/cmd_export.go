package main

import (
	"context"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/exporter"
	"github.com/troposcope/troposcope/engine/views"
)

func exportCommand(a *app) *cobra.Command {
	var unheld, reviewers bool
	cmd := &cobra.Command{
		Use:   "export DIR",
		Short: "Write a folder with everything needed to check a study",
		Long: "Write a new folder with a study's samples, vectors, tables, figures, report and settings.\n" +
			"pandas and R read it as it is, and `troposcope import DIR` turns it back into the same tables.",
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			// An export keeps every result while it draws the figures, so it collects garbage sooner.
			defer debug.SetGCPercent(debug.SetGCPercent(35))
			if unheld {
				return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
					return a.writeOutput(cmd, args[0], func(w io.Writer) error { return exporter.Unheld(ctx, e.Catalog, w) })
				})
			}
			return a.withView(cmd, func(ctx context.Context, view *engine.View) error {
				view, err := viewToSend(ctx, cmd, view, reviewers)
				if err != nil {
					return err
				}
				if err := exporter.Study(ctx, view, args[0]); err != nil {
					return err
				}
				say(cmd.OutOrStdout(), "Exported %s to %s. Its README.md lists the files.", view.Name(), args[0])
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&unheld, "unheld", false, "instead, write the replies that no study holds to one file of JSON Lines")
	cmd.Flags().BoolVar(&reviewers, "reviewers", false, reviewersUsage)
	return cmd
}

const reviewersUsage = "include reviewers' names and notes; without it they are \"reviewer 1\" and so on"

// viewToSend keeps reviewers' names and notes at home unless they are asked for, and says so.
func viewToSend(ctx context.Context, cmd *cobra.Command, view *engine.View, reviewers bool) (*engine.View, error) {
	if reviewers {
		return view, nil
	}
	sent, err := views.WithoutReviewers(ctx, view)
	if err == nil && sent.State().Data != view.State().Data {
		say(cmd.ErrOrStderr(), "Reviewers' names and notes are left out. Give --reviewers to include them.")
	}
	return sent, err
}
