package sheet

import (
	"bytes"
	"errors"
	"io"
)

// headBytes is how much of a text is looked at to tell its layout.
const headBytes = 1 << 20

// window is the unread part of a text, as far as it has been fetched. Bytes that it has handed out
// are never overwritten, so other goroutines may go on reading them.
type window struct {
	in    io.Reader
	data  []byte
	line  int
	ended bool
}

// fill fetches up to n more bytes.
func (w *window) fill(n int) error {
	data := make([]byte, len(w.data)+n)
	kept := copy(data, w.data)
	got, err := io.ReadFull(w.in, data[kept:])
	w.data = data[:kept+got]
	if w.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); w.ended {
		return nil
	}
	return err
}

// grow fetches more, doubling so that a long row is not scanned many times over.
func (w *window) grow() error { return w.fill(max(headBytes, len(w.data))) }

func (w *window) take(n int) []byte {
	taken := w.data[:n]
	w.data = w.data[n:]
	w.line += bytes.Count(taken, []byte("\n"))
	return taken
}

const fence = "```"

// skipFence drops the line that opens a Markdown code block, as in text copied from a chat.
func (w *window) skipFence() {
	if rest := bytes.TrimLeft(w.data, " \n"); bytes.HasPrefix(rest, []byte(fence)) {
		w.take(len(w.data) - len(rest) + bytes.IndexByte(rest, '\n') + 1)
	}
}
