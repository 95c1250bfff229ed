package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/studies"
)

func describeUnheld(ctx context.Context, catalog *studies.Catalog) (string, error) {
	total, byModel := 0, map[string]int{}
	err := catalog.EachUnheld(ctx, func(one *studies.UnheldReply) error {
		total++
		byModel[one.Model]++
		return nil
	})
	if err != nil || total == 0 {
		return "", err
	}
	var counts []string
	for _, model := range slices.Sorted(maps.Keys(byModel)) {
		counts = append(counts, fmt.Sprintf("%d from %s", byModel[model], model))
	}
	const mostNamed = 5
	return fmt.Sprintf("has %s that no study holds: %s", plain.Count(total, "reply"), prose.First(mostNamed, ", ", counts)), nil
}
