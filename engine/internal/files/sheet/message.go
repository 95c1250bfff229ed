package sheet

import (
	"bytes"
	"encoding/base64"
	"io"
	"regexp"

	"github.com/troposcope/troposcope/engine/fault"
)

// A page that cannot save a file gives its table as text for a message: base64 between these two lines.
const (
	BeginMessage = "BEGIN TROPOSCOPE ANSWERS"
	EndMessage   = "END TROPOSCOPE ANSWERS"
)

// notBase64 matches what mail programs add: line breaks, the marks of a quotation, and quoted-printable's signs.
var notBase64 = regexp.MustCompile(`=[0-9A-F]{2}|[^A-Za-z0-9+/]`)

func isMessage(head []byte) bool { return bytes.Contains(head, []byte(BeginMessage)) }

func (r *Reader) startMessage(in io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(in, maxRowBytes))
	if err != nil {
		return err
	}
	if len(text) == maxRowBytes {
		return fault.Input("%s is larger than the limit of %d MB for messages: split it", r.name, maxRowBytes>>20)
	}
	tables, err := r.tablesIn(text)
	if err != nil {
		return err
	}
	r.format = "answers in a message"
	return r.startGrid(r.delimited(&feed{in: bytes.NewReader(tables)}, ','), true)
}

// tablesIn joins the tables in a text of one message or several, whatever else was written around them.
func (o *origin) tablesIn(text []byte) (tables []byte, _ error) {
	for _, block := range bytes.Split(text, []byte(BeginMessage))[1:] {
		encoded, _, ended := bytes.Cut(block, []byte(EndMessage))
		table, err := base64.RawStdEncoding.AppendDecode(nil, notBase64.ReplaceAll(encoded, nil))
		if err != nil || !ended || !bytes.HasSuffix(table, []byte("\"\n")) {
			return nil, fault.Input("%s: the answers in this message were cut short or changed: ask for all the text from %s to %s",
				o.name, BeginMessage, EndMessage)
		}
		if !bytes.Contains(tables, table) { // a reply may quote the message
			tables = append(tables, table...)
		}
	}
	return tables, nil
}
