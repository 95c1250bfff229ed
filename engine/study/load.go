package study

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/files/textfile"
)

const largestFile = 1 << 20

// Load reads a study file. A study with no name takes the file's.
func Load(path string) (*Study, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Input("%s: no such study file; `troposcope init` writes one", path)
	}
	text, guess, err := textfile.ReadText(path, largestFile)
	if err != nil {
		return nil, err
	}
	s, err := parse(forgive([]byte(text)))
	if err != nil {
		return nil, fault.Input("%s%w", path, err)
	}
	if s.Dir, err = filepath.Abs(filepath.Dir(path)); err != nil {
		return nil, err
	}
	s.File, s.EncodingGuess = path, guess
	if s.Name == "" {
		s.Name = strings.ReplaceAll(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "~", "-")
	}
	return s, nil
}

// parse gives errors that go after the file's name, as in ":3: unknown key".
func parse(content []byte) (*Study, error) {
	var s Study
	if err := toml.NewDecoder(bytes.NewReader(content)).DisallowUnknownFields().Decode(&s); err != nil {
		return nil, explain(content, err)
	}
	if err := checkZeros(content); err != nil {
		return nil, err
	}
	if reflect.ValueOf(s).IsZero() {
		return nil, errors.New(" sets no key: it may be empty or cut short")
	}
	return &s, nil
}

// checkZeros refuses a 0 or [] in the file, which a Study would take to mean the default.
func checkZeros(content []byte) error {
	var written map[string]any
	if err := toml.Unmarshal(content, &written); err != nil {
		return explain(content, err)
	}
	for _, key := range slices.Sorted(maps.Keys(written)) {
		name := strings.ToLower(key)
		switch value := written[key].(type) {
		case int64:
			if value == 0 && slices.Contains([]string{"samples", "shuffles", "limit"}, name) {
				return errors.New(": " + name + " is 0: give at least 1, or leave the key out")
			}
		case []any:
			if len(value) == 0 && slices.Contains([]string{"models", "concepts", "cultures", "languages"}, name) {
				return errors.New(": " + name + " is empty: name at least one, or leave the key out")
			}
		}
	}
	return nil
}

// TOML writes the study as a file that [Load] reads.
func (s *Study) TOML() ([]byte, error) { return toml.Marshal(s) }
