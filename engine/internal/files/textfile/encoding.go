package textfile

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// UTF8 is the name of the encoding that needs no remark.
const UTF8 = "UTF-8"

// detect names the encoding of a file's head. It is "" if that is no text. The detector is not asked about
// UTF-8, since it takes a file with few letters beyond ASCII for Western, and reads "café" as "cafÃ©".
func detect(head []byte) string {
	if isUTF8(head) {
		return UTF8
	}
	return chardet.Detect(head).Charset
}

// isUTF8 bears with a few broken bytes, so that they are reported with their line.
func isUTF8(head []byte) bool {
	valid := bytes.ToValidUTF8(head, nil)
	return !isBinary(head) && len(valid)-utf8.RuneCount(valid) >= len(head)-len(valid)
}

func isBinary(head []byte) bool {
	start := head[:min(len(head), 128)]
	return bytes.Count(start, []byte{0}) > max(1, len(start)/16)
}

// otherNames are Python's, and the encodings that programs mean when they name a smaller one.
var otherNames = map[string]string{
	"mac_roman": "macintosh", "macroman": "macintosh", "cp932": "sjis", "cp949": "euc-kr",
	"latin-1": "windows-1252", "iso-8859-1": "windows-1252", "latin-2": "latin2", "utf-8-sig": "utf-8", "utf8": "utf-8",
}

func standardName(name string) string {
	name = strings.ToLower(name)
	return cmp.Or(otherNames[name], name)
}

// named takes the names of IANA and of the web. It is nil for any other.
func named(name string) encoding.Encoding {
	found, _ := lookup.LookupEncoding(standardName(name))
	if found == nil {
		found, _ = htmlindex.Get(standardName(name))
	}
	if found == encoding.Replacement {
		return nil
	}
	return found
}
