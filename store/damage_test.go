package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	bolt "go.etcd.io/bbolt"

	"github.com/troposcope/troposcope/testdata/must"
)

// soundFile returns the bytes that a store uses, without the room that it has to grow.
func soundFile(t testing.TB, replies int) []byte {
	s := newStore(t)
	must.Do(s.Commit(everyKind(replies)))
	var file bytes.Buffer
	must.Do(s.file.view(func(tx *bolt.Tx) error {
		_, err := tx.WriteTo(&file)
		return err
	}))
	return file.Bytes()
}

func fileOf(t testing.TB, content []byte) string {
	path := filepath.Join(t.TempDir(), "bad.db")
	must.Do(os.WriteFile(path, content, 0o644))
	return path
}

func edited(t *testing.T, content []byte, edit func(*bolt.Tx) error) []byte {
	path := fileOf(t, content)
	db := must.Get(bolt.Open(path, 0o644, nil))
	must.Do(errors.Join(db.Update(edit), db.Close()))
	return must.Get(os.ReadFile(path))
}

func TestBadFilesGetAMessageAndStayAsTheyWere(t *testing.T) {
	sound := soundFile(t, 2000)
	for name, c := range map[string]struct {
		content []byte
		want    error
	}{
		"cut in half":         {sound[:len(sound)/2], ErrDamaged},
		"cut in the header":   {sound[:100], ErrDamaged},
		"cut after the first": {sound[:pageSize], ErrDamaged},
		"text":                {bytes.Repeat([]byte("model,text\n"), 5000), ErrForeign},
		"one byte":            {[]byte("x"), ErrForeign},
		"another program's": {edited(t, nil, func(tx *bolt.Tx) error {
			_, err := tx.CreateBucket([]byte("x"))
			return err
		}), ErrForeign},
		"newer": {edited(t, sound, func(tx *bolt.Tx) error {
			return tx.Bucket(metaBucket).Put(formatKey, binary.BigEndian.AppendUint64(nil, formatVersion+1))
		}), ErrNewer},
	} {
		path := fileOf(t, c.content)
		if _, err := Open(path); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
		if !bytes.Equal(must.Get(os.ReadFile(path)), c.content) {
			t.Errorf("%s: the file was changed", name)
		}
	}
}

func salvaged(t testing.TB, path string) (Series, error) {
	if err := Salvage(t.Context(), path, path+".new"); err != nil {
		return Series{}, err
	}
	return openSound(t, path+".new").Series(Key{1})
}

func TestSalvageKeepsWhatIsWhole(t *testing.T) {
	sound, all := soundFile(t, 2000), everyKind(2000).Replies
	headless := slices.Concat(make([]byte, 2*pageSize), sound[2*pageSize:])
	if diff := cmp.Diff(all, must.Get(salvaged(t, fileOf(t, headless))).Replies); diff != "" {
		t.Errorf("without its header: %s", diff)
	}
	half := must.Get(salvaged(t, fileOf(t, sound[:len(sound)/2]))).Replies
	if len(half) < 700 || !cmp.Equal(half, all[:len(half)]) {
		t.Errorf("half the file gave %d replies, or changed some", len(half))
	}
}

// checkDamage holds a damaged file to this: no crash, and no reply that differs from what was written.
func checkDamage(t *testing.T, content []byte, written []Reply) {
	path := fileOf(t, content)
	series, _ := salvaged(t, path)
	if s, err := Open(path); err == nil {
		defer s.Close()
		if read, err := readAll(s); err == nil {
			series.Replies = append(series.Replies, read.Series[Key{1}].Replies...)
		}
		_ = s.Check(t.Context())
	}
	for _, r := range series.Replies {
		if r.Index >= len(written) || r.Text != written[r.Index].Text {
			t.Fatalf("read a reply that was never written: %+v", r)
		}
	}
}

func TestRandomDamageNeverGivesAWrongReply(t *testing.T) {
	sound, written := soundFile(t, 150), everyKind(150).Replies
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		content := bytes.Clone(sound)
		for range 3 {
			// Most of a page's structure lies at its start.
			content[random.IntN(len(content)/pageSize)*pageSize+random.IntN(1<<(4+random.IntN(9)))] ^= 1 << random.IntN(8)
		}
		checkDamage(t, content, written)
	}
}

func FuzzDamage(f *testing.F) {
	sound, written := soundFile(f, 150), everyKind(150).Replies
	f.Add(uint8(4), uint16(8), []byte{1})
	f.Fuzz(func(t *testing.T, page uint8, offset uint16, patch []byte) {
		content := bytes.Clone(sound)
		copy(content[int(page)%(len(content)/pageSize)*pageSize+int(offset)%pageSize:], patch)
		checkDamage(t, content, written)
	})
}

// FuzzRecord seals its input, to get past the checksum to the decoders.
func FuzzRecord(f *testing.F) {
	b := everyKind(1)
	for _, r := range []record{
		b.Studies[0].encode(), b.Plans[0].encode(), b.Descriptions[0].encode(), b.Replies[0].encode(),
		b.Failures[0].encode(), b.Marks[0].encode(), must.Get(b.Blocks[0].encode()),
	} {
		f.Add(r.key, r.value[:len(r.value)-checksumSize])
	}
	f.Fuzz(func(t *testing.T, key, value []byte) {
		if len(value) == 0 {
			return
		}
		var batch gathering
		if err := batch.add(bucket(value[0]), encoder(bytes.Clone(value)).seal(key)); err != nil && !errors.Is(err, errRecord) {
			t.Errorf("got %v", err)
		}
		for _, r := range batch.Replies {
			if again := must.Get(decodeReply(r.encode())); again.Text != r.Text || again.Index != r.Index {
				t.Errorf("%+v came back as %+v", r, again)
			}
		}
	})
}
