// Package hub finds a model's files: in a folder, in the Hugging Face cache, or on the hub.
// It shares the cache and its environment variables with Hugging Face's own clients.
package hub

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
)

// Download says how far the fetching of one file has come, in bytes.
type Download struct {
	Model, File string
	Done, Total int64
}

// ErrOffline matches the error for a file that is not cached when the hub cannot be asked.
var ErrOffline = errors.New("the hub is out of reach")

// Model is one version of a model's files. It is not safe for concurrent use.
type Model struct {
	// Name is the repository, or the folder as it was given.
	Name string

	folder           string
	revision, commit string
	progress         func(Download)
	unreachable      error
}

// Find checks a name, which is OWNER/NAME, OWNER/NAME@REVISION or a folder. It asks no server.
// A revision that is in the cache stays at the cached commit, so that a study's model does not move.
func Find(name string, progress func(Download)) (*Model, error) {
	if folder, ok := asFolder(name); ok {
		switch info, err := os.Stat(folder); {
		case err != nil:
			return nil, fault.Input("model %q: there is no such folder", name)
		case !info.IsDir():
			return nil, fault.Input("model %q is a file: name the folder that holds config.json, "+
				"or serve a GGUF file with Ollama or llama.cpp", name)
		}
		return &Model{Name: name, folder: folder}, nil
	}
	parts := regexp.MustCompile(`^(\w[\w.-]{0,95}/\w[\w.-]{0,95})(?:@(\w[\w.-]{0,95}))?$`).FindStringSubmatch(name)
	if parts == nil || strings.Contains(name, "..") || strings.Contains(name, "--") {
		return nil, fault.Input("model %q is neither OWNER/NAME on the Hugging Face hub nor a folder: "+
			"write it as in local:HuggingFaceTB/SmolLM2-360M-Instruct", name)
	}
	m := &Model{Name: parts[1], revision: parts[2], progress: progress}
	if m.revision == "" {
		m.revision = "main"
	}
	if isHex(m.revision, 40) {
		m.commit = m.revision
	} else if ref, err := os.ReadFile(m.cached("refs", m.revision)); err == nil && isHex(strings.TrimSpace(string(ref)), 40) {
		m.commit = strings.TrimSpace(string(ref))
	}
	if isTrue(os.Getenv("HF_HUB_OFFLINE")) {
		m.unreachable = errors.New("HF_HUB_OFFLINE is set")
	}
	return m, nil
}

func asFolder(name string) (string, bool) {
	if filepath.IsAbs(name) || strings.IndexAny(name, "./~") == 0 {
		return expandHome(name), true
	}
	return name, name != "" && exists(filepath.Join(name, "config.json"))
}

// Version is NAME@COMMIT once a file has been found. A folder has no commit, and training may write
// over it, so a checksum of the given files stands in.
func (m *Model) Version(files []string) (string, error) {
	if m.folder == "" {
		return m.Name + "@" + m.commit, nil
	}
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	for _, name := range files {
		file, err := os.Open(m.path(name))
		if err != nil {
			return "", err
		}
		_, err = io.Copy(sum, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return "", err
		}
	}
	absolute, err := filepath.Abs(m.folder)
	return fmt.Sprintf("%s@%08x", filepath.Base(absolute), sum.Sum32()), err
}

// Derived is the stem for the names of files that are made from this [Model.Version], or "" if there
// is no place for them. They go when the cached model does. A folder is the user's own, so what is made
// from it is kept apart, and there a new version has the same parent as the last.
func (m *Model) Derived(version string) string {
	if m.folder == "" {
		return m.cached("troposcope", m.commit, "model")
	}
	caches, err := os.UserCacheDir()
	absolute, absErr := filepath.Abs(m.folder)
	if err != nil || absErr != nil {
		return ""
	}
	return filepath.Join(caches, "troposcope", "models", fmt.Sprintf("%.8x", sha256.Sum256([]byte(absolute))), version)
}

// Has reports whether a file can be had without the network.
func (m *Model) Has(file string) bool {
	return (m.folder != "" || m.commit != "") && exists(m.path(file))
}

// File returns the path of one of the model's files, and downloads it first if need be.
// If the model has no such file, the error matches [fs.ErrNotExist].
func (m *Model) File(ctx context.Context, file string) (string, error) {
	switch {
	case !filepath.IsLocal(file):
		return "", fault.Input("model %s names the file %q, which is outside it", m.Name, file)
	case m.Has(file):
		return m.path(file), nil
	case m.folder != "" || m.commit != "" && exists(m.cached(".no_exist", m.commit, file)):
		return "", m.lacks(file)
	case m.unreachable != nil:
		return "", m.offline(file)
	}
	if err := m.fetch(ctx, file); err != nil {
		return "", err
	}
	return m.path(file), nil
}

func (m *Model) path(file string) string {
	if m.folder != "" {
		return filepath.Join(m.folder, file)
	}
	return m.cached("snapshots", m.commit, file)
}

func (m *Model) cacheName() string { return "models--" + strings.ReplaceAll(m.Name, "/", "--") }

func (m *Model) cached(parts ...string) string {
	return filepath.Join(CacheDir(), m.cacheName(), filepath.Join(parts...))
}

// kindError gives an error a kind for errors.Is without changing its words.
type kindError struct {
	error
	kind error
}

func (e kindError) Unwrap() []error { return []error{e.error, e.kind} }

func (m *Model) lacks(file string) error {
	return kindError{fault.Input("model %s has no %s", m.Name, file), fs.ErrNotExist}
}

func (m *Model) offline(file string) error {
	return kindError{fmt.Errorf("%s of %s is not in %s and cannot be downloaded (%w): "+
		"go online and run again, set HF_ENDPOINT to a mirror, or name a folder that holds the model, as in local:./folder",
		file, m.Name, CacheDir(), m.unreachable), ErrOffline}
}

// CacheDir is where downloaded models are kept.
func CacheDir() string {
	for _, name := range []string{"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"} {
		if dir := os.Getenv(name); dir != "" {
			return expandHome(dir)
		}
	}
	return filepath.Join(homeDir(), "hub")
}

func homeDir() string {
	if dir := os.Getenv("HF_HOME"); dir != "" {
		return expandHome(dir)
	}
	if dir := os.Getenv("XDG_CACHE_HOME"); dir != "" {
		return filepath.Join(dir, "huggingface")
	}
	return expandHome("~/.cache/huggingface")
}

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isHex(s string, digits int) bool {
	return len(s) == digits && strings.Trim(s, "0123456789abcdef") == ""
}

func isTrue(s string) bool {
	switch strings.ToLower(s) {
	case "1", "true", "yes", "on":
		return true
	}
	return false
}
