package study

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/files/textfile"
)

const largestFile = 1 << 20

// Load reads a study file. A study with no name takes the file's.
func Load(path string) (*Study, error) {
	content, err := readFile(path)
	if err != nil {
		return nil, err
	}
	s, err := parse(forgive(content))
	if err != nil {
		return nil, fault.Input("%s%w", path, err)
	}
	if s.Dir, err = filepath.Abs(filepath.Dir(path)); err != nil {
		return nil, err
	}
	s.File = path
	if s.Name == "" {
		s.Name = strings.ReplaceAll(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "~", "-")
	}
	return s, nil
}

func readFile(path string) ([]byte, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Input("%s: no such study file; `troposcope init` writes one", path)
	}
	text, err := textfile.ReadText(path, largestFile)
	return []byte(text), err
}

// parse gives errors that go after the file's name, as in ":3: unknown key".
func parse(content []byte) (*Study, error) {
	var s Study
	if err := toml.NewDecoder(bytes.NewReader(content)).DisallowUnknownFields().Decode(&s); err != nil {
		return nil, explain(content, err)
	}
	// Zero means "the default" in a Study, so a written 0 or [] has to be caught here.
	var written struct {
		Samples, Shuffles, Limit              *int
		Models, Concepts, Cultures, Languages *[]string
	}
	if err := toml.Unmarshal(content, &written); err != nil {
		return nil, explain(content, err)
	}
	for i, value := range []*int{written.Samples, written.Shuffles, written.Limit} {
		if value != nil && *value == 0 {
			return nil, errors.New(": " + []string{"samples", "shuffles", "limit"}[i] + " is 0: give at least 1, or leave the key out")
		}
	}
	for i, list := range []*[]string{written.Models, written.Concepts, written.Cultures, written.Languages} {
		if list != nil && len(*list) == 0 {
			return nil, errors.New(": " + []string{"models", "concepts", "cultures", "languages"}[i] + " is empty: name at least one, or leave the key out")
		}
	}
	if reflect.ValueOf(s).IsZero() {
		return nil, errors.New(" sets no key: it may be empty or cut short")
	}
	return &s, nil
}

// TOML writes the study as a file that [Load] reads.
func (s *Study) TOML() ([]byte, error) { return toml.Marshal(s) }
