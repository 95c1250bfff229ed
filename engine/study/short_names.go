package study

import (
	"cmp"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
)

// ShortName is a model's name without its provider and publisher, for where room is short.
func ShortName(model string) string {
	name := model
	if _, rest, ok := strings.Cut(model, ":"); ok {
		name = rest
	}
	return cmp.Or(name[strings.LastIndexByte(name, '/')+1:], model)
}

// familyAndSize also leaves out what nearly every model's name has, and how a built-in one is rounded.
func familyAndSize(model string) string {
	name := strings.TrimSuffix(ShortName(model), ":int8")
	return cmp.Or(strings.TrimSuffix(name, "-Instruct"), model)
}

// ShortestName is the shortest name for a model that tells it from some others.
func ShortestName(model string, among []string) string {
	for _, shorten := range []func(string) string{familyAndSize, ShortName} {
		short := shorten(model)
		if !slices.ContainsFunc(among, func(other string) bool { return other != model && shorten(other) == short }) {
			return short
		}
	}
	return model
}

// IsCalled reports whether a typed name is one of a model's short ones, in any case.
func IsCalled(model, typed string) bool {
	return strings.EqualFold(ShortName(model), typed) || strings.EqualFold(familyAndSize(model), typed)
}

// FindModel returns the one model that a typed name, short or in full, stands for. "" stands for the only one.
func FindModel(typed string, models []string) (string, error) {
	if slices.Contains(models, typed) {
		return typed, nil
	}
	matching := slices.DeleteFunc(slices.Clone(models), func(model string) bool { return typed != "" && !IsCalled(model, typed) })
	switch len(matching) {
	case 0:
		return "", fault.Unknown("model", typed, models)
	case 1:
		return matching[0], nil
	}
	return "", fault.Input("name one model in full: %s", strings.Join(matching, ", "))
}
