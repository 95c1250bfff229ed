package main

import (
	"context"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/marks"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
)

func reviewCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Send samples to a reviewer who has no terminal, and take the labels back",
		Args:  noCommand,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(reviewExportCommand(a), reviewImportCommand(a), reviewRenameCommand(a))
	return cmd
}

func reviewExportCommand(a *app) *cobra.Command {
	var options marks.PacketOptions
	var output string
	var where []string
	facets := []string{sample.Culture, sample.Concept, sample.Language, sample.Model}
	values := make([][]string, len(facets))
	cmd := &cobra.Command{
		Use:   "export -o FILE",
		Short: "Write a blind, random packet of samples: a web page or a workbook",
		Long: "Write a random sample of a study as one file for one reviewer: a page (.html) that works offline and on\n" +
			"a phone, or a workbook (.xlsx). It names neither the model nor the study.",
		Example: "  troposcope review export --culture Brazil --limit 60 -o brazil.html",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			formats := map[string]marks.PacketFormat{".html": marks.Page, ".htm": marks.Page, ".xlsx": marks.Workbook}
			if options.Language != "" {
				formats[".csv"] = marks.WordsSheet
			}
			var known bool
			if options.Format, known = formats[strings.ToLower(filepath.Ext(output))]; !known {
				return fault.Input("name the packet with -o, as FILE.html or FILE.xlsx")
			}
			for i, facet := range facets {
				for _, value := range values[i] {
					where = append(where, facet+"="+value)
				}
			}
			return a.withView(cmd, func(ctx context.Context, view *engine.View) (err error) {
				if options.Query.Where, err = view.Filter(where); err != nil {
					return err
				}
				return a.exportPacket(ctx, cmd, view, output, options)
			})
		},
	}
	flags := cmd.Flags()
	for i, facet := range facets {
		flags.StringArrayVar(&values[i], facet, nil, "only samples of the "+facet+" of this `NAME`; repeat it for several")
	}
	flags.StringArrayVar(&where, "where", nil, "only samples with this `FACET=VALUE`, such as wording=persona")
	flags.StringVar(&options.Query.Text, "search", "", "only samples that hold these `WORDS`")
	flags.StringVar(&options.Query.Image, "image", "", "only samples that have this `IMAGE`")
	flags.IntVar(&options.Query.Limit, "limit", 100, "at most `N` samples")
	flags.StringVar(&options.Reviewer, "reviewer", "", "whom it is for, by `NAME`: what they have labelled is left out")
	flags.BoolVar(&options.Lessons, "lessons", false, "ask what each text teaches in place of a label, without showing its culture")
	flags.StringVar(&options.Language, "in", "", "put the packet's own text in this `LANGUAGE`; with -o FILE.csv, list its phrases")
	flags.StringVar(&options.Words, "words", "", "a `FILE` with those phrases, as a speaker has filled it in")
	flags.StringVarP(&output, "output", "o", "", "the `FILE` to write")
	return cmd
}

func (a *app) exportPacket(ctx context.Context, cmd *cobra.Command, view *engine.View, path string, options marks.PacketOptions) error {
	var drawn marks.Packed
	err := a.writeOutput(cmd, path, func(w io.Writer) (err error) {
		drawn, err = marks.WritePacket(ctx, view, w, options)
		return err
	})
	if err != nil {
		return err
	}
	if options.Format == marks.WordsSheet {
		say(cmd.ErrOrStderr(), "Wrote %s, with the packet's phrases. When a speaker has been through it, give it as --words.", path)
		return nil
	}
	say(cmd.ErrOrStderr(), "Wrote %s, with %s of %s. When the answers come back: `troposcope review import FILE`.",
		path, plain.Count(len(drawn.Waiting), "sample"), view.Name())
	for _, note := range drawn.Notes {
		say(cmd.ErrOrStderr(), "%s", note)
	}
	if drawn.Basis == sample.Blind {
		say(cmd.ErrOrStderr(), "They were picked by what they say, so their labels will describe only them, and correct no judge.")
	}
	if name := strings.ToLower(filepath.Base(path)); marks.Anonymous(view, name) != name {
		say(cmd.ErrOrStderr(), "The file's name gives the model away: rename it before you send it.")
	}
	return nil
}

func reviewImportCommand(a *app) *cobra.Command {
	var reviewer string
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Store the answers to packets",
		Long: "Store the labels and notes of a page's saved answers, or of a workbook. Either all are stored or none,\n" +
			"and a second import of the same file changes nothing.",
		Example: "  troposcope review import answers-*.csv brazil.xlsx",
		Args:    takes(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withView(cmd, func(ctx context.Context, view *engine.View) error {
				counts, err := marks.ImportLabels(ctx, view, args, reviewer)
				if err != nil {
					return err
				}
				for _, c := range counts {
					parts := []string{
						plain.Count(c.Added, "new label"), plain.Integer(c.Changed) + " changed", plain.Integer(c.Known) + " stored already",
						plain.Count(c.Notes, "note"), plain.Integer(c.Removed) + " taken back", plain.Integer(c.Older) + " older than what is stored",
					}
					rest := slices.DeleteFunc(parts[1:], func(part string) bool { return strings.HasPrefix(part, "0 ") })
					say(cmd.ErrOrStderr(), "%s: %s.", c.Reviewer, strings.Join(parts[:1+len(rest)], ", "))
					if c.Guess != "" {
						say(cmd.ErrOrStderr(), "%s", c.Guess)
					}
				}
				return writeSummaryOf(ctx, cmd, view)
			})
		},
	}
	cmd.Flags().StringVar(&reviewer, "reviewer", "", "store them under this `NAME`, in place of the one in the file")
	return cmd
}

func reviewRenameCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "rename OLD NEW",
		Short: "Give a reviewer another name, in every study of the store",
		Args:  takes(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
				n, err := marks.RenameReviewer(ctx, e.Catalog, args[0], args[1])
				if err == nil {
					say(cmd.ErrOrStderr(), "Moved %s from %s to %s.", plain.Count(n, "mark"), args[0], args[1])
				}
				return err
			})
		},
	}
}
