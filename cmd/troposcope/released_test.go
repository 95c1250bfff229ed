package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/troposcope/troposcope/engine/study"
)

const releases = "../../testdata/releases"

var keep = flag.String("keep", "", "write the list of names for the release of this `commit`")

// The released tables in testdata/stores hold the columns, and engine/example_test.go the Go names.
func TestEveryReleasedCommandFlagAndKeyIsStillThere(t *testing.T) {
	today := slices.Concat(commandNames((&app{}).rootCommand()), keyNames("", reflect.TypeFor[study.Study]()))
	if *keep != "" {
		if err := os.WriteFile(filepath.Join(releases, *keep+".txt"), []byte(strings.Join(today, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	lists, _ := filepath.Glob(releases + "/*.txt")
	if len(lists) == 0 {
		t.Fatal("no release is kept")
	}
	for _, path := range lists {
		list, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(list)) {
			if name := strings.TrimSpace(line); !slices.Contains(today, name) && !isListedBreak(t, name) {
				t.Errorf("%s promised %q", filepath.Base(path), name)
			}
		}
	}
}

// isListedBreak reports whether the changelog's breaks name a key or a flag in their first column.
func isListedBreak(t *testing.T, promised string) bool {
	page, err := manual.ReadFile("manual/changelog.md")
	if err != nil {
		t.Fatal(err)
	}
	name := strings.TrimPrefix(promised, "key ")
	if _, flag, isFlag := strings.Cut(promised, " --"); isFlag {
		name = "--" + strings.Fields(flag)[0]
	}
	breaks, _, _ := bytes.Cut(page, []byte("## Corrected"))
	return regexp.MustCompile(`(?m)^\|[^|]*` + regexp.QuoteMeta("`"+name+"`")).Match(breaks)
}

func commandNames(command *cobra.Command) []string {
	path := command.CommandPath()
	names := []string{path}
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		names = append(names, path+" --"+f.Name+" "+f.Value.Type())
		if f.Shorthand != "" {
			names = append(names, path+" -"+f.Shorthand+" is --"+f.Name)
		}
	})
	for _, child := range command.Commands() {
		names = append(names, commandNames(child)...)
	}
	return names
}

func keyNames(prefix string, of reflect.Type) (names []string) {
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, of.Kind()) {
		of = of.Elem()
	}
	if of.Kind() != reflect.Struct {
		return nil
	}
	for field := range of.Fields() {
		switch key, _, _ := strings.Cut(field.Tag.Get("toml"), ","); {
		case field.Anonymous:
			names = append(names, keyNames(prefix, field.Type)...)
		case key != "" && key != "-":
			names = append(names, "key "+prefix+key)
			names = append(names, keyNames(prefix+key+".", field.Type)...)
		}
	}
	return names
}
