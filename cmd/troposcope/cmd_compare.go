package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/report"
)

func compareCommand(a *app) *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "compare [SCORES.csv]",
		Short: "Compare finished values scores with people's, beside a coin",
		Long: "Work out similarities from a table of scores, with no model and no store. Its columns are model,\n" +
			"language, PDI, IDV, MAS, UAI, LTO and IVR; rows whose model is \"truth\" hold people's scores.\n" +
			"With no file, it compares the scores of the paper that `troposcope help values` credits.",
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := flags.chosenFormat()
			if err != nil {
				return err
			}
			t, err := document.CompareScores(append(args, "")[0], flags.table)
			if err != nil {
				return err
			}
			return a.writeOutput(cmd, flags.output, func(w io.Writer) error { return report.WriteTable(w, t, format) })
		},
	}
	cmd.Flags().StringVar(&flags.table, "table", "similarity", "the table's `NAME`: similarity, values, nearest or truth")
	cmd.Flags().StringVar(&flags.format, "format", "", "md, csv, json, latex or html (default: by -o's extension, or md)")
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write to this `FILE` instead of stdout")
	return cmd
}
