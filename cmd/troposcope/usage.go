package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/troposcope/troposcope/engine/fault"
)

// usageError rewords cobra's complaint about the command line as one line with a way forward.
func usageError(cmd *cobra.Command, err error) error {
	message := err.Error()
	if name, ok := strings.CutPrefix(message, "unknown flag: --"); ok {
		var flags []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { flags = append(flags, f.Name) })
		if near := fault.Nearest(name, flags); near != "" {
			return fault.Input("unknown flag --%s: did you mean --%s?", name, near)
		}
	}
	if strings.HasSuffix(message, "?") {
		return fault.Input("%w", err)
	}
	if before, _, ok := strings.Cut(message, ": strconv."); ok {
		message = before + ": it takes a number"
	}
	return fault.Input("%s; see `%s --help`", message, cmd.CommandPath())
}

func looksLikeStore(path string) bool { return strings.HasSuffix(path, ".db") }

// takes checks the number of arguments, with a message that shows the command's usage.
func takes(fewest, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
		switch {
		case len(args) < fewest:
			return fmt.Errorf("an argument is missing from `%s`", usage)
		case len(args) > most && looksLikeStore(args[most]):
			return fmt.Errorf("unexpected argument %q: did you mean --db %[1]s?", args[most])
		case len(args) > most:
			return fmt.Errorf("unexpected argument %q for `%s`", args[most], usage)
		}
		return nil
	}
}

// noCommand refuses an argument to a command that has subcommands, and suggests the nearest.
func noCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if looksLikeStore(args[0]) {
		return takes(0, 0)(cmd, args)
	}
	names := []string{"--version"}
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	if near := fault.Nearest(args[0], names); near != "" {
		return fmt.Errorf("unknown command %q: did you mean %q?", args[0], near)
	}
	return fmt.Errorf("unknown command %q", args[0])
}
