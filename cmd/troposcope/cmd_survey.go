package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/survey"
)

func surveyCommand(a *app) *cobra.Command {
	var output string
	var options survey.PageOptions
	cmd := &cobra.Command{
		Use:   "survey [STUDY.toml]",
		Short: "Put a study's questions to people",
		Long: "For a grid, write one page that asks a person to finish the study's stems. It works offline and on a phone,\n" +
			"shows no model's reply and asks for no name. `troposcope import` takes the answers back.\n\n" +
			"For a values study, write 23 of its questions as a form to paste into Google Forms, with the key that reads\n" +
			"its responses: one pair of files for each language. It replaces no file.\n\n" +
			"With no study file it takes the store's latest values study, or else its latest grid, or else the starter questions.",
		Example: "  troposcope survey --culture Brazil --in Portuguese -o brazil.html",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			asksForPage := isPage(output) || slices.ContainsFunc(gridSurveyFlags, cmd.Flags().Changed)
			return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
				s, err := a.surveyedStudy(e, args, asksForPage)
				switch {
				case err != nil:
					return err
				case s.Kind == gridKind:
					if view, err := e.View(ctx, s.FullName()); err == nil && translates(view) {
						if options.Translations, err = view.Table(ctx, translationsTable); err != nil {
							return err
						}
					}
					return a.writeSurveyPage(cmd, s, output, options)
				case asksForPage:
					return fault.Input("a survey's page is made from a grid: name one with --study, or give its file")
				}
				forms, err := survey.Forms(ctx, e.Catalog, s)
				if err != nil {
					return err
				}
				return a.writeForms(cmd, output, forms)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", ".", "the folder to write in or, for a grid, the page's `PATH`")
	flags.StringVar(&options.Language, "in", "", "a grid's page is in this `LANGUAGE`; with -o FILE.csv, list its phrases")
	flags.StringVar(&options.Words, "words", "", "a `FILE` with those phrases, as a speaker has filled it in")
	flags.StringArrayVar(&options.Cultures, "culture", nil,
		"the people are of the culture of this `NAME`; with none or several, they are asked")
	flags.StringArrayVar(&options.Concepts, "concept", nil, "ask only about the concept of this `NAME`; repeat it for several")
	flags.StringVar(&options.Purpose, "purpose", "", "tell people in this `TEXT` what their answers are for")
	return cmd
}

const valuesKind, gridKind = "values", "grid"

var gridSurveyFlags = []string{"in", "words", "culture", "concept", "purpose"}

func isPage(path string) bool {
	return slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(path)))
}

func (a *app) surveyedStudy(e *engine.Engine, args []string, asksForPage bool) (*study.Study, error) {
	if len(args) > 0 {
		s, err := study.Load(args[0])
		if err != nil || cmp.Or(strings.ToLower(s.Kind), gridKind) != gridKind {
			return s, err
		}
		prepared, err := e.Prepare(s)
		if err != nil {
			return nil, err
		}
		return prepared.Study, nil
	}
	listings, err := e.Studies()
	if err != nil {
		return nil, err
	}
	latest := map[string]string{}
	for _, listing := range slices.Backward(listings) {
		latest[listing.Kind] = listing.Name
	}
	if asksForPage {
		delete(latest, valuesKind)
	}
	name := cmp.Or(a.study, latest[valuesKind], latest[gridKind])
	if name == "" {
		return &study.Study{Kind: valuesKind}, nil
	}
	record, err := e.Record(name)
	if err != nil {
		return nil, err
	}
	prepared, err := e.Load(record)
	if err != nil {
		return nil, err
	}
	return prepared.Study, nil
}

func (a *app) writeSurveyPage(cmd *cobra.Command, s *study.Study, path string, options survey.PageOptions) error {
	options.WordsSheet = strings.EqualFold(filepath.Ext(path), ".csv")
	if !isPage(path) && !options.WordsSheet {
		if err := os.MkdirAll(path, 0o777); err != nil {
			return fault.Input("%w", err)
		}
		path = filepath.Join(path, "survey.html")
	}
	var notes []string
	err := a.writeOutput(cmd, path, func(w io.Writer) (err error) {
		notes, err = survey.WritePage(w, s, options)
		return err
	})
	if err != nil {
		return err
	}
	if options.WordsSheet {
		say(cmd.ErrOrStderr(), "Wrote %s, with the survey's phrases. When a speaker has been through it, give it as --words.", path)
		return nil
	}
	next := "troposcope import answers-*.csv"
	if options.Language != "" && !strings.EqualFold(options.Language, "English") { // the rules read no other
		next += " --judge " + cmp.Or(s.Judge, study.DefaultJudge)
	}
	say(cmd.ErrOrStderr(), "Wrote %s, with the stems of %s. When the answers come back: `%s`.", path, s.Name, next)
	for _, note := range notes {
		say(cmd.ErrOrStderr(), "%s", note)
	}
	return nil
}

func formFiles(dir, language string) (form, key string) {
	stem := strings.Join(strings.FieldsFunc(language, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) }), "-")
	return filepath.Join(dir, "form-"+stem+".txt"), filepath.Join(dir, "key-"+stem+".csv")
}

// writeForms replaces nothing, since a key may be all that can read responses already gathered.
func (a *app) writeForms(cmd *cobra.Command, dir string, forms []survey.Form) error {
	for _, f := range forms {
		form, key := formFiles(dir, f.Language)
		for _, path := range []string{form, key} {
			if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
				return fault.Input("%s already exists: name another folder with -o", path)
			}
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fault.Input("%w", err)
	}
	for _, f := range forms {
		form, key := formFiles(dir, f.Language)
		for path, content := range map[string][]byte{form: f.Text, key: f.Key} {
			write := func(w io.Writer) error {
				_, err := w.Write(content)
				return err
			}
			if err := a.writeOutput(cmd, path, write); err != nil {
				return err
			}
		}
		say(cmd.ErrOrStderr(), "Wrote %s and %s.", form, key)
	}
	_, key := formFiles(dir, forms[0].Language)
	fmt.Fprintln(cmd.ErrOrStderr(), "When people have answered, download the responses and end the study file with:")
	fmt.Fprintf(cmd.ErrOrStderr(), "\n[[surveys]]\nlanguage = %q\nresponses = \"responses.csv\"\nkey = %q\n",
		forms[0].Language, filepath.ToSlash(key))
	return nil
}
