package themes

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileSize = 64 << 10

// Load returns the built-in theme of that name, or else reads a TOML file. The file's `base` names
// the built-in theme that fills the roles it leaves out, which is dark unless it says otherwise.
func Load(nameOrPath string) (Theme, error) {
	if theme, ok := named(nameOrPath); ok {
		return theme, nil
	}
	file, err := os.Open(nameOrPath)
	if errors.Is(err, os.ErrNotExist) {
		return Theme{}, fmt.Errorf("no theme %q: choose %s, or a TOML file", nameOrPath, names())
	}
	if err != nil {
		return Theme{}, err
	}
	defer file.Close()
	theme, err := read(file)
	if err != nil {
		return Theme{}, fmt.Errorf("%s: %w", nameOrPath, err)
	}
	theme.Name = strings.TrimSuffix(filepath.Base(nameOrPath), filepath.Ext(nameOrPath))
	return theme, nil
}

func named(name string) (Theme, bool) {
	name = strings.NewReplacer("color", "colour", "_", "-", " ", "-").Replace(strings.ToLower(strings.TrimSpace(name)))
	for _, theme := range BuiltIn() {
		if theme.Name == name {
			return theme, true
		}
	}
	return Theme{}, false
}

func names() string {
	var all []string
	for _, theme := range BuiltIn() {
		all = append(all, theme.Name)
	}
	return strings.Join(all, ", ")
}

func read(r io.Reader) (Theme, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, maxFileSize+1))
	if err != nil {
		return Theme{}, err
	}
	if len(text) > maxFileSize {
		return Theme{}, errors.New("a theme file is at most 64 KB")
	}
	file := struct {
		Base string `toml:"base"`
		Theme
	}{Base: "dark"}
	decode := func() error {
		return explain(toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file))
	}
	// The first pass finds the base, and the second lays the file's colours over it.
	if err := decode(); err != nil {
		return Theme{}, err
	}
	var ok bool
	if file.Theme, ok = named(file.Base); !ok {
		return Theme{}, fmt.Errorf("base %q is not one of %s", file.Base, names())
	}
	if err := decode(); err != nil {
		return Theme{}, err
	}
	return file.Theme, refuseNumbers(&file.Theme)
}

// refuseNumbers catches a bare number, which TOML stores in a Color without asking it.
func refuseNumbers(t *Theme) error {
	roles := []Color{t.Background, t.Text, t.Muted, t.Border, t.Accent, t.Selection, t.Highlight, t.Good, t.Warning, t.Bad}
	for _, c := range slices.Concat(roles, t.Series, t.Concepts, t.Sequential, t.Diverging) {
		if c != 0 && c>>24 != 1 {
			return fmt.Errorf(`%d is not a colour: write "#rrggbb" or "terminal"`, c)
		}
	}
	return nil
}

func explain(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: %q is not a role; `troposcope help themes` lists them", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("line %d: %s", line, strings.TrimPrefix(bad.Error(), "toml: "))
	}
	return err
}
