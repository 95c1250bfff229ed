package textfile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/troposcope/troposcope/engine/fault"
)

// headBytes is how much of a file its encoding is told from.
const headBytes = 256 << 10

// notText says what to do with the files that people take for text, by their first bytes.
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

var beyondASCII = regexp.MustCompile(`.{0,30}[^\x00-\x7f].{0,15}`)

// Reader gives a file as UTF-8 with "\n" line ends and no byte-order mark.
type Reader struct {
	Encoding string

	// guessed is set if the encoding was not named and is not one of Unicode's.
	// example then shows how the first letters beyond ASCII came out.
	guessed bool
	example string

	name, advice string
	text         io.Reader
	lines        int
	total        int64
	afterReturn  bool
	err          error
}

// NewReader is [Decode] in the named encoding, if there is one. Errors about encodings end with the advice.
func NewReader(name string, in io.Reader, encoding, advice string) *Reader {
	r := &Reader{Encoding: encoding, name: name, advice: advice}
	r.err = r.start(bufio.NewReaderSize(in, headBytes))
	return r
}

func (r *Reader) start(in *bufio.Reader) error {
	head, err := in.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return r.explain(err)
	}
	for magic, kind := range notText {
		if bytes.HasPrefix(head, []byte(magic)) {
			return fault.Input("%s is %s", r.name, kind)
		}
	}
	if r.Encoding == "" {
		r.Encoding = detect(head)
		r.guessed = !r.isUnicode()
	}
	found := named(r.Encoding)
	switch {
	case found == nil && r.guessed:
		return fault.Input("%s is not a text file, or is in an encoding that cannot be told: %s", r.name, r.advice)
	case found == nil:
		return fault.Input("%s: the encoding %q is unknown: try a name such as windows-1250, macintosh, gbk or shift_jis",
			r.name, r.Encoding)
	}
	var decoder transform.Transformer = found.NewDecoder()
	if standardName(r.Encoding) == "utf-8" {
		decoder = encoding.UTF8Validator // the decoder would hide broken bytes
	}
	text := bufio.NewReader(transform.NewReader(in, decoder))
	return r.skipMark(text)
}

// skipMark passes over a byte-order mark, and refuses what is not text even when decoded.
func (r *Reader) skipMark(text *bufio.Reader) error {
	head, _ := text.Peek(128) // an error comes again when the text is read
	if isBinary(head) {
		return fault.Input("%s is not a text file", r.name)
	}
	_, err := text.Discard(len(head) - len(bytes.TrimLeft(head, "\ufeff")))
	r.text = text
	return err
}

// Guess says which encoding was guessed and what to do if it is wrong, or is "" if there was no guess.
// The line that shows the guess is left out unless asked for, since it may say who answered a survey.
func (r *Reader) Guess(withLine bool) string {
	if !r.guessed {
		return ""
	}
	guess := "guessed that the encoding is " + r.Encoding
	if withLine {
		guess += ", which reads " + strconv.QuoteToGraphic(r.example)
	}
	return guess + "; if letters are wrong, " + r.advice
}

func (r *Reader) isUnicode() bool { return strings.HasPrefix(standardName(r.Encoding), "utf") }

func (r *Reader) Read(p []byte) (int, error) {
	if r.err != nil {
		return 0, r.err
	}
	n, err := r.fill(p)
	text := r.unifyLineEnds(p[:n])
	if !r.isUnicode() {
		if at := bytes.Index(text, []byte(string(utf8.RuneError))); at >= 0 {
			text, err = text[:at], encoding.ErrInvalidUTF8
		}
	}
	if r.guessed && r.example == "" {
		r.example = string(beyondASCII.Find(text))
	}
	r.lines += bytes.Count(text, []byte("\n"))
	if r.total += int64(n); r.total > MostBytes {
		r.err = TooLarge(r.name)
	}
	r.err = cmp.Or(r.err, r.explain(err))
	return len(text), r.err
}

// fill reads on to the end of p. The decoder gives a few KB at a time, and a parser that is fed a long
// row in such crumbs looks through it again after each.
func (r *Reader) fill(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.text.Read(p[n:])
		n += more
	}
	return n, err
}

// unifyLineEnds turns "\r\n" and "\r" into "\n", in place.
func (r *Reader) unifyLineEnds(text []byte) []byte {
	if !r.afterReturn && bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	unified := text[:0]
	for _, c := range text {
		switch {
		case c == '\r':
			unified = append(unified, '\n')
		case c != '\n' || !r.afterReturn:
			unified = append(unified, c)
		}
		r.afterReturn = c == '\r'
	}
	return unified
}

func (r *Reader) explain(err error) error {
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return err
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return fault.Input("%s, line %d: the text is not in %s here, or was cut short: %s", r.name, r.lines+1, r.Encoding, r.advice)
	}
	return fault.Input("%s is damaged, or was cut short (%w)", r.name, err)
}
