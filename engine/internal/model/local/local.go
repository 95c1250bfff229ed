// Package local runs small open models inside the process: a chat model and a sentence embedder.
// A model's name is OWNER/NAME on the Hugging Face hub, with an optional @REVISION, or a folder.
package local

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/model/local/hub"
	"github.com/troposcope/troposcope/engine/internal/model/local/safetensors"
	"github.com/troposcope/troposcope/engine/internal/model/local/tokenizer"
	"github.com/troposcope/troposcope/engine/provider"
)

// Download says how far the fetching of one of a model's files has come.
type Download = hub.Download

const (
	weightsFile = "model.safetensors"
	shardsFile  = "model.safetensors.index.json"
)

// Int8Suffix ends the name of a model that is to be run in 8 bits.
const Int8Suffix = ":int8"

// Check says what is wrong with the form of a model's name. It asks no server.
func Check(name string) error {
	_, err := find(name)
	if plain, _, cut := strings.Cut(name, ":"); err != nil && cut && Check(plain) == nil {
		return fault.Input("model %q: the only ending that a built-in model takes is %s", name, Int8Suffix)
	}
	return err
}

func find(name string) (*hub.Model, error) {
	return hub.Find(strings.TrimSuffix(name, Int8Suffix), nil)
}

// Cached reports whether a model's weights and tokenizer can be had without a download.
func Cached(name string) bool {
	model, err := find(name)
	if err != nil || !model.Has("config.json") || !model.Has("tokenizer.json") {
		return false
	}
	if model.Has(weightsFile) || !model.Has(shardsFile) {
		return model.Has(weightsFile)
	}
	shards, err := files{model}.shards(context.Background())
	return err == nil && !slices.ContainsFunc(shards, func(shard string) bool { return !model.Has(shard) })
}

// CacheDir is where downloaded models are kept.
func CacheDir() string { return hub.CacheDir() }

func errClosed() error {
	return &provider.Error{Remedy: provider.Misconfigured, Cause: "the built-in model was closed"}
}

func errBadSetting(cause error) error {
	return &provider.Error{Remedy: provider.Misconfigured, Cause: "bad setting", Detail: cause.Error()}
}

func errFailed(cause error) error {
	return &provider.Error{Remedy: provider.Misconfigured, Cause: "the built-in model failed", Detail: cause.Error()}
}

// files reads the parts of a model.
type files struct{ *hub.Model }

func (f files) read(ctx context.Context, file string) ([]byte, error) {
	path, err := f.File(ctx, file)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	return bytes.TrimPrefix(data, []byte("\ufeff")), err
}

func (f files) readJSON(ctx context.Context, file string, into any) error {
	data, err := f.read(ctx, file)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fault.Input("model %s: %s: %w", f.Name, file, err)
	}
	return nil
}

// optional forgives the lack of a file. One that could not be fetched is not forgiven, as it might change replies.
func optional(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// cannotRun refuses a model that is sound, but not of a kind that is built in.
func (f files) cannotRun(why error) error {
	return fault.Input("cannot run %s: %w; serve it with Ollama and name it as ollama:NAME", f.Name, why)
}

// damaged blames the model's files, unless the loading was interrupted.
func (f files) damaged(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.Input("model %s: %w", f.Name, err)
}

func (f files) tokenizer(ctx context.Context) (*tokenizer.Tokenizer, error) {
	data, err := f.read(ctx, "tokenizer.json")
	if err != nil {
		return nil, err
	}
	t, err := tokenizer.Parse(data)
	if err != nil {
		return nil, f.cannotRun(err)
	}
	return t, nil
}

func (f files) shards(ctx context.Context) ([]string, error) {
	var index struct {
		Files map[string]string `json:"weight_map"`
	}
	err := f.readJSON(ctx, shardsFile, &index)
	return slices.Compact(slices.Sorted(maps.Values(index.Files))), err
}

func (f files) weightFiles(ctx context.Context) ([]string, error) {
	if !f.Has(shardsFile) {
		if _, err := f.File(ctx, weightsFile); !errors.Is(err, fs.ErrNotExist) {
			return []string{weightsFile}, err
		}
	}
	shards, err := f.shards(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, f.cannotRun(errors.New("it has no safetensors weights"))
	}
	return shards, err
}

func (f files) version(ctx context.Context) (string, error) {
	weights, err := f.weightFiles(ctx)
	if err != nil {
		return "", err
	}
	return f.Version(weights)
}

func (f files) weights(ctx context.Context) (*safetensors.Set, error) {
	paths, err := f.weightFiles(ctx)
	if err != nil {
		return nil, err
	}
	for i, file := range paths {
		if paths[i], err = f.File(ctx, file); err != nil {
			return nil, err
		}
	}
	tensors, err := safetensors.Open(paths...)
	if err != nil {
		return nil, f.damaged(ctx, err)
	}
	return tensors, nil
}
