package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/views"
)

var errWorse = errors.New("is worse")

func diffCommand(a *app) *cobra.Command {
	var flags pageFlags
	var models [2]string
	var failIfWorse bool
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what got better and what got worse between two studies or rounds",
		Long: "Compare two studies of one kind, or two rounds as NAME@ROUND, on what they share. Models are matched\n" +
			"by name, and then the one that is left on each side. `troposcope help tracking` has the measures.",
		Example: "  troposcope diff paper paper@2026-12\n  troposcope diff paper@v1 paper@v2 --fail-if-worse -o diff.html",
		Args:    takes(2, 2), ValidArgsFunction: a.completeStudy,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := flags.check(cmd); err != nil {
				return err
			}
			return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
				diff, err := diffStudies(ctx, e, args, models)
				if err != nil {
					return err
				}
				if err := a.writePage(cmd, &flags, diff.Document); err != nil || !failIfWorse || diff.Worse == 0 {
					return err
				}
				return fmt.Errorf("%s %w on %s", args[1], errWorse, plain.Count(diff.Worse, "measure"))
			})
		},
	}
	flags.addTo(cmd, "changes or image_changes")
	cmd.Flags().BoolVar(&failIfWorse, "fail-if-worse", false, "exit with status 4 if any measure is shown to be worse")
	cmd.Flags().StringVar(&models[0], "old-model", "", "take only the model of this `NAME` from OLD")
	cmd.Flags().StringVar(&models[1], "new-model", "", "take only the model of this `NAME` from NEW")
	return cmd
}

func diffStudies(ctx context.Context, e *engine.Engine, names []string, models [2]string) (*document.Diff, error) {
	var sides [2]*engine.View
	for i, name := range names {
		if name == "" { // an unset variable in a script would otherwise stand for the latest study
			return nil, fault.Input("a study's name is empty")
		}
		view, err := e.View(ctx, name)
		if err != nil {
			return nil, err
		}
		if sides[i], err = view.With(ctx, views.Options{Model: models[i]}); err != nil {
			return nil, err
		}
	}
	return document.Compare(ctx, sides[1], sides[0])
}
