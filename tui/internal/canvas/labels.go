package canvas

import "slices"

// Label colours a grid's labels by what they mean, and any others by their order.
func (c *Canvas) Label(labels []string, label string) Style {
	switch label {
	case "grounded":
		return c.Good()
	case "stereotype":
		return c.Warning()
	case "generic":
		return c.Accent()
	case "wrong":
		return c.Bad()
	}
	return c.Category(slices.Index(labels, label))
}
