package archive

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/files/textfile"
	"github.com/troposcope/troposcope/store"
)

const (
	batchBytes      = 16 << 20
	longestLine     = 64 << 20
	largestManifest = 1 << 30
)

// Folder is an exported study.
type Folder struct {
	dir      string
	manifest manifest
}

// Open reads a folder's manifest.
func Open(dir string) (*Folder, error) {
	f := &Folder{dir: dir}
	path := f.path(manifestFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Input("%s is a folder, but not one that `troposcope export` wrote: name the files in it", dir)
	}
	text, _, err := textfile.ReadText(path, largestManifest)
	if err != nil {
		return nil, err
	}
	var settings bytes.Buffer
	if err := json.Unmarshal([]byte(text), &f.manifest); err != nil {
		return nil, fault.Input("%s: %w", path, err)
	}
	if f.manifest.Format > format {
		return nil, fault.Input("%s was exported by a newer Troposcope: upgrade to import it", dir)
	}
	if f.manifest.Name == "" || json.Compact(&settings, f.manifest.Settings) != nil {
		return nil, fault.Input("%s lacks the study's name or settings", path)
	}
	f.manifest.Settings = settings.Bytes()
	return f, nil
}

func (f *Folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// Study is the study's own record.
func (f *Folder) Study() store.Study {
	m := f.manifest
	return store.Study{Name: m.Name, Handle: m.Name, Spec: m.Settings, Inputs: m.Inputs, Notes: m.Notes}
}

// Replies counts the replies in the folder.
func (f *Folder) Replies() int { return f.manifest.Rows[repliesFile] }

// HasPlan is false for a folder that the first release wrote.
func (f *Folder) HasPlan() bool { return f.manifest.Format > 1 }

// Each hands every other record to visit, in batches.
func (f *Folder) Each(ctx context.Context, visit func(*store.Batch) error) error {
	r := &reader{Folder: f, visit: func(batch *store.Batch) error { return errors.Join(ctx.Err(), visit(batch)) }}
	for _, name := range slices.Sorted(maps.Keys(f.manifest.Rows)) {
		rows, err := r.file(name)
		if err != nil {
			return err
		}
		if want := f.manifest.Rows[name]; rows != want {
			return fault.Input("%s has %d records, and was exported with %d: it has been cut or changed", f.path(name), rows, want)
		}
	}
	return r.visit(&r.batch)
}

type reader struct {
	*Folder
	visit func(*store.Batch) error
	batch store.Batch
	size  int
	err   error
}

// grow hands the batch over once it is large.
func (r *reader) grow(size int) error {
	if r.size += size; r.size >= batchBytes {
		r.err = r.visit(&r.batch)
		r.batch, r.size = store.Batch{}, 0
	}
	return r.err
}

func (r *reader) file(name string) (rows int, _ error) {
	b := &r.batch
	switch name {
	case planFile:
		study := r.Study()
		version := study.Version()
		return eachLine(r, name, func(p store.Plan) bool {
			p.Study = version
			b.Plans = append(b.Plans, p)
			return !slices.ContainsFunc(p.Groups, func(g store.Group) bool { return !counts(g.Count) || len(g.Facets)%2 == 1 })
		})
	case sentinelsFile:
		return eachLine(r, name, func(x sentinel) bool {
			b.Blocks = append(b.Blocks, store.SentinelBlock(x.Embedder, x.Vector))
			return len(x.Vector) > 0
		})
	case promptsFile:
		return eachLine(r, name, func(p prompt) bool {
			if len(p.Request) > len("null") {
				b.Descriptions = append(b.Descriptions, store.Description{Series: p.Series, JSON: p.Request})
			}
			return true
		})
	case repliesFile:
		return eachLine(r, name, func(x store.Reply) bool {
			b.Replies = append(b.Replies, x)
			return counts(x.Index, x.Finish, x.InputTokens, x.OutputTokens)
		})
	case failuresFile:
		return eachLine(r, name, func(x store.Failure) bool {
			b.Failures = append(b.Failures, x)
			return counts(x.Index)
		})
	case marksFile:
		return eachLine(r, name, func(x store.Mark) bool {
			b.Marks = append(b.Marks, x)
			return true
		})
	}
	if r.manifest.Vectors[name] == "" || !filepath.IsLocal(name) {
		return 0, fault.Input("%s lists %q, which is no file of an export", r.path(manifestFile), name)
	}
	return r.vectors(name)
}

func counts(numbers ...int) bool {
	return slices.Min(numbers) >= 0 && slices.Max(numbers) <= math.MaxInt32
}

// eachLine does not use package sheet, which trims and composes text: a reply comes back to the byte.
func eachLine[T line](r *reader, name string, add func(T) (sound bool)) (rows int, _ error) {
	path := r.path(name)
	file, err := os.Open(path)
	if err != nil {
		return 0, fault.Input("%w", err)
	}
	defer file.Close()
	lines := bufio.NewScanner(textfile.Decode(path, file))
	lines.Buffer(nil, longestLine)
	for n := 1; r.err == nil && lines.Scan(); n++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var record T
		if err := json.Unmarshal(lines.Bytes(), &record); err != nil {
			return rows, fault.Input("%s, line %d: %w", path, n, err)
		}
		if !add(record) {
			return rows, fault.Input("%s, line %d: a number or a list is out of range", path, n)
		}
		rows++
		_ = r.grow(len(lines.Bytes())) // the loop's condition reads the error
	}
	if err := lines.Err(); err != nil {
		return rows, fault.Input("%s: %w", path, err)
	}
	return rows, r.err
}
