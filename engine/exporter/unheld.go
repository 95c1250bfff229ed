package exporter

import (
	"context"
	"encoding/json"
	"io"

	"github.com/troposcope/troposcope/engine/studies"
)

// Unheld writes the replies that no study holds as JSON Lines, each with its model and prompt.
func Unheld(ctx context.Context, catalog *studies.Catalog, w io.Writer) error {
	if err := catalog.MustExist(); err != nil {
		return err
	}
	out := json.NewEncoder(w)
	return catalog.EachUnheld(ctx, func(one *studies.UnheldReply) error { return out.Encode(one) })
}
