package study

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/troposcope/troposcope/engine/fault"
)

// explain words a TOML error for the person who typed the file.
func explain(content []byte, err error) error {
	var unknown *toml.StrictMissingError
	if errors.As(err, &unknown) {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf(":%d: %w", line, unknownKey(first.Key()))
	}
	var malformed *toml.DecodeError
	if !errors.As(err, &malformed) {
		return fmt.Errorf(": %w", err)
	}
	line, column := malformed.Position()
	message := strings.TrimPrefix(malformed.Error(), "toml: ")
	var text string
	if lines := strings.Split(string(content), "\n"); line >= 1 && line <= len(lines) {
		text = lines[line-1]
	}
	if field := typeAt(malformed.Key()); field != nil && strings.HasPrefix(message, "cannot decode") {
		message = fmt.Sprintf("%s must be %s", strings.Join(malformed.Key(), "."), describe(field))
	} else if hint := hintFor(text, message); hint != "" {
		message = characterCode.ReplaceAllString(message, "character")
		message += "; " + hint
	}
	return fmt.Errorf(":%d:%d: %s", line, column, message)
}

// characterCode is how the parser names a character. It goes by the first byte, so “ comes out as â.
var characterCode = regexp.MustCompile(`character U\+00[89A-F][0-9A-F]( '.')?`)

func hintFor(line, message string) string {
	matches := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(line) }
	switch {
	case strings.Contains(message, "escape"):
		return `write a path with / or in single quotes, as in 'C:\data\items.csv'`
	case matches(`[=\[,]\s*[“”‘’„]`):
		return `use straight quotes (") in place of curly ones`
	case matches(`=\s*\d+,\d+`):
		return "write a number with a decimal point and no separators"
	case matches(`^\s*\w+\s*:`):
		return "write key = value"
	case matches(`=\s*\[?\s*\pL`):
		return `text goes in quotes, as in name = "paper"`
	}
	return ""
}

func unknownKey(path []string) error {
	for depth, key := range path {
		if typeAt(path[:depth+1]) != nil {
			continue
		}
		if depth > 0 && typeAt([]string{key}) != nil {
			return fault.Input("%s belongs above the first [section], not in [%s]", key, strings.Join(path[:depth], "."))
		}
		return fault.Unknown("key", key, keysOf(typeAt(path[:depth])))
	}
	return fault.Input("unknown key %q", strings.Join(path, "."))
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
	return strings.TrimPrefix(key, "-")
}

func keysOf(t reflect.Type) (keys []string) {
	t = elementOf(t)
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(t) {
		if key := keyOf(field); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func elementOf(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t
}

// typeAt is the type of the key at a dotted path, or nil if there is no such key.
func typeAt(path []string) reflect.Type {
	t := reflect.TypeFor[Study]()
	for _, key := range path {
		switch parent := elementOf(t); parent.Kind() {
		case reflect.Map:
			t = parent.Elem()
		case reflect.Struct:
			t = nil
			for _, field := range reflect.VisibleFields(parent) {
				if key != "" && strings.EqualFold(keyOf(field), key) {
					t = field.Type
				}
			}
			if t == nil {
				return nil
			}
		default:
			return nil
		}
	}
	return t
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem())
	case reflect.String:
		return "text in quotes"
	case reflect.Int, reflect.Uint64:
		return "a whole number, without quotes"
	case reflect.Float64:
		return "a number, without quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		if t.Elem().Kind() == reflect.String {
			return `a list of texts, as in ["a", "b"]`
		}
		return "a list of sections"
	default:
		return "a section"
	}
}
