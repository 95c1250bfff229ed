package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/studies"
)

func initCommand(a *app) *cobra.Command {
	var output string
	var kinds strings.Builder
	var names []string
	for _, kind := range studies.Starters() {
		fmt.Fprintf(&kinds, "\n  %-8s %s", kind.Name, kind.About)
		names = append(names, kind.Name)
	}
	cmd := &cobra.Command{
		Use:       "init [KIND]",
		Short:     "Write a commented study file",
		Long:      "Write a commented study file that runs as it is. It replaces no file. The kinds:\n" + kinds.String(),
		Args:      takes(0, 1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := append(args, "grid")[0]
			if at := slices.Index(names, name); at >= 0 {
				return a.writeStudy(cmd, output, studies.Starters()[at].Template)
			}
			_, err := studies.KindNamed(name)
			return err
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", usualStudyFile, "the `FILE` to write, or - for stdout")
	return cmd
}

func (a *app) writeStudy(cmd *cobra.Command, path, template string) error {
	_, err := os.Lstat(path)
	taken := path != "-" && !errors.Is(err, fs.ErrNotExist)
	// `init > mine.toml` wants the study on stdout, and cannot be told from a script that keeps a log.
	if isPlainFile(cmd.OutOrStdout()) && !cmd.Flags().Changed("output") {
		if _, err := io.WriteString(cmd.OutOrStdout(), template); err != nil || taken {
			say(cmd.ErrOrStderr(), "Wrote the study to stdout.")
			return err
		}
	}
	if taken {
		return fault.Input("%s already exists: name another file with -o", path)
	}
	err = a.writeOutput(cmd, path, func(w io.Writer) error {
		_, err := io.WriteString(w, template)
		return err
	})
	if err != nil || path == "-" {
		return err
	}
	say(cmd.ErrOrStderr(), "Wrote %s. Edit it, or run it as it is: troposcope run %s", path, path)
	return nil
}

func isPlainFile(w io.Writer) bool {
	file := fileOf(w)
	if file == nil {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}
