package studies

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// Prepared is a complete study, bound to the store.
type Prepared struct {
	Catalog *Catalog
	Study   *study.Study
	Record  store.Study
	Version store.ID
	Audit   *audit.Audit
	Corpus  *corpus.Corpus
}

// Prepare checks a copy of the study and reads the files that it names. It writes nothing.
func (c *Catalog) Prepare(given *study.Study) (*Prepared, error) {
	p, err := c.prepareCopy(given)
	if errors.Is(err, fault.ErrInput) && given.File != "" {
		err = fault.Input("%s: %w", given.File, err)
	}
	return p, err
}

func (c *Catalog) prepareCopy(given *study.Study) (*Prepared, error) {
	s, err := given.Clone()
	if err != nil {
		return nil, err
	}
	stored, err := c.Records()
	if err != nil {
		return nil, err
	}
	adoptImport(s, stored)
	if err := s.Complete(); err != nil {
		return nil, err
	}
	kind, err := KindNamed(s.Kind)
	if err != nil {
		return nil, err
	}
	var earlier store.Study
	if i := indexOfHandle(stored, s.Stored); i >= 0 {
		earlier = stored[i]
	}
	inputs, notes, err := kind.Prepare(s, earlier.Inputs)
	if err != nil {
		return nil, err
	}
	if len(notes) == 0 {
		notes = earlier.Notes
	}
	if s.EncodingGuess != "" {
		notes = append(notes, filepath.Base(s.File)+": "+s.EncodingGuess)
	}
	if s.Name == "" {
		s.Name = s.Kind
	}
	if err := keepImports(s, stored); err != nil {
		return nil, err
	}
	spec, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	p, err := c.bind(s, store.Study{Name: s.FullName(), Handle: s.FullName(), Spec: spec, Inputs: inputs, Notes: notes})
	if err != nil {
		return nil, err
	}
	for _, old := range stored {
		related := old.Name == s.Name || strings.HasPrefix(old.Name, s.Name+"@") || old.Handle == s.Stored
		if related && old.Version() != p.Version {
			open := func(ctx context.Context) (*corpus.Snapshot, error) { return c.Snapshot(ctx, old) }
			p.Corpus.Earlier = append(p.Corpus.Earlier, open)
		}
	}
	return p, nil
}

// adoptImport lets a study file that names no model set the keys of a study of imported replies,
// in place of taking the default model and asking it.
func adoptImport(s *study.Study, stored []store.Study) {
	i := indexOfStudy(stored, s)
	if i < 0 || s.Stored != "" || len(s.Models)+len(s.Imported) > 0 {
		return
	}
	if current, err := Decode(stored[i]); err == nil && len(current.Models) == 0 && cmp.Or(s.Kind, current.Kind) == current.Kind {
		s.Imported, s.Embedder = current.Imported, cmp.Or(s.Embedder, current.Embedder)
	}
}

// keepImports carries imported cells over from the stored study of the same name, since a study
// file cannot list them.
func keepImports(s *study.Study, stored []store.Study) error {
	i := indexOfStudy(stored, s)
	if i < 0 || s.Stored != "" || len(s.Imported) > 0 {
		return nil
	}
	current, err := Decode(stored[i])
	if err == nil && current.Kind == s.Kind && current.Embedder != study.GivenVectors {
		s.Imported = current.Imported
	}
	return err
}

// indexOfStudy finds the stored study that s goes on from: its own round, or else another.
func indexOfStudy(stored []store.Study, s *study.Study) int {
	if i := indexOfHandle(stored, s.FullName()); i >= 0 {
		return i
	}
	return IndexOfName(stored, strings.TrimSpace(s.Name))
}

// Decode reads the settings of a stored study.
func Decode(record store.Study) (*study.Study, error) {
	s := &study.Study{Name: record.Name, Stored: record.Handle}
	if err := json.Unmarshal(record.Spec, s); err != nil {
		return nil, fmt.Errorf("the stored study %q cannot be read: %w", record.Handle, err)
	}
	if s.Round != "" {
		s.Name = strings.TrimSuffix(s.Name, "@"+s.Round)
	}
	return s, nil
}

// Load opens a stored study. It reads none of its replies yet.
func (c *Catalog) Load(record store.Study) (*Prepared, error) {
	s, err := Decode(record)
	if err != nil {
		return nil, err
	}
	return c.bind(s, record)
}

func (c *Catalog) bind(s *study.Study, record store.Study) (*Prepared, error) {
	kind, err := KindNamed(s.Kind)
	if err != nil {
		return nil, err
	}
	a, err := kind.Open(s, record.Inputs)
	if err == nil {
		a.Review, err = a.Review.For(s)
	}
	if err != nil {
		return nil, err
	}
	return &Prepared{
		Catalog: c, Study: s, Record: record, Version: record.Version(),
		Audit: a, Corpus: corpus.New(c.Store, a, record),
	}, nil
}

// Embedders lists the names under which the study's vectors are stored.
func (p *Prepared) Embedders() []string {
	if own := p.Audit.Embedder; own != nil {
		return []string{own.Name}
	}
	return p.Study.AllEmbedders()
}
