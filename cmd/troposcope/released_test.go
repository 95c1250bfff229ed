package main

import (
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/study"
)

const releases = "../../testdata/releases"

var keep = flag.String("keep", "", "write the list of names for the release of this `commit`")

// Table columns are kept beside the stores, and the other Go names are checked by .ci/api.
func TestEveryReleasedCommandFlagAndKeyIsStillThere(t *testing.T) {
	today := slices.Concat(commandNames((&app{}).rootCommand()), keyNames("", reflect.TypeFor[study.Study]()),
		members[engine.Run](), members[engine.RunOptions](), members[engine.Progress](), members[engine.ModelProgress](), members[engine.Phase](),
		members[engine.Work](), members[engine.Download](), members[engine.ErrorCount](),
		members[engine.Estimate](), members[engine.ModelEstimate](), members[engine.PlannedPrompt]())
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
			if name := strings.TrimSpace(line); !slices.Contains(today, name) {
				t.Errorf("%s promised %q", filepath.Base(path), name)
			}
		}
	}
}

func commandNames(command *cobra.Command) []string {
	path := command.CommandPath()
	names := []string{path}
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if names = append(names, path+" --"+f.Name+" "+f.Value.Type()); f.Shorthand != "" {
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
			names = append(append(names, "key "+prefix+key), keyNames(prefix+key+".", field.Type)...)
		}
	}
	return names
}

// members lists the fields and methods of an alias in engine, into which apidiff cannot see.
func members[T any]() (names []string) {
	of, public := reflect.TypeFor[T](), strings.NewReplacer("run.Options", "engine.RunOptions", "run.", "engine.")
	for method := range reflect.PointerTo(of).Methods() {
		names = append(names, public.Replace(of.String()+"."+method.Name+" "+method.Type.String()))
	}
	if of.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(of) {
			if field.IsExported() {
				names = append(names, public.Replace(of.String()+"."+field.Name+" "+field.Type.String()))
			}
		}
	}
	return names
}
