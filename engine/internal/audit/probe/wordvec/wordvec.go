// Package wordvec picks words' vectors out of a GloVe, word2vec or fastText text file of any size.
package wordvec

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/provider"
)

// File is a file of word vectors. As an embedder it adds one last dimension to the file's own: 0
// for the words that it has, and the only one set for those that it lacks. See [Known].
type File struct {
	Path string `json:"path"`
	// Name holds a fingerprint, so that two files' vectors are never mixed.
	Name       string `json:"name"`
	Dimensions int    `json:"dimensions"`
}

// Known reports whether a vector from a [File] is that of a word in it.
func Known(vector []float32) bool { return len(vector) > 0 && vector[len(vector)-1] == 0 }

// Inspect checks the first lines of a file, so that a wrong one is refused before any reply is paid for.
func Inspect(path string) (File, error) {
	const linesChecked = 100
	file := File{Path: path}
	lines := 0
	err := scanFile(path, func(l *line) (bool, error) {
		lines++
		file.Dimensions = l.dimensions
		_, _, err := l.parse()
		return lines < linesChecked, err
	})
	if err != nil {
		return File{}, err
	}
	file.Name, err = fingerprint(path)
	return file, err
}

func fingerprint(path string) (string, error) {
	const bytesHashed = 1 << 20
	f, err := os.Open(path)
	if err != nil {
		return "", fault.Input("word_vectors: %w", err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	fmt.Fprintln(sum, info.Size())
	if _, err := io.Copy(sum, io.LimitReader(f, bytesHashed)); err != nil {
		return "", err
	}
	return fmt.Sprintf("words:%s@%x", filepath.Base(path), sum.Sum(nil)[:4]), nil
}

// Embed reads the file once and keeps only these words' vectors. A word spelled just as asked
// is preferred to one in another case or with joiners for its spaces.
func (f File) Embed(ctx context.Context, words []string) ([]provider.Embedding, error) {
	if name, err := fingerprint(f.Path); err != nil {
		return nil, err
	} else if name != f.Name {
		return nil, fault.Input("word_vectors: %s has changed since the study was read: run the study's file again", f.Path)
	}
	wanted := map[string][]int{}
	for i, word := range words {
		wanted[loose(word)] = append(wanted[loose(word)], i)
	}
	embeddings := make([]provider.Embedding, len(words))
	exact := make([]bool, len(words))
	err := scanFile(f.Path, func(l *line) (bool, error) {
		if wanted[loose(string(l.opening()))] == nil {
			return true, ctx.Err()
		}
		word, values, err := l.parse()
		if err != nil {
			return false, err
		}
		vector := stats.Unit(append(values, 0)) // nil for a vector of length 0
		for _, i := range wanted[loose(word)] {
			if vector != nil && (embeddings[i].Vector == nil || word == words[i] && !exact[i]) {
				embeddings[i].Vector, exact[i] = vector, word == words[i]
			}
		}
		return true, nil
	})
	if err != nil {
		return nil, err
	}
	unknown := append(make([]float32, f.Dimensions), 1)
	for i := range embeddings {
		embeddings[i].Chunks = 1
		if embeddings[i].Vector == nil {
			embeddings[i].Vector = unknown
		}
	}
	return embeddings, nil
}

var joiners = strings.NewReplacer(" ", "_", "-", "_")

func loose(word string) string { return joiners.Replace(norm.NFC.String(strings.ToLower(word))) }
