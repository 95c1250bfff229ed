package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/document"
	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/report"
	"github.com/troposcope/troposcope/engine/table"
	"github.com/troposcope/troposcope/engine/views"
)

type reportFlags struct {
	reviewers                     bool
	table, figure, format, output string
	dark, bare, list, full        bool
	views.Options
}

var formats = map[string]report.Format{
	"md": report.Markdown, "markdown": report.Markdown, "csv": report.CSV, "json": report.JSON,
	"latex": report.LaTeX, "tex": report.LaTeX, "html": report.HTML, "htm": report.HTML, "svg": report.SVG, "png": report.PNG,
}

func reportCommand(a *app) *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write a short report, the full one, one table, or one figure",
		Example: "  troposcope report -o report.html\n  troposcope report --full -o appendix.tex\n" +
			"  troposcope report --table diversity --format csv\n" +
			"  troposcope report --figure diversity -o figure1.svg\n  troposcope report --list",
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			format, err := flags.chosenFormat()
			if err != nil {
				return err
			}
			if format == report.PNG && flags.output == "" && isTerminal(cmd.OutOrStdout()) {
				return fault.Input("a PNG cannot be shown here: name a file with -o")
			}
			return a.withView(cmd, func(ctx context.Context, view *engine.View) error {
				view, err := view.With(ctx, flags.Options)
				if err != nil {
					return err
				}
				if view, err = viewToSend(ctx, cmd, view, flags.showsReviewers()); err != nil {
					return err
				}
				return a.writeOutput(cmd, flags.output, func(w io.Writer) error { return flags.write(ctx, w, cmd.ErrOrStderr(), view, format) })
			})
		},
	}
	cmd.Flags().BoolVar(&flags.full, "full", false, "write every finding, figure and table, in place of the short report")
	cmd.Flags().StringVar(&flags.table, "table", "", "write only the table of this `NAME`")
	cmd.Flags().StringVar(&flags.figure, "figure", "", "draw only the figure of this `NAME`, or of this number in the full report")
	cmd.Flags().StringVar(&flags.format, "format", "",
		"md, csv, json, latex or html; for a figure svg, png or latex (default: by -o's extension, or md)")
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write to this `FILE` instead of stdout")
	cmd.Flags().BoolVar(&flags.dark, "dark", false, "draw the figure on a dark ground")
	cmd.Flags().BoolVar(&flags.bare, "bare", false, "draw the figure without its title, caption and notes")
	cmd.Flags().BoolVar(&flags.reviewers, "reviewers", false, reviewersUsage)
	cmd.Flags().BoolVar(&flags.list, "list", false, "list the names of the study's figures and tables")
	cmd.Flags().StringVar(&flags.Space, "space", "",
		"take a grid's distances in this `SPACE`: sentence (the paper's), stemless, image, domain or lesson")
	cmd.Flags().StringVar(&flags.Against, "against", "", "set each culture's words against this `CULTURE`, or rest (default: Default)")
	cmd.Flags().StringVar(&flags.By, "by", "", "group the cultures by region, subregion or this `COLUMN` of the attributes; cross two as A,B")
	cmd.Flags().StringVar(&flags.Model, "model", "", "report on the model of this `NAME` alone")
	_ = cmd.RegisterFlagCompletionFunc("space", cobra.FixedCompletions(views.Spaces(), cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("format",
		cobra.FixedCompletions([]string{"md", "csv", "json", "latex", "html", "svg", "png"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// showsReviewers is true for one table too, since only those that are about reviewers name them.
func (f *reportFlags) showsReviewers() bool { return f.reviewers || f.table != "" || f.list }

// unwritten are kinds of file that a name may promise and no format makes, with what to write instead.
var unwritten = map[string]string{
	"pdf": "latex, or html to print", "xlsx": "csv", "xls": "csv", "tsv": "csv", "jsonl": "json",
	"docx": "html", "jpg": "png", "jpeg": "png", "eps": "svg",
}

func (f *reportFlags) chosenFormat() (report.Format, error) {
	name := strings.ToLower(cmp.Or(f.format, strings.TrimPrefix(filepath.Ext(f.output), ".")))
	format, known := formats[name]
	switch picture := format == report.SVG || format == report.PNG; {
	case f.table != "" && f.figure != "", f.list && f.table+f.figure != "":
		return "", fault.Input("give only one of --table, --figure and --list")
	case f.figure == "" && (f.dark || f.bare):
		return "", fault.Input("--dark and --bare are for one figure: name it with --figure")
	case unwritten[name] != "":
		return "", fault.Input("%s is not a format of reports: use %s", name, unwritten[name])
	case !known && f.format != "":
		return "", fault.Input("unknown format %q: choose from md, csv, json, latex, html, and for a figure svg, png", f.format)
	case !known && f.figure != "":
		return report.SVG, nil
	case !known:
		return report.Markdown, nil
	case picture && f.figure == "":
		return "", fault.Input("%s is a format for one figure: name it with --figure", format)
	case !picture && f.figure != "" && format != report.LaTeX:
		return "", fault.Input("a figure is drawn as svg, png or latex, not %s", format)
	}
	return format, nil
}

func (f *reportFlags) write(ctx context.Context, w, warnings io.Writer, view *engine.View, format report.Format) error {
	switch {
	case f.list:
		return listContents(ctx, w, view, format)
	case f.figure != "":
		return f.draw(ctx, w, warnings, view, format)
	case f.table != "":
		t, err := view.Table(ctx, f.table)
		if err != nil {
			return err
		}
		return report.WriteTable(w, t, format)
	}
	gather := document.ShortReport
	if f.full {
		gather = document.Report
	}
	doc, err := gather(ctx, view, format)
	if err != nil {
		return err
	}
	return report.Write(w, doc, format)
}

func (f *reportFlags) draw(ctx context.Context, w, warnings io.Writer, view *engine.View, format report.Format) error {
	drawn, err := document.NamedFigure(ctx, view, f.figure)
	if err != nil {
		return err
	}
	provenance, err := document.Provenance(ctx, view)
	if err != nil {
		return err
	}
	return report.WriteFigure(w, drawn, format, report.FigureOptions{
		Dark: f.dark, Bare: f.bare, Provenance: &provenance,
		Warn: func(message string) { fmt.Fprintln(warnings, "troposcope:", plain.Line(message)) },
	})
}

func listContents(ctx context.Context, w io.Writer, view *engine.View, format report.Format) error {
	type entry struct {
		Kind  string `col:"kind"`
		Name  string `col:"name"`
		Title string `col:"title"`
	}
	figures, err := document.Figures(ctx, view)
	if err != nil {
		return err
	}
	var entries []entry
	for _, f := range figures {
		entries = append(entries, entry{"figure", f.Name, f.Title})
	}
	for _, info := range view.Tables() {
		entries = append(entries, entry{"table", info.Name, info.Title})
	}
	return report.WriteTable(w, table.Of(table.Info{Name: "contents"}, entries), format)
}
