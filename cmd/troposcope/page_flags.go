package main

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/report"
)

// pageFlags say how to write a document that is plain text unless a format is asked for.
type pageFlags struct {
	reportFlags
	// chosen is "" for plain text.
	chosen report.Format
}

func (f *pageFlags) addTo(cmd *cobra.Command, tables string) {
	cmd.Flags().StringVar(&f.table, "table", "", "write only the table of this `NAME`: "+tables)
	cmd.Flags().StringVar(&f.format, "format", "", "text, md, csv, json, latex or html (default: by -o's extension, or text)")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write to this `FILE` instead of stdout")
	formats := []string{"text", "md", "csv", "json", "latex", "html"}
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

func (f *pageFlags) check(cmd *cobra.Command) (err error) {
	switch name := strings.ToLower(cmp.Or(f.format, strings.TrimPrefix(filepath.Ext(f.output), "."))); {
	case cmd.Flags().Changed("study"):
		return fault.Input("%s takes no --study: see `%s --help`", cmd.Name(), cmd.CommandPath())
	case slices.Contains([]string{"", "text", "txt"}, name):
		return nil
	case name == string(report.SVG), name == string(report.PNG), f.format != "" && formats[name] == "":
		return fault.Input("%s is no format for %s: choose from text, md, csv, json, latex, html", name, cmd.Name())
	}
	f.chosen, err = f.chosenFormat()
	return err
}

func (a *app) writePage(cmd *cobra.Command, f *pageFlags, doc *report.Document) error {
	if f.table != "" {
		var names []string
		for _, t := range doc.Tables {
			if names = append(names, t.Name); t.Name == f.table {
				format := cmp.Or(f.chosen, report.Markdown)
				return a.writeOutput(cmd, f.output, func(w io.Writer) error { return report.WriteTable(w, t, format) })
			}
		}
		return fault.Input("unknown table %q: choose from %s", f.table, strings.Join(names, ", "))
	}
	if f.chosen == "" && (f.output == "" || f.output == "-") {
		return writeText(cmd.OutOrStdout(), doc)
	}
	return a.writeOutput(cmd, f.output, func(w io.Writer) error {
		if f.chosen == "" {
			return writeText(w, doc)
		}
		return report.Write(w, doc, f.chosen)
	})
}
