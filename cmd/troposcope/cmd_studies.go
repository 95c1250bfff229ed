package main

import (
	"bufio"
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/plain"
)

func studiesCommand(a *app) *cobra.Command {
	list := func(cmd *cobra.Command, _ []string) error {
		return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error { return listStudies(ctx, cmd, e) })
	}
	cmd := &cobra.Command{Use: "studies", Short: "List, rename or delete the store's studies", Args: noCommand, RunE: list}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the studies, the latest first", Args: takes(0, 0), RunE: list},
		renameCommand(a), deleteCommand(a),
	)
	return cmd
}

func listStudies(ctx context.Context, cmd *cobra.Command, e *engine.Engine) error {
	listings, err := e.Studies()
	if err != nil {
		return err
	}
	if len(listings) == 0 {
		say(cmd.ErrOrStderr(), "%s holds no study yet.", e.Path())
		return nil
	}
	w := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "study\tkind\treplies\tupdated\tmodels")
	for _, listing := range listings {
		view, err := e.View(ctx, listing.Name)
		if err != nil {
			return err
		}
		tally, err := view.Tally(ctx, nil)
		if err != nil {
			return err
		}
		models := strings.Join(listing.Models, ", ")
		if len(listing.Differs) > 0 {
			models += " (differs in " + strings.Join(listing.Differs, ", ") + ")"
		}
		fmt.Fprintf(w, "%s\t%s\t%d/%d\t%s\t%s\n", plain.Line(listing.Name), listing.Kind, tally.Replied(), tally.Planned,
			listing.Updated.Local().Format("2006-01-02 15:04"), plain.Line(models))
	}
	return w.Flush()
}

func renameCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "rename NAME NEW-NAME", Short: "Rename a study", Args: takes(2, 2), ValidArgsFunction: a.completeStudy,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withEngine(cmd, func(_ context.Context, e *engine.Engine) error {
				err := e.Rename(args[0], args[1])
				if err == nil {
					say(cmd.OutOrStdout(), "Renamed %s to %s. If it has a study file, change the name there too.", args[0], args[1])
				}
				return err
			})
		},
	}
}

func deleteCommand(a *app) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: "delete NAME", Short: "Delete a study, and the replies that no other study uses",
		Args: takes(1, 1), ValidArgsFunction: a.completeStudy,
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "" {
				return fault.Input("name the study to delete")
			}
			return a.withEngine(cmd, func(ctx context.Context, e *engine.Engine) error {
				var loss string
				agreed := false
				err := e.Delete(ctx, args[0], func(replies int) bool {
					loss = fmt.Sprintf("the study %s and %s that no other study uses", plain.Line(args[0]), plain.Count(replies, "reply"))
					agreed = yes || confirm(ctx, cmd, "Delete "+loss+"?")
					return agreed
				})
				if err == nil && !agreed {
					return fault.Input("nothing was deleted: answer y, or give --yes")
				}
				if err == nil {
					say(cmd.OutOrStdout(), "Deleted %s.", loss)
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask first")
	return cmd
}

func confirm(ctx context.Context, cmd *cobra.Command, question string) bool {
	fmt.Fprint(cmd.ErrOrStderr(), question, " [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case word := <-answer:
		return word == "y" || word == "yes"
	case <-ctx.Done():
		return false
	}
}
