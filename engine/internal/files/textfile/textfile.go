// Package textfile turns the bytes of a user's file into text.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"github.com/troposcope/troposcope/engine/internal/fault"
)

const (
	blockBytes = 256 << 10
	mostBytes  = 64 << 30
	western    = "Windows-1252"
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
	case info.Size() > mostBytes:
		return nil, fault.Input("%s is larger than the limit of %d GB", path, mostBytes>>30)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.Input("%w", err)
	}
	return file, nil
}

// Decode streams a text file as UTF-8 with "\n" line ends and no byte-order mark. Its errors are
// input errors that start with name. It does not compose accents.
func Decode(name string, in io.Reader) io.Reader { return NewReader(name, in, "", Advice) }

// ReadText reads a whole file of at most limit bytes through [Decode].
func ReadText(path string, limit int64) (string, error) {
	file, err := Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(Decode(path, file), limit+1))
	if err == nil && int64(len(text)) > limit {
		return "", fault.Input("%s is larger than the limit of %d KB", path, limit>>10)
	}
	return string(text), err
}

// Reader passes ASCII through, and settles on an encoding at the first block that holds more.
type Reader struct {
	// Encoding is "" while it is open. Example shows how the letters of an older encoding came out.
	Encoding, Example string

	name, advice string
	in           *bufio.Reader
	ready        []byte
	lines        int
	total        int64
	err          error
}

// NewReader is [Decode] in the named encoding, if there is one. Errors about encodings end with the advice.
func NewReader(name string, in io.Reader, encoding, advice string) *Reader {
	d := &Reader{name: name, in: bufio.NewReaderSize(in, blockBytes), advice: advice}
	head, _ := d.in.Peek(32)
	for magic, kind := range notText {
		if bytes.HasPrefix(head, []byte(magic)) {
			d.err = fault.Input("%s is %s", name, kind)
		}
	}
	if d.err == nil && encoding != "" {
		d.err = d.use(strings.ToLower(encoding))
	}
	return d
}

var notText = map[string]string{
	"\x1f\x8b":                "compressed with gzip: unpack it first",
	"\x28\xb5\x2f\xfd":        "compressed with zstd: unpack it first",
	"PK\x03\x04":              "a zip archive or an office document, not a text file",
	"\xd0\xcf\x11\xe0":        "an old Excel file or one with a password: save it as xlsx or CSV, with no password",
	"\x93NUMPY":               "a NumPy array: save it as CSV or JSON Lines",
	"SQLite format 3":         "an SQLite database: export its table as CSV",
	"%PDF-":                   "a PDF, not a text file",
	`{\rtf`:                   "rich text: save it as plain text",
	"version https://git-lfs": "a Git LFS pointer, not the data: fetch it with git lfs pull",
}

var spellings = strings.NewReplacer("mac_roman", "macintosh", "macroman", "macintosh", "latin-", "latin", "cp932", "sjis", "cp936", "gbk", "cp949", "euc-kr", "-sig", "")

// use takes the names of the web and of IANA, and Python's where they differ.
func (d *Reader) use(name string) error {
	spelling := spellings.Replace(strings.ToLower(name))
	named, _ := lookup.LookupEncoding(spelling)
	if named == nil {
		named, _ = htmlindex.Get(spelling)
	}
	if named == nil || named == encoding.Replacement {
		return fault.Input("%s: the encoding %q is unknown: try a name such as windows-1250, macintosh, gbk or shift_jis", d.name, name)
	}
	if d.Encoding = name; strings.ReplaceAll(spelling, "-", "") != "utf8" {
		d.in = bufio.NewReaderSize(transform.NewReader(d.in, named.NewDecoder()), blockBytes)
	}
	return nil
}

func (d *Reader) Read(p []byte) (int, error) {
	for len(d.ready) == 0 && d.err == nil {
		d.ready, d.err = d.nextBlock()
	}
	if len(d.ready) == 0 {
		return 0, d.err
	}
	n := copy(p, d.ready)
	d.ready = d.ready[n:]
	return n, nil
}

