package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/coding"
	"github.com/troposcope/troposcope/engine/fault"
)

func codebookCommand(a *app) *cobra.Command {
	var output, edited string
	cmd := &cobra.Command{
		Use:   "codebook",
		Short: "Rename and join a grid's images and lessons",
		Long: "Write every image and lesson of a grid as CSV, with its count. Fill in the columns rename, domain and\n" +
			"definition, and give the file back with --correct. Every count follows, for later replies too.",
		Example: "  troposcope codebook -o codebook.csv\n  troposcope codebook --correct codebook.csv",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if output != "" && edited != "" {
				return fault.Input("give -o or --correct, not both")
			}
			return a.withView(cmd, func(ctx context.Context, view *engine.View) error {
				sheet, err := coding.Read(ctx, view)
				if err != nil {
					return err
				}
				if edited != "" {
					return correctCodebook(ctx, cmd.ErrOrStderr(), view, sheet, edited)
				}
				if !a.force && sheet.HasEditsIn(output) {
					return fault.Input("%s differs from the study's codebook: take it in with --correct, or give --force", output)
				}
				return a.writeSpreadsheet(cmd, output, sheet.Table())
			})
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `FILE` instead of stdout")
	cmd.Flags().StringVar(&edited, "correct", "", "store the changed rows of this `FILE`")
	return cmd
}

func correctCodebook(ctx context.Context, w io.Writer, view *engine.View, sheet *coding.Sheet, path string) error {
	change, edits, err := sheet.Correct(path)
	if err != nil {
		return err
	}
	if _, err := coding.Store(ctx, view, change); err != nil {
		return err
	}
	for _, note := range edits.Notes {
		say(w, "%s", note)
	}
	if change.IsEmpty() {
		say(w, "%s changes nothing in the codebook of %s.", path, view.Name())
		return nil
	}
	say(w, "Stored %s in the codebook of %s.", edits.Summary(), view.Name())
	if edits.Definitions+edits.NewLessons > 0 && view.Study().Judge != "" {
		say(w, "To have the judge read by the new definitions: troposcope run --study %s", view.Name())
	}
	return nil
}
