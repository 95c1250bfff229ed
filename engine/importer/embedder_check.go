package importer

import (
	"context"
	"maps"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

const (
	// mostIndexedTexts bounds the memory of the check, and mostComparedTexts its reading, for each embedder.
	mostIndexedTexts  = 200_000
	mostComparedTexts = 50
)

// vectorSpace is the vectors that may be compared with each other. An import's own vectors have no
// embedder to name, so each of its series is taken for a space.
type vectorSpace struct {
	embedder string
	series   store.Key
}

func spaceOf(block store.Block) vectorSpace {
	if block.Embedder == study.GivenVectors {
		return vectorSpace{block.Embedder, block.Series}
	}
	return vectorSpace{embedder: block.Embedder}
}

// knownSpace is what the store has in a space: the lengths, and a series for each text. The
// sentinel's series sorts first, so it is always among them.
type knownSpace struct {
	widths   map[int]bool
	texts    map[store.ID]store.Key
	compared int
}

func knownSpaces(ctx context.Context, catalog *studies.Catalog) (map[vectorSpace]*knownSpace, error) {
	spaces := map[vectorSpace]*knownSpace{}
	return spaces, catalog.Store.EachBlock(ctx, func(batch *store.Batch) error {
		for _, block := range batch.Blocks {
			known := spaces[spaceOf(block)]
			if known == nil {
				known = &knownSpace{widths: map[int]bool{}, texts: map[store.ID]store.Key{}}
				spaces[spaceOf(block)] = known
			}
			for _, v := range block.Vectors {
				if known.widths[len(v.Values)] = true; len(known.texts) < mostIndexedTexts {
					known.texts[v.ID] = block.Series
				}
			}
		}
		return nil
	})
}

// DifferingEmbedders lists the embedders whose incoming vectors are not of the model that made the
// store's: they have another length, or differ for the sentinel or another text that both have.
func DifferingEmbedders(
	ctx context.Context, catalog *studies.Catalog, incoming func(context.Context, func(*store.Batch) error) error,
) ([]string, error) {
	spaces, err := knownSpaces(ctx, catalog)
	if err != nil {
		return nil, err
	}
	differing := map[string]bool{}
	err = incoming(ctx, func(batch *store.Batch) error {
		for _, block := range batch.Blocks {
			if known := spaces[spaceOf(block)]; known != nil && !differing[block.Embedder] {
				if same, err := known.agrees(catalog.Store, block); err != nil {
					return err
				} else if !same {
					differing[block.Embedder] = true
				}
			}
		}
		return nil
	})
	return slices.Sorted(maps.Keys(differing)), err
}

func (k *knownSpace) agrees(s *store.Store, block store.Block) (bool, error) {
	for _, theirs := range block.Vectors {
		if !k.widths[len(theirs.Values)] {
			return false, nil
		}
		series, shared := k.texts[theirs.ID]
		if !shared || k.compared == mostComparedTexts {
			continue
		}
		k.compared++
		ours, err := s.Vectors(series, block.Embedder)
		// Servers with different windows cut a long text differently.
		if v := ours[theirs.ID]; err != nil || v.Chunks == theirs.Chunks && !store.SameEmbedder(v.Values, theirs.Values) {
			return false, err
		}
	}
	return true, nil
}

// OtherEmbedder is the error for a source whose vectors are another model's under the same name.
func OtherEmbedder(catalog *studies.Catalog, source, embedder, wayOut string) error {
	return fault.Input("%s and %s have vectors from two different models under the name %s, "+
		"so nothing was added: %s, and run the study to embed its texts again",
		source, catalog.Path(), embedder, wayOut)
}
