// Package textfile turns the bytes of a user's file into text.
package textfile

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/troposcope/troposcope/engine/fault"
)

const (
	// MostBytes is the largest file that is read, once it is unpacked.
	MostBytes = 64 << 30
	// Advice is what anyone can do about a file in an unclear encoding.
	Advice = "save it as UTF-8"
)

// Open opens a file, or says in an input error why it cannot be read.
func Open(path string) (*os.File, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fault.Input("%s: there is no such file", path)
	case err != nil:
		return nil, fault.Input("%w", err)
	case info.IsDir():
		return nil, fault.Input("%s is a folder: name a file in it", path)
	case info.Size() > MostBytes:
		return nil, TooLarge(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.Input("%w", err)
	}
	return file, nil
}

// TooLarge is the error for a file of more than [MostBytes].
func TooLarge(name string) error {
	return fault.Input("%s is larger than the limit of %d GB", name, MostBytes>>30)
}

// Decode streams a text file as UTF-8 with "\n" line ends and no byte-order mark. Its errors are
// input errors that start with name. It does not compose accents.
func Decode(name string, in io.Reader) io.Reader { return NewReader(name, in, "", Advice) }

// ReadText reads a whole file of at most limit bytes, as [Decode] does. The guess is that of [Reader.Guess].
func ReadText(path string, limit int64) (text, guess string, _ error) {
	file, err := Open(path)
	if err != nil {
		return "", "", err
	}
	defer file.Close()
	reader := NewReader(path, file, "", Advice)
	content, err := io.ReadAll(io.LimitReader(reader, limit+1))
	if err != nil {
		return "", "", err
	}
	if int64(len(content)) > limit {
		return "", "", fault.Input("%s is larger than the limit of %d KB", path, limit>>10)
	}
	return string(content), reader.Guess(true), nil
}
