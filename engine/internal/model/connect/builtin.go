package connect

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/model/local"
	"github.com/troposcope/troposcope/engine/provider"
)

// Beside names a built-in model by its whole path if it is a folder within reach of dir, the study
// file's folder. Any other name is left as it is.
func Beside(dir, model string) string {
	name, ok := strings.CutPrefix(model, builtIn+":")
	folder := strings.TrimSuffix(name, local.Int8Suffix)
	if !ok || dir == "" || folder == "" || filepath.IsAbs(name) {
		return model
	}
	if _, err := os.Stat(filepath.Join(dir, folder, "config.json")); err != nil {
		return model
	}
	return builtIn + ":" + filepath.Join(dir, folder) + name[len(folder):]
}

func openBuiltIn(ctx context.Context, name string, role Role, download Download) (Pool, error) {
	progress := func(d local.Download) {
		if download != nil {
			download(d.File, d.Done, d.Total)
		}
	}
	if role == Vectors {
		embedder, err := local.OpenEmbedder(ctx, name, progress)
		if err != nil {
			return Pool{}, err
		}
		return Pool{Embedders: []provider.Embedder{embedder}, Concurrency: 1, close: embedder.Close}, nil
	}
	generator, err := local.OpenGenerator(ctx, name, progress)
	if err != nil {
		return Pool{}, err
	}
	return Pool{
		Generators:  []provider.Generator{generator},
		Concurrency: generator.Concurrency(),
		stride:      generator.Stride,
		close:       generator.Close,
	}, nil
}