var (
	beyondASCII = regexp.MustCompile(`.{0,30}[^\x00-\x7f].{0,15}`)
	// unlikeWestern is what Cyrillic, Greek and Asian text turns into when it is taken for Western.
	unlikeWestern = regexp.MustCompile(`[\x{80}-\x{9f}]|[^\x00-\x7f\x{a0}‘’“”—…•·]{4}`)
)

func (d *Reader) nextBlock() ([]byte, error) {
	block, err := d.in.Peek(blockBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fault.Input("%s is damaged, or was cut short (%w)", d.name, err)
	}
	for err == nil && len(block) > blockBytes-utf8.UTFMax && !utf8.RuneStart(block[len(block)-1]) {
		block = block[:len(block)-1]
	}
	if err == nil && block[len(block)-1] != '\n' {
		block = block[:len(block)-1] // the start of a character, or of a line end, that may go on
		block = bytes.TrimSuffix(block, []byte("\r"))
	}
	start := block[:min(len(block), 128)]
	valid, binary := utf8.Valid(block), d.total == 0 && bytes.Count(start, []byte{0}) > max(1, len(start)/16)
	switch {
	case d.Encoding == "" && binary:
		return nil, d.use(guess(start))
	case d.Encoding == "" && (!valid || utf8.RuneCount(block) < len(block)):
		return nil, d.use(guess(block))
	case binary:
		return nil, fault.Input("%s is not a text file", d.name)
	case d.total > mostBytes:
		return nil, fault.Input("%s is larger than the limit of %d GB", d.name, mostBytes>>30)
	case !valid && utf8.FullRune(block[validPart(block):]):
		return nil, d.errorAt(block[:validPart(block)], "the file mixes UTF-8 with another encoding: "+d.advice)
	case !valid:
		return nil, d.errorAt(block, "the file ends within a character: it was cut short")
	case d.Encoding == "" || strings.HasPrefix(strings.ToUpper(d.Encoding), "UTF"):
	case bytes.ContainsRune(block, utf8.RuneError):
		return nil, d.errorAt(block[:bytes.IndexRune(block, utf8.RuneError)], "the text is not in "+d.Encoding+": "+d.advice)
	case d.Example == "" && d.Encoding == western && unlikeWestern.Match(block):
		return nil, d.errorAt(block[:unlikeWestern.FindIndex(block)[0]], "the text is in an encoding that cannot be told: "+d.advice)
	case d.Example == "":
		d.Example = string(beyondASCII.Find(block))
	}
	_, _ = d.in.Discard(len(block)) // they are in the buffer
	if d.total += int64(len(block)); d.total == int64(len(block)) {
		block = bytes.TrimLeft(block, "\ufeff")
	}
	if bytes.IndexByte(block, '\r') >= 0 {
		block = bytes.ReplaceAll(bytes.ReplaceAll(block, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	d.lines += bytes.Count(block, []byte("\n"))
	return block, err
}

// guess asks the detector only about what is not mostly UTF-8, which it misses in a short file.
func guess(block []byte) string {
	valid := bytes.ToValidUTF8(block, nil)
	if len(valid)-utf8.RuneCount(valid) >= max(1, len(block)-len(valid)) {
		return "UTF-8"
	}
	// It gives Western text .73 at most, and its weaker guesses are mostly wrong.
	if found := chardet.Detect(block); found.Confidence > 0.75 && found.Encoding != "ascii" {
		return found.Charset
	}
	return western
}

func validPart(block []byte) (n int) {
	for r, size := utf8.DecodeRune(block); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRune(block[n:]) {
		n += size
	}
	return n
}

func (d *Reader) errorAt(before []byte, what string) error {
	return fault.Input("%s, line %d: %s", d.name, d.lines+1+bytes.Count(before, []byte("\n")), what)
}
