package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/survey"
)

func (a *app) surveyCommand() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "survey [STUDY.toml]",
		Short: "Write a form that puts a values study's questions to people",
		Long: "Write 23 of a values study's questions as a form to paste into Google Forms, with the key that\n" +
			"reads its responses: one pair of files for each language. It replaces no file. With no study\n" +
			"file it takes the latest values study in the store, or else the starter questions.",
		Args: takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
				s, err := a.surveyedStudy(ctx, e, args)
				if err != nil {
					return err
				}
				forms, err := survey.Forms(ctx, e.Catalog, s)
				if err != nil {
					return err
				}
				return a.writeForms(cmd, dir, forms)
			})
		},
	}
	cmd.Flags().StringVarP(&dir, "output", "o", ".", "the `FOLDER` to write in")
	return cmd
}

func (a *app) surveyedStudy(ctx context.Context, e *engine.Engine, args []string) (*study.Study, error) {
	if len(args) > 0 {
		return study.Load(args[0])
	}
	name, err := a.valuesStudy(e)
	if err != nil || name == "" {
		return &study.Study{Kind: valuesKind}, err
	}
	view, err := e.View(ctx, name)
	if err != nil {
		return nil, err
	}
	return view.Study(), nil
}

const valuesKind = "values"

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
				return badInput("%s already exists: name another folder with -o", path)
			}
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return badInput("%w", err)
	}
	for _, f := range forms {
		form, key := formFiles(dir, f.Language)
		for path, content := range map[string][]byte{form: f.Text, key: f.Key} {
			if err := a.writeOutput(cmd, path, func(w io.Writer) error { _, err := w.Write(content); return err }); err != nil {
				return err
			}
		}
		say(cmd.ErrOrStderr(), "Wrote %s and %s.", form, key)
	}
	_, key := formFiles(dir, forms[0].Language)
	fmt.Fprintln(cmd.ErrOrStderr(), "When people have answered, download the responses and end the study file with:")
	fmt.Fprintf(cmd.ErrOrStderr(), "\n[[surveys]]\nlanguage = %q\nresponses = \"responses.csv\"\nkey = %q\n", forms[0].Language, filepath.ToSlash(key))
	return nil
}
