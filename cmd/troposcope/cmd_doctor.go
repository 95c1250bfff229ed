package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/doctor"
	"github.com/troposcope/troposcope/engine/plain"
)

func doctorCommand(a *app) *cobra.Command {
	var flags studyFlags
	cmd := &cobra.Command{
		Use:   "doctor [STUDY.toml]",
		Short: "Check the store, the keys, and a study's models and servers",
		Long: "Check the store, the keys, and the models and servers of a study, and say how to mend each. With no\n" +
			"file it checks the latest study. It asks the study's servers for their lists of models, which is free.",
		Example: "  troposcope doctor\n  troposcope doctor study.toml\n  troposcope doctor --model ollama:llama3.2",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := beginWork(cmd)
			defer stop()
			checks, err := a.examine(ctx, cmd, args, &flags)
			if err != nil {
				return err
			}
			return writeChecks(cmd.OutOrStdout(), checks)
		},
	}
	flags.addTo(cmd)
	return cmd
}

// examine goes on past a store that cannot be read, with an empty one in its place.
func (a *app) examine(ctx context.Context, cmd *cobra.Command, args []string, flags *studyFlags) ([]doctor.Check, error) {
	e, latest, unreadable := openLatest(a.db)
	if unreadable != nil {
		var err error
		if e, err = engine.Open(filepath.Join(os.TempDir(), rand.Text())); err != nil {
			return nil, err
		}
	}
	defer e.Close()
	if len(args) == 0 && a.study == "" {
		a.study = latest
	}
	s, err := a.chooseStudy(cmd, e, args, flags)
	if err != nil {
		return nil, err
	}
	checks := doctor.Examine(ctx, e.Catalog, s)
	if unreadable != nil {
		checks = slices.DeleteFunc(checks, func(c doctor.Check) bool { return c.Topic == doctor.TopicStore })
		checks = slices.Insert(checks, 0, doctor.Check{Topic: doctor.TopicStore, Health: doctor.Broken, Finding: unreadable.Error()})
	}
	return checks, ctx.Err()
}

func openLatest(path string) (_ *engine.Engine, latest string, _ error) {
	e, err := engine.Open(path)
	if err != nil {
		return nil, "", err
	}
	listings, err := e.Studies()
	if err != nil {
		_ = e.Close()
		return nil, "", err
	}
	if len(listings) > 0 {
		latest = listings[0].Name
	}
	return e, latest, nil
}

func writeChecks(w io.Writer, checks []doctor.Check) error {
	signs := map[doctor.Health]string{doctor.Sound: "ok", doctor.Noted: "note", doctor.Expiring: "WARN", doctor.Broken: "FAIL"}
	var topic doctor.Topic
	broken := 0
	for _, check := range checks {
		if check.Topic != topic {
			topic = check.Topic
			fmt.Fprintln(w, topic)
		}
		fmt.Fprintf(w, "  %-4s  ", signs[check.Health])
		say(w, "%s %s", check.Subject, check.Finding)
		if check.Remedy != "" {
			fmt.Fprint(w, "        ")
			say(w, "→ %s", check.Remedy)
		}
		if check.Health == doctor.Broken {
			broken++
		}
	}
	if broken > 0 {
		return fmt.Errorf("%s to mend", plain.Count(broken, "thing"))
	}
	return nil
}
