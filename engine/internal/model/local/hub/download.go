package hub

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const partSuffix = ".incomplete"

var errWrongHash = errors.New("it does not match its hash and was discarded: run again")

// fetch downloads a file into the cache's blobs, and links it into the snapshot.
func (m *Model) fetch(ctx context.Context, file string) error {
	b, err := m.describe(ctx, file)
	if err != nil {
		return err
	}
	stored, link := m.cached("blobs", b.hash), m.path(file)
	lock := flock.New(filepath.Join(CacheDir(), ".locks", m.cacheName(), b.hash+".lock"))
	for _, path := range []string{stored, link, lock.Path()} {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return fmt.Errorf("cannot write to the model cache (HF_HUB_CACHE moves it): %w", err)
		}
	}
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if exists(link) {
		return nil
	}
	if !exists(stored) {
		resumed, err := exists(stored+partSuffix), m.download(ctx, file, b, stored)
		if resumed && errors.Is(err, errWrongHash) {
			// What an earlier run left may have been at fault.
			err = m.download(ctx, file, b, stored)
		}
		if err != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("downloading %s of %s: %w", file, m.Name, err))
		}
	}
	_ = os.Remove(link) // A link may outlive its blob.
	if target, err := filepath.Rel(filepath.Dir(link), stored); err == nil && os.Symlink(target, link) == nil {
		return nil
	}
	// Windows allows links only to some users.
	return os.Rename(stored, link)
}

func (m *Model) download(ctx context.Context, file string, b blob, stored string) error {
	part, err := os.OpenFile(stored+partSuffix, os.O_CREATE|os.O_RDWR, 0o644)
	if err != nil {
		return err
	}
	defer part.Close()
	// A broken connection is taken up again for as long as it gets further.
	for reached, fruitless := int64(0), 0; ; {
		size, err := m.resume(ctx, file, b, part)
		if err == nil {
			break
		}
		if size <= reached {
			fruitless++
		}
		reached = max(reached, size)
		if fruitless == 3 || ctx.Err() != nil {
			return fmt.Errorf("%w: run again to resume", err)
		}
	}
	sum, err := hashOf(part, len(b.hash))
	if err := errors.Join(err, part.Sync(), part.Close()); err != nil {
		return err
	}
	if sum != b.hash {
		return errors.Join(errWrongHash, os.Remove(part.Name()))
	}
	return os.Rename(part.Name(), stored)
}

// resume appends what part lacks, and returns its size.
func (m *Model) resume(ctx context.Context, file string, b blob, part *os.File) (int64, error) {
	done, err := part.Seek(0, io.SeekEnd)
	if err != nil || b.size >= 0 && done >= b.size {
		return done, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience(), func() { cancel(errors.New("the hub fell silent")) })
	defer watchdog.Stop()
	response, err := m.send(ctx, http.MethodGet, file, done)
	if err != nil {
		return done, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusRequestedRangeNotSatisfiable:
		return done, nil
	case http.StatusOK:
		if done, err = part.Seek(0, io.SeekStart); err != nil {
			return done, err
		}
		if err := part.Truncate(0); err != nil {
			return done, err
		}
	default:
		return done, fmt.Errorf("the hub answered %s", response.Status)
	}
	counter := &meter{Download: Download{m.Name, file, done, max(b.size, 0)}, progress: m.progress, watchdog: watchdog}
	counter.report()
	_, err = io.Copy(io.MultiWriter(part, counter), response.Body)
	counter.report()
	if err == nil && counter.Done < b.size {
		err = io.ErrUnexpectedEOF
	}
	return counter.Done, err
}

// meter reports progress a few times a second, and keeps the watchdog quiet while bytes arrive.
type meter struct {
	Download
	progress func(Download)
	watchdog *time.Timer
	reported time.Time
}

func (m *meter) Write(p []byte) (int, error) {
	m.Done += int64(len(p))
	if time.Since(m.reported) > 100*time.Millisecond {
		m.report()
	}
	return len(p), nil
}

func (m *meter) report() {
	if m.progress != nil {
		m.progress(m.Download)
	}
	m.reported = time.Now()
	m.watchdog.Reset(patience())
}

func hashOf(file *os.File, digits int) (string, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	if digits == 2*sha1.Size {
		hash = sha1.New()
		fmt.Fprintf(hash, "blob %d\x00", size)
	}
	_, err = io.Copy(hash, io.NewSectionReader(file, 0, size))
	return hex.EncodeToString(hash.Sum(nil)), err
}
