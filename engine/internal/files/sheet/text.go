package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/troposcope/troposcope/engine/internal/fault"
)

const (
	blockBytes  = 256 << 10
	zipMagic    = "PK\x03\x04"
	windows1252 = "Windows-1252"
)

// Decode streams a text file as UTF-8 with "\n" line ends and no byte-order mark. It takes UTF-8,
// UTF-16, UTF-32 and Windows-1252. Anything else is an input error that starts with name.
// It does not compose accents.
func Decode(name string, in io.Reader) io.Reader { return newDecoder(name, bufio.NewReader(in)) }

// ReadText reads a whole file of at most limit bytes through [Decode].
func ReadText(path string, limit int64) (string, error) {
	file, err := openFile(path)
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

type decoder struct {
	name string
	in   io.Reader
	// encoding is "" for UTF-8.
	encoding string
	// unicode is set once the text has shown that it cannot be Windows-1252.
	unicode bool

	block, ready, held []byte
	lines              int
	total              int64
	err                error
}

func newDecoder(name string, in *bufio.Reader) *decoder {
	d := &decoder{name: name, in: in}
	head, _ := in.Peek(512)
	if kind := binaryKind(head); kind != "" {
		d.err = fault.Input("%s is %s", name, kind)
	} else if wide, label := wideEncoding(head); wide != nil {
		d.in, d.encoding, d.unicode = wide.NewDecoder().Reader(in), label, true
	} else if bytes.Count(head, []byte{0}) > max(1, len(head)/16) {
		d.err = fault.Input("%s is not a text file", name)
	}
	return d
}

func binaryKind(head []byte) string {
	for _, kind := range [][2]string{
		{"\x1f\x8b", "compressed with gzip: unpack it first"},
		{"\x28\xb5\x2f\xfd", "compressed with zstd: unpack it first"},
		{zipMagic, "a zip archive or an office document, not a text file"},
		{"\xd0\xcf\x11\xe0", "an old Excel file or one with a password: save it as xlsx or CSV, with no password"},
		{"PAR1\x15", "a Parquet file: save it as CSV or JSON Lines"},
		{"\x93NUMPY", "a NumPy array: save it as CSV or JSON Lines"},
		{"SQLite format 3", "an SQLite database: export its table as CSV"},
		{"%PDF-", "a PDF, not a text file"},
		{"\x89PNG", "a picture, not a text file"},
		{"\xff\xd8\xff", "a picture, not a text file"},
		{`{\rtf`, "rich text: save it as plain text"},
		{"version https://git-lfs", "a Git LFS pointer, not the data: fetch it with git lfs pull"},
	} {
		if bytes.HasPrefix(head, []byte(kind[0])) {
			return kind[1]
		}
	}
	return ""
}

func wideEncoding(head []byte) (encoding.Encoding, string) {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	mostly := func(side int) bool { return zeros[side] > max(1, len(head)/16) && zeros[1-side] <= zeros[side]/8 }
	switch starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }; {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "UTF-32"
	case starts("\xff\xfe"), starts("\xfe\xff"), mostly(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16"
	case mostly(0):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "UTF-16"
	}
	return nil, ""
}

func (d *decoder) Read(p []byte) (int, error) {
	for len(d.ready) == 0 {
		if d.err != nil {
			return 0, d.err
		}
		d.ready, d.err = d.nextBlock()
	}
	n := copy(p, d.ready)
	d.ready = d.ready[n:]
	return n, nil
}

func (d *decoder) nextBlock() ([]byte, error) {
	if d.block == nil {
		d.block = make([]byte, blockBytes)
	}
	kept := copy(d.block, d.held)
	n, err := io.ReadFull(d.in, d.block[kept:])
	block := d.block[:kept+n]
	switch {
	case err == nil:
		whole := wholeCharacters(block)
		block, d.held = block[:whole], bytes.Clone(block[whole:])
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		err = io.EOF
	default:
		return nil, fault.Input("%s: %w", d.name, err)
	}
	for d.total == 0 && bytes.HasPrefix(block, []byte("\ufeff")) {
		block, d.unicode = block[len("\ufeff"):], true
	}
	if d.total += int64(n); d.total > maxFileBytes {
		return nil, fault.Input("%s is larger than the limit of %d GB", d.name, maxFileBytes>>30)
	}
	if bytes.IndexByte(block, '\r') >= 0 {
		block = bytes.ReplaceAll(bytes.ReplaceAll(block, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	block, invalid := d.toUTF8(block)
	if invalid != nil {
		return nil, invalid
	}
	d.lines += bytes.Count(block, []byte("\n"))
	return block, err
}

// wholeCharacters is the length of block without a last character or line end that may go on.
func wholeCharacters(block []byte) int {
	last := len(block) - 1
	for last > len(block)-utf8.UTFMax && !utf8.RuneStart(block[last]) {
		last--
	}
	if block[last] == '\r' || !utf8.FullRune(block[last:]) {
		return last
	}
	return len(block)
}

func (d *decoder) toUTF8(block []byte) ([]byte, error) {
	if d.encoding != windows1252 && utf8.Valid(block) {
		d.unicode = d.unicode || !isASCII(block)
		return block, nil
	}
	firstBad, bad, good := surveyUTF8(block)
	if d.unicode || good >= bad && good > 0 {
		if !utf8.FullRune(block[firstBad:]) {
			return nil, d.errorAt(block, firstBad, "the file ends within a character: it was cut short")
		}
		return nil, d.errorAt(block, firstBad, "the file mixes UTF-8 with another encoding: save all of it as UTF-8")
	}
	if at := unlikeWestern(block); at >= 0 {
		return nil, d.errorAt(block, at, "the text is in an encoding other than UTF-8, UTF-16 or Windows-1252: save it as UTF-8")
	}
	d.encoding = windows1252
	return charmap.Windows1252.NewDecoder().Bytes(block)
}

func isASCII(block []byte) bool {
	var all byte
	for len(block) >= 8 {
		all |= block[0] | block[1] | block[2] | block[3] | block[4] | block[5] | block[6] | block[7]
		block = block[8:]
	}
	for _, b := range block {
		all |= b
	}
	return all < utf8.RuneSelf
}

// surveyUTF8 counts the bytes that are not UTF-8, and the characters beyond ASCII that are.
func surveyUTF8(block []byte) (firstBad, bad, good int) {
	for i := 0; i < len(block); {
		r, size := utf8.DecodeRune(block[i:])
		if r == utf8.RuneError && size == 1 {
			if bad++; bad == 1 {
				firstBad = i
			}
		} else if size > 1 {
			good++
		}
		i += size
	}
	return firstBad, bad, good
}

// unlikeWestern finds what Western text lacks and Cyrillic, Greek and Asian code pages are full
// of: bytes that Windows-1252 leaves unused, and long runs of differing bytes beyond ASCII.
func unlikeWestern(block []byte) int {
	const longestRun = 3
	run := 0
	for i, b := range block {
		switch {
		case b < utf8.RuneSelf, b == 0xa0:
			run = 0
		case b == 0x81, b == 0x8d, b == 0x8f, b == 0x90, b == 0x9d:
			return i
		case i > 0 && b == block[i-1], b >= 0x91 && b <= 0x94:
		default:
			if run++; run > longestRun {
				return i
			}
		}
	}
	return -1
}

func (d *decoder) errorAt(block []byte, at int, what string) error {
	return fault.Input("%s, line %d: %s", d.name, d.lines+1+bytes.Count(block[:at], []byte("\n")), what)
}
