package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
)

func importCommand(a *app) *cobra.Command {
	var options engine.ImportOptions
	var seed uint64
	var undo, yes bool
	var judging judgeFlags
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Add replies that were made elsewhere, or an exported folder",
		Long: "Add replies from CSV, TSV, xlsx, Parquet, JSON or JSON Lines files, or from stdin as -, to the study that\n" +
			"--study names (default: imported). The columns are model, concept, culture, text and, if you have\n" +
			"them, embedding and prompt. The providers' batch results, the exports of promptfoo, Inspect, Label Studio\n" +
			"and Qualtrics, and a survey's answers are read as they are.\n" +
			"Either every row is imported or none is, and --undo takes the last import back.\n\n" +
			"Given a folder that `troposcope export` wrote, it restores that study.",
		Example: "  troposcope import replies.jsonl\n  troposcope import stories/*.csv --read whole --set concept=Story\n" +
			"  troposcope import people.xlsx --people interviews --set culture=Brazil",
		Args: takes(0, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			if undo && len(args) > 0 {
				return fault.Input("--undo takes back a study's last import, and needs no file: name the study with --study")
			} else if undo {
				return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
					return a.undoImport(ctx, cmd, e, yes, options.DryRun)
				})
			}
			if len(args) == 0 && isTerminal(cmd.InOrStdin()) {
				return fault.Input("name a file to import, or pipe one in; see `troposcope help importing`")
			}
			if len(args) == 0 {
				args = []string{"-"}
			}
			if looksLikeStore(args[0]) {
				return fault.Input("to take in another store, write `troposcope merge %s`", args[0])
			}
			if err := judging.check(cmd); err != nil {
				return err
			}
			if cmd.Flags().Changed("seed") {
				options.Seed = &seed
			}
			options.Study, options.Stdin = a.study, cmd.InOrStdin()
			return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
				if info, err := os.Stat(args[0]); err == nil && info.IsDir() && len(args) == 1 {
					return a.restore(ctx, cmd, e, args[0])
				}
				return importFiles(ctx, cmd, e, args, options, &judging)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&options.Columns, "column", nil, "read a field, such as text, image or lesson, from a column: `FIELD=COLUMN`")
	flags.StringArrayVar(&options.Constants, "set", nil, "give every row one `FIELD=VALUE`; culture={file} takes the file's name")
	flags.StringVar(&options.Sheet, "sheet", "", "the `NAME` of the worksheet, or of the array in a JSON object")
	flags.StringVar(&options.Encoding, "encoding", "", "the files' encoding by `NAME`, such as windows-1250 or gbk (default: guessed)")
	flags.StringVar(&options.Wide, "wide", "", "the table has a column of replies for each culture, concept or model: that `FIELD`")
	flags.StringArrayVar(&options.Replies, "replies", nil, "the `COLUMNS` of a wide table that hold replies, with commas between them")
	flags.StringArrayVar(&options.Renames, "rename", nil, "read a concept or culture of the files as another, with `OLD=NEW`")
	flags.StringVar(&options.People, "people", "", "the texts are people's, from the collection of this `NAME`, to set beside the latest grid")
	flags.StringVar(&options.Default, "default", "", "read this `CULTURE` of the files, such as baseline, as Default")
	flags.BoolVar(&options.SameEmbedder, "same-embedder", false, "the vectors come from one embedder, even if they do not look it")
	flags.BoolVar(&undo, "undo", false, "take back the study's last import")
	flags.BoolVarP(&yes, "yes", "y", false, "with --undo, do not ask first")
	flags.StringVar(&options.Embedder, "embedder", "", "embed the texts with this `PROVIDER:NAME`, even if the file has vectors")
	flags.Uint64Var(&seed, "seed", 0, "the seed `N` of the study's shuffles and maps")
	flags.StringVar(&options.Read, "read", "",
		"`HOW` to read each text: whole, for stories and the like, or metaphor, to keep that sentence alone")
	flags.BoolVar(&options.Extract, "extract", false, "the same as --read metaphor")
	flags.BoolVar(&options.SkipEmpty, "skip-empty", false, "pass over rows that have no text")
	flags.BoolVar(&options.Independent, "independent", false, "these are new replies, even if most of their texts are already stored")
	flags.BoolVar(&options.OnlyNew, "only-new", false, "the files hold replies that came before: add only the texts that the store lacks")
	flags.BoolVar(&options.DryRun, "dry-run", false, "show how the files are understood, and store nothing")
	judging.addTo(cmd)
	return cmd
}

