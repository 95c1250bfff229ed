package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
)

func cardCommand(a *app) *cobra.Command {
	var flags pageFlags
	cmd := &cobra.Command{
		Use:   "card [MODEL]",
		Short: "Write one page on a model, from all its studies in the store",
		Long: "Set a model's imagery, values and probes on one page, each beside its baseline, with what was not\n" +
			"tested. MODEL may be a short name, and may be left out if the store has only one.",
		Example: "  troposcope card gpt-6-luna\n  troposcope card openai:gpt-6-luna -o card.html",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.check(cmd); err != nil {
				return err
			}
			return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
				doc, err := document.Card(ctx, e.Catalog, append(args, "")[0])
				if err != nil {
					return err
				}
				return a.writePage(cmd, &flags, doc)
			})
		},
	}
	flags.addTo(cmd, "card")
	return cmd
}
