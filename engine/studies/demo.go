package studies

import (
	"errors"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/demo"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// OpenDemo opens real studies that were recorded from the built-in models. It needs no network,
// and whatever is added to it ends with [Catalog.Close].
func OpenDemo() (*Catalog, error) {
	records, err := demo.Records()
	if err != nil {
		return nil, err
	}
	s, err := store.OpenTemporary("the demo")
	if err != nil {
		return nil, err
	}
	if err := s.Commit(records); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return &Catalog{Store: s, recorded: true}, nil
}

// Recorded reports whether this is the demo.
func (c *Catalog) Recorded() bool { return c.recorded }

// CheckKept refuses to pay for replies or vectors that the demo would throw away.
func (c *Catalog) CheckKept(s *study.Study) error {
	isPaid := func(model string) bool { return model != "" && !study.BuiltIn(model) }
	if c.recorded && slices.ContainsFunc(slices.Concat(s.Models, s.AllEmbedders(), []string{s.Judge, s.Translator}), isPaid) {
		return fault.Input("the demo keeps nothing, so it asks only the built-in models: use `troposcope run` for others")
	}
	return nil
}
