package sheet

import "github.com/troposcope/troposcope/engine/internal/prose"

// NeedLine is [Row.Need] for a cell that becomes one line of a prompt.
func (r *Row) NeedLine(field string) (string, error) {
	const longest = 10_000
	text, err := r.Need(field)
	if err != nil {
		return "", err
	}
	if len(text) > longest {
		return "", r.Errorf(field, "the text is longer than the limit of %d bytes", longest)
	}
	text = prose.OneLine(text)
	if text == "" {
		return "", r.Errorf(field, "the %s holds only control characters", field)
	}
	return text, nil
}
