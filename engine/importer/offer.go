package importer

import (
	"fmt"
	"time"

	"github.com/troposcope/troposcope/engine/internal/model/local"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/study"
)

// fasterEmbedder offers the 8-bit embedder if the default one would take over a minute for an import's new texts.
// bytes is the length of all its texts.
func fasterEmbedder(imported *Imported, bytes int64) []string {
	// No processor takes a minute for less, and so small imports are spared the timing.
	const fewBytes = 100_000
	if imported.People || imported.Added == 0 || imported.Study.Embedder != study.DefaultEmbedder || bytes < fewBytes {
		return nil
	}
	newShare := float64(imported.Added) / float64(imported.Added+imported.Known)
	return offer(local.EmbeddingWaits(int64(newShare * float64(bytes))))
}

func offer(usual, quantized time.Duration) []string {
	if usual <= time.Minute || quantized >= usual {
		return nil
	}
	return []string{fmt.Sprintf("Embedding these texts takes about %s. With --embedder %s it takes about %s, for nearly the same vectors. "+
		"You may stop it and give the same command with that flag.", roughly(usual), study.Int8Embedder, roughly(quantized))}
}

func roughly(wait time.Duration) string {
	if wait < 2*time.Minute {
		return plain.Count(int(wait.Round(5*time.Second).Seconds()), "second")
	}
	return plain.Count(int(wait.Round(time.Minute).Minutes()), "minute")
}
