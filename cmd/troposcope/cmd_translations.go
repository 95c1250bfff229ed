package main

import (
	"context"
	"os/user"
	"slices"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/table"
)

const translationsTable = "translations"

func translationsCommand(a *app) *cobra.Command {
	var output, edited, reviewer string
	cmd := &cobra.Command{
		Use:   "translations",
		Short: "Write out a values study's translations, or take in corrections",
		Long: "Write every translation of a values study as CSV, with its back-translation. Have a speaker edit\n" +
			"the translation column, and give the file back with --correct. The next run asks the changed questions.",
		Example: "  troposcope translations -o translations.csv\n  troposcope translations --correct translations.csv",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if output != "" && edited != "" {
				return badInput("give -o or --correct, not both")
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

func (a *app) translatedStudy(ctx context.Context, e *engine.Engine) (*engine.View, error) {
	name, err := a.valuesStudy(e)
	if err != nil {
		return nil, err
	}
	view, err := e.View(ctx, name)
	if err == nil && !slices.ContainsFunc(view.Tables(), func(info table.Info) bool { return info.Name == translationsTable }) {
		return nil, badInput("the study %s translates nothing: see `troposcope help values`", view.Name())
	}
	return view, err
}

func (a *app) writeTranslations(ctx context.Context, cmd *cobra.Command, view *engine.View, path string) error {
	t, err := view.Table(ctx, translationsTable)
	if err != nil {
		return err
	}
	if !a.force && marks.HoldsCorrections(ctx, view, path) {
		return badInput("%s has translations that differ from the store's: take them in with --correct, or give --force", path)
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
		say(cmd.ErrOrStderr(), "Corrected %s. To ask the changed questions: troposcope run --study %s", plain.Count(n, "translation"), view.Name())
	}
	return nil
}

// valuesStudy is the name that --study gives, or else that of the latest values study, if any.
func (a *app) valuesStudy(e *engine.Engine) (string, error) {
	listings, err := e.Studies()
	for _, listing := range listings {
		if a.study == "" && listing.Kind == valuesKind {
			return listing.Name, err
		}
	}
	return a.study, err
}
