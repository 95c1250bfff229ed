package main

import (
	"context"
	"os/user"
	"slices"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/table"
)

const translationsTable = "translations"

func translationsCommand(a *app) *cobra.Command {
	var output, edited, reviewer string
	cmd := &cobra.Command{
		Use:   "translations",
		Short: "Write out a study's translations, or take in corrections",
		Long: "Write every translation of a study as CSV, with its back-translation. Have a speaker edit\n" +
			"the translation column, and give the file back with --correct. The next run asks the changed prompts.",
		Example: "  troposcope translations -o translations.csv\n  troposcope translations --correct translations.csv",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if output != "" && edited != "" {
				return fault.Input("give -o or --correct, not both")
			}
			return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
				view, err := a.translatedStudy(ctx, e)
				if err != nil {
					return err
				}
				if edited != "" {
					return correctTranslations(ctx, cmd, view, edited, reviewer)
				}
				return a.writeTranslations(ctx, cmd, view, output)
			})
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `FILE` instead of stdout")
	cmd.Flags().StringVar(&edited, "correct", "", "take the changed rows of this `FILE` as corrections")
	cmd.Flags().StringVar(&reviewer, "reviewer", "", "the `NAME` to record with the corrections (default: your user name)")
	return cmd
}

// translatedStudy is the one that --study names, or else the latest that has translations.
func (a *app) translatedStudy(ctx context.Context, e *engine.Engine) (*engine.View, error) {
	if a.study == "" {
		listings, err := e.Studies()
		if err != nil {
			return nil, err
		}
		for _, listing := range listings {
			if view, err := e.View(ctx, listing.Name); err == nil && translates(view) {
				return view, nil
			}
		}
	}
	view, err := e.View(ctx, a.study)
	if err == nil && !translates(view) {
		return nil, fault.Input("the study %s translates nothing: see `troposcope help languages`", view.Name())
	}
	return view, err
}

func translates(view *engine.View) bool {
	return slices.ContainsFunc(view.Tables(), func(info table.Info) bool { return info.Name == translationsTable })
}

func (a *app) writeTranslations(ctx context.Context, cmd *cobra.Command, view *engine.View, path string) error {
	t, err := view.Table(ctx, translationsTable)
	if err != nil {
		return err
	}
	if !a.force && marks.HoldsCorrections(ctx, view, path) {
		return fault.Input("%s has translations that differ from the store's: take them in with --correct, or give --force", path)
	}
	return a.writeSpreadsheet(cmd, path, t)
}

func correctTranslations(ctx context.Context, cmd *cobra.Command, view *engine.View, path, reviewer string) error {
	if me, err := user.Current(); reviewer == "" && err == nil {
		reviewer = me.Username
	}
	n, err := marks.CorrectTranslations(ctx, view, path, reviewer)
	switch {
	case err != nil:
		return err
	case n == 0:
		say(cmd.ErrOrStderr(), "%s changes no translation.", path)
	default:
		say(cmd.ErrOrStderr(), "Corrected %s. To ask the changed prompts: troposcope run --study %s", plain.Count(n, "translation"), view.Name())
	}
	return nil
}
