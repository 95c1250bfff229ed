package corpus

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/codebook"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/store"
)

// mostTeachers bounds the replies that glosses are learnt from. They are each group's first, so a large
// study opens at once, and a long run soon stops changing the names of what has been counted.
const mostTeachers = 20_000

// names is what a study's readings are called at one moment.
type names struct {
	codebook, glosses *codebook.Book
	// Each stamp changes when its book does.
	codebookStamp, glossesStamp uint64
}

// taught is what a group's first replies teach.
type taught struct {
	replies int
	entries []codebook.Entry
}

// Codebook is what people have said of the study's images and lessons.
func (s *Snapshot) Codebook() *codebook.Book { return s.names.codebook }

// Glosses is what the study's replies say that their loanwords mean.
func (s *Snapshot) Glosses() *codebook.Book { return s.names.glosses }

// NamedBy returns a moment under another book's renames and domains. It is s itself if those are its own.
func NamedBy(s *Snapshot, other *codebook.Book) *Snapshot {
	book := s.Codebook().Naming(other)
	if slices.Equal(book.Entries(""), s.Codebook().Entries("")) {
		return s
	}
	named := *s
	named.stamps = nil // they are of the old names
	named.names.codebook, named.names.codebookStamp = book, stampOf(book)
	return &named
}

func stampOf(book *codebook.Book) uint64 {
	digest := fnv.New64a()
	fmt.Fprint(digest, book.Entries(""))
	return digest.Sum64()
}

// Read is [Snapshot.Uncoded] with the names that the codebook gives.
func (s *Snapshot) Read(ctx context.Context, group *audit.Group) ([]sample.Sample, error) {
	if s.Codebook().IsEmpty() {
		return s.Uncoded(ctx, group)
	}
	key := s.placed(group).Key()
	name := "coded " + string(key[:]) + group.Facets.String()
	return audit.Memo(ctx, s.corpus.records, name, s.Stamp(group), func() ([]sample.Sample, int, error) {
		samples, err := s.Uncoded(ctx, group)
		samples = slices.Clone(samples)
		s.Codebook().Apply(samples)
		return samples, sizeOf(samples), err
	})
}

// Uncoded is [Snapshot.Samples] with their readings as they were read, for a kind of study that has any.
func (s *Snapshot) Uncoded(ctx context.Context, group *audit.Group) ([]sample.Sample, error) {
	find, group := s.corpus.audit.Read, s.placed(group)
	if find == nil || group.Task == nil || group.Auxiliary || group.Superseded {
		return s.Samples(ctx, group)
	}
	key, uncoded := group.Key(), *s
	uncoded.names.codebookStamp = 0
	name := "read " + string(key[:]) + group.Facets.String()
	stamp := uncoded.Stamp(group)
	return audit.Memo(ctx, s.corpus.records, name, stamp, func() ([]sample.Sample, int, error) {
		samples, err := s.Samples(ctx, group)
		if err != nil {
			return nil, 0, err
		}
		samples = slices.Clone(samples)
		err = s.corpus.readOnce(ctx, name, stamp, samples, func() error { return find(ctx, s, group, samples) })
		return samples, sizeOf(samples), err
	})
}

// updateNames brings a snapshot's codebook up to date, and learns from any new replies to these groups.
func (c *Corpus) updateNames(s *Snapshot, groups []*audit.Group) error {
	if revision := s.heads[codebook.SeriesOf(c.study.Name)].Revision; revision != s.names.codebookStamp {
		book, err := codebook.Load(c.store, c.study.Name)
		if err != nil {
			return err
		}
		s.names.codebook, s.names.codebookStamp = book, revision
	}
	if c.audit.Teaches == nil {
		return nil
	}
	err := c.learn(s, groups)
	s.names.glosses, s.names.glossesStamp = c.glosses, c.glossesStamp
	return err
}

func (c *Corpus) learn(s *Snapshot, groups []*audit.Group) error {
	if c.taught == nil {
		c.taught = map[store.Key]taught{}
	}
	each, changed := max(1, mostTeachers/max(1, len(groups))), false
	defer func() {
		if changed {
			c.agreeOnGlosses()
		}
	}()
	for _, group := range groups {
		key := group.Key()
		replies, before := min(s.heads[key].Replies, each), c.taught[key]
		if group.Count > 0 {
			replies = min(replies, group.Count)
		}
		if group.Auxiliary || replies == before.replies {
			continue
		}
		var now taught
		_, err := c.store.Grep([]store.Key{key}, func(text []byte) (enough bool) {
			now.entries = append(now.entries, c.audit.Teaches(string(text))...)
			now.replies++
			return now.replies >= replies
		})
		if err != nil {
			return err
		}
		c.taught[key], changed = now, changed || !slices.Equal(now.entries, before.entries)
	}
	return nil
}

func (c *Corpus) agreeOnGlosses() {
	var all []codebook.Entry
	for _, group := range c.taught {
		all = append(all, group.entries...)
	}
	c.glosses = codebook.Agreed(all)
	c.glossesStamp = stampOf(c.glosses)
}
