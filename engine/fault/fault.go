// Package fault marks errors that the user can mend by changing what they gave us.
package fault

import (
	"errors"
	"fmt"
)

// ErrInput matches, through errors.Is, every error made by [Input].
var ErrInput = errors.New("bad input")

type inputError struct{ error }

func (e inputError) Is(target error) bool { return target == ErrInput }
func (e inputError) Unwrap() error        { return e.error }

// Input formats an error about bad input. Its message should name the cause and the place.
func Input(format string, args ...any) error {
	return inputError{fmt.Errorf(format, args...)}
}