func importFiles(ctx context.Context, cmd *cobra.Command, e *engine.Engine, paths []string, options engine.ImportOptions,
	judging *judgeFlags,
) error {
	if slices.Contains(paths, "-") && isTerminal(cmd.InOrStdin()) { // the rows are being typed
		defer pauseWait(cmd)()
	}
	imported, err := e.Import(ctx, paths, options)
	if err != nil {
		return err
	}
	if options.DryRun {
		tellImported(cmd, "Stored nothing, but would add", imported)
		if judging.judge != "" {
			say(cmd.ErrOrStderr(), "For the judge's cost, import without it, and give --judge and --judge-reads images to `run --dry-run`.")
		}
		return nil
	}
	tellImported(cmd, "Added", imported)
	switch {
	case judging.judge != "":
		if err := judging.read(ctx, cmd, e, imported); err != nil {
			return err
		}
	case imported.People: // they need no vectors
		tellNearness(ctx, cmd, e, imported.Study.FullName())
		suggestJudging(ctx, cmd, e, imported.Study)
	case imported.Study.Embedder != study.GivenVectors || len(imported.Study.Embedders) > 0:
		previewImport(ctx, cmd, e, imported.Study.FullName())
		if _, err := runPlainly(ctx, cmd, e, imported.Study, engine.RunOptions{OnlyEmbed: true}, imported.Notes...); err != nil {
			return fmt.Errorf("the replies are stored, and the same command goes on to embed them: %w", err)
		}
	}
	suggestReading(cmd, e)
	return nil
}

// previewImport tells what the words and images show, which need not wait for the vectors.
func previewImport(ctx context.Context, cmd *cobra.Command, e *engine.Engine, name string) {
	view, err := e.View(ctx, name)
	if err != nil {
		return // the run that follows reports it
	}
	summary, _ := view.Summary(ctx)
	for _, sentence := range summary {
		say(cmd.ErrOrStderr(), "%s", sentence.Text)
	}
}

// tellNearness tells how the models compare with people, which the study's summary may have no room for.
func tellNearness(ctx context.Context, cmd *cobra.Command, e *engine.Engine, name string) {
	view, err := e.View(ctx, name)
	if err != nil {
		return // the texts are stored, and the next command reports it
	}
	findings, _ := view.Findings(ctx)
	for _, f := range findings {
		if f.Show.Pane == "people" || f.Show.Pane == "nearness" {
			say(cmd.ErrOrStderr(), "%s", f.Text)
		}
	}
}

func (a *app) undoImport(ctx context.Context, cmd *cobra.Command, e *engine.Engine, yes, dryRun bool) error {
	var loss string
	agreed := false
	err := importer.Undo(ctx, e.Catalog, a.study, func(u importer.Undoing) bool {
		at := u.Time.Local().Format("2 Jan 2006 at 15:04")
		loss = fmt.Sprintf("%s imported into %s on %s", plain.Count(u.Replies, "reply"), plain.Line(u.Study), at)
		if u.Marks > 0 {
			loss += ", with " + plain.Count(u.Marks, "mark") + " that reviewers made"
		}
		if u.Readings > 0 {
			loss += ", with " + plain.Count(u.Readings, "reading") + " that it gave to earlier replies"
		}
		if u.WholeStudy {
			loss += ", and the study, which holds nothing else"
		}
		agreed = !dryRun && (yes || confirm(ctx, cmd, "Remove "+loss+"?"))
		return agreed
	})
	switch {
	case err != nil:
		return err
	case dryRun:
		say(cmd.OutOrStdout(), "Removed nothing, but would remove %s.", loss)
	case agreed:
		say(cmd.OutOrStdout(), "Removed %s.", loss)
	default:
		return fault.Input("nothing was removed: answer y, or give --yes")
	}
	return nil
}

func (a *app) restore(ctx context.Context, cmd *cobra.Command, e *engine.Engine, folder string) error {
	forFiles := []string{
		"column", "set", "sheet", "encoding", "wide", "replies", "rename", "people", "default", "same-embedder", "embedder", "seed",
		"read", "extract", "skip-empty", "independent", "only-new", "dry-run", "judge",
	}
	for _, flag := range forFiles {
		if cmd.Flags().Changed(flag) {
			return fault.Input("--%s is for files, and %s is a folder, which is restored as it was exported", flag, folder)
		}
	}
	imported, err := importer.Restore(ctx, e.Catalog, folder, a.study)
	if err == nil {
		tellImported(cmd, "Added", imported)
	}
	return err
}

func tellImported(cmd *cobra.Command, verb string, imported *importer.Imported) {
	out := cmd.OutOrStdout()
	for _, note := range imported.Notes {
		say(out, "%s", note)
	}
	known := ""
	if imported.Known > 0 {
		known = "; the store already had " + plain.Count(imported.Known, "other")
	}
	added := plain.Count(imported.Added, "reply")
	if imported.People {
		added = plain.Count(imported.Added, "text") + " by people"
	}
	say(out, "%s %s to the study %s%s.", verb, added, imported.Study.FullName(), known)
}
