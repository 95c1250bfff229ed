package sheet

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/testdata/expect"
)

var replies = Options{Flags: true, Fields: []Field{
	{Name: "culture", Aliases: []string{"country"}, Fallbacks: []string{"demonym", "iso"}},
	{Name: "text", Aliases: []string{"story", "reply"}, Required: true, List: true},
	{Name: "score"},
	{Name: "embedding", List: true},
}}

// readAll gives each row as "culture|text|score|vector".
func readAll(data string, options Options) (rows []string, summary Summary, err error) {
	r, err := NewReader("f", strings.NewReader(data), options)
	if err != nil {
		return nil, summary, err
	}
	defer r.Close()
	for row, err := range r.Rows() {
		if err != nil {
			return nil, summary, err
		}
		texts, textErr := row.Texts("text")
		score, present, scoreErr := row.Number("score")
		vector, vectorErr := row.Vector("embedding")
		if err := errors.Join(textErr, scoreErr, vectorErr); err != nil {
			return nil, summary, err
		}
		line := row.Text("culture") + "|" + strings.Join(texts, "+") + "|"
		if present {
			line += fmt.Sprint(score)
		}
		if vector != nil {
			line += fmt.Sprint("|", vector)
		}
		rows = append(rows, line)
	}
	return rows, r.Summary(), nil
}

func encoded(e encoding.Encoding, text string) string {
	out, err := e.NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return out
}

const (
	cleanCSV = "culture,text,score\nNA,\"A café, \"\"warm\"\"\nand dim\",1234.5\nNone,A 5\" nail,\n"
	firstRow = `{"culture":"NA","text":"A caf\u00e9, \"warm\"\nand dim","score":1234.5}`
	lastRow  = `{"culture":"None","text":"A 5\" nail","score":null}`
)

var cleanRows = []string{"NA|A café, \"warm\"\nand dim|1234.5", "None|A 5\" nail|"}

var sameAsClean = map[string]string{
	"clean":           cleanCSV,
	"BOM":             "\ufeff" + cleanCSV,
	"CRLF":            strings.ReplaceAll(cleanCSV, "\n", "\r\n"),
	"CR":              strings.ReplaceAll(cleanCSV, "\n", "\r"),
	"no last newline": strings.TrimSpace(cleanCSV),
	"NFD":             strings.ReplaceAll(cleanCSV, "é", "e\u0301"),
	"UTF-16":          encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), cleanCSV),
	"UTF-16BE bare":   encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), cleanCSV),
	"Windows-1252":    encoded(charmap.Windows1252, cleanCSV),
	"title rows":      "My replies, 2026\nCulture,several\n\n" + cleanCSV,
	"fence":           "```csv\n" + cleanCSV + "```\n",
	"totals":          cleanCSV + "Total,,1234.5\n,,\n  \n",
	"repeated header": strings.Replace(cleanCSV, "None", "culture,text,score\nNone", 1),
	"semicolons":      "Title;;\n Country ;STORY;Score;\nNA;\"A café, \"\"warm\"\"\nand dim\";1.234,5;\n;;;\nNone;A 5\" nail;#NULL!;\n",
	"sep line":        "sep=;\nculture;text;score\nNA;\"A café, \"\"warm\"\"\nand dim\";1 234,5\nNone;A 5\" nail;NA\n",
	"tabs":            "\tscore\ttext\tdemonym\tiso\n0\t1,234.5\t\"A café, \"\"warm\"\"\nand dim\"\tNA\tx\n1\t\tA 5\" nail\tNone\ty\n",
	"spaced":          "culture, text, score\nNA, \"A café, \"\"warm\"\"\nand dim\" , 1.2345e3\nNone, A 5\" nail, n/a\n",
	"R's table":       "\"culture\"\t\"text\"\t\"score\"\n\"1\"\t\"NA\"\t\"A café, \\\"warm\\\"\nand dim\"\t1234.5\n\"2\"\t\"None\"\t\"A 5\\\" nail\"\tNA\n",
	"JSON Lines":      firstRow + "\n\n" + lastRow + "\n",
	"JSON array":      "// replies\n[" + firstRow + ",\n" + lastRow + ",]",
	"bracketed lines": "[" + firstRow + "\n" + lastRow + "]",
	"units":           strings.Replace(cleanCSV, "\n", "\n-,,(points)\n", 1),
	"pandas columns":  `{"culture":{"0":"NA","1":"None"},"text":{"0":"A café, \"warm\"\nand dim","1":"A 5\" nail"},"score":{"0":1234.5,"1":null}}`,
	"lists by column": `{"culture":["NA","None"],"text":["A café, \"warm\"\nand dim","A 5\" nail"],"score":[1234.5,null]}`,
	"pandas split":    `{"columns":["culture","text","score"],"index":[0,1],"data":[["NA","A café, \"warm\"\nand dim",1234.5],["None","A 5\" nail",null]]}`,
	"pandas index":    `{"a":` + firstRow + `,"b":` + lastRow + "}\n",
	"wrapped JSON":    `{"about":{"n":[2]},"authors":[{"name":"x"}],"rows":[` + firstRow + "," + lastRow + `],"end":true}`,
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, data := range sameAsClean {
		got, _, err := readAll(data, replies)
		if diff := cmp.Diff(cleanRows, got); diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestOddButClearCellsAreRead(t *testing.T) {
	for data, want := range map[string]string{
		"text\nOne, two; three\n\"Time\" flies, they say\n":              `|One, two; three| |"Time" flies, they say|`,
		"text\tscore\n\"Time\" flies\t1.234\n":                           `|"Time" flies|1.234`,
		"text;score\na;1,234\nb;0,5\n":                                   "|a|1.234 |b|0.5",
		"text,score\na,\"1,234\"\nb,−0.5\nc,１２\n":                        "|a|1234 |b|-0.5 |c|12",
		"text,score\n'=SUM(A1),1\n'tis,2\n":                              "|=SUM(A1)|1 |'tis|2",
		"text,embedding\na,\"[0.5, -1e-2]\"\nb,[ 1.  .5]\nc,\"0,5;1\"\n": "|a||[0.5 -0.01] |b||[1 0.5] |c||[0.5 1]",
		`{"text":["a","b"],"embedding":["1",2],"x":[{"y":"]}"}]}`:        "|a+b||[1 2]",
		"{\"text\":\"a\"}\n{\"text\":\"b\",\"score\":NaN}":               "|a| |b|",
		"text,score\n\"C:\\\",1\n\"a \\\"b\\\"\",2\n":                    `|C:\|1 |a "b"|2`,
		"text\n" + encoded(charmap.Windows1251, "Время"):                 "|Время|",
		"text\n" + encoded(charmap.Windows1252, "Größe über Bäume"):      "|Größe über Bäume|",
		"text,embedding\na,\"[np.float32(0.5), np.float64(-1e-2)]\"\n":   "|a||[0.5 -0.01]",
		"text,embedding\na,\"array([1., 2.], dtype=float32)\"\n":         "|a||[1 2]",
		"text,embedding\na,\"tensor([1., 2.], device='cuda:0')\"\n":      "|a||[1 2]",
		"score\ttext\n1\t \"a, b\"\n":                                    "|a, b|1",
		"story,text\nx,y\n":                                              "|y|",
	} {
		if got, _, err := readAll(data, replies); strings.Join(got, " ") != want {
			t.Errorf("%q gave %q, %v; want %q", data, got, err, want)
		}
	}
}

var refused = map[string]string{
	"":                                                  "f is empty",
	"text,score\n":                                      "no rows",
	"[]":                                                "no rows",
	"kind,body\nStory,x\nPoem,y\n":                      `no text column among "kind", "body": name it with --column text=NAME`,
	"story,reply\na,b\n":                                `either "story" or "reply" could be the text column`,
	"text,text\na,b\n":                                  `columns 1 and 2 are both named "text"`,
	"text,score\na,1\nb, c,2\n":                         "line 3: the row has 3 cells but there are 2",
	"text,score\na\nb,2\n":                              "line 2: the row has 1 of 2 cells",
	"text,score\na,1\nb":                                "line 3: the last row has 1 of 2 cells: the file may have been cut short",
	"score,text\n1,a\n2,\"b\n3,c\n":                     "line 3, column 2: a quote is opened here and never closed",
	"score,text\n1,\"a\n2,\"b\"\n":                      "line 2, column 2: a quoted cell goes on",
	"text,score\na,\"1,234\"\n":                         `line 2, column "score": "1,234" could have decimals or thousands`,
	"text;score\na;1.234\nb;0,5\n":                      `"1.234" could have decimals or thousands`,
	"text,score\na,about 3\n":                           `"about 3" is not a number`,
	"text,score\na,inf\n":                               `"inf" is not a number`,
	"text,embedding\na,[1 ... 2]\n":                     "shortened",
	"text,embedding\na,[1 2\n":                          "no closing bracket",
	`{"text":"a","embedding":[1,null]}`:                 "item 2 of the vector",
	`{"text":"a","embedding":[1,1e99]}`:                 "item 2 of the vector",
	`{"text":"a","culture":["x"]}`:                      `column "culture": this is a list`,
	`{"text":"a","text":"b"}`:                           "given twice",
	"{\"text\":\"a\"}\n{\"text\":\"b":                   "line 2: the JSON ends too early",
	"{\"text\":\"a\n{\"text\":\"b\"}\n":                 "line 1: a text is not closed",
	"[{\"text\":\"a\"},\n":                              "ends too early",
	`{"rows":[{"text":"a"}]`:                            "ends too early",
	`{"culture":["x"],"text":["a","b"]}`:                `column "culture": this is a list`,
	`{"score":[1,"x"],"text":["a","b"]}`:                `row 2, column "score"`,
	`{'text':'a'}`:                                      `expecting '"'`,
	`["a","b"]`:                                         "each row must be an object",
	`{"a":[{"text":"x"}],"b":[{"text":"y"}]}`:           `the arrays "a", "b" could each be the table: choose with --sheet`,
	"text\ncafé\ncaf\xe9 noir\n":                        "line 3: the text is not in UTF-8",
	"text\ncafé\ncaf\xc3":                               "cut short",
	"\x1f\x8b\x08":                                      "gzip",
	"<!DOCTYPE html><p>":                                "web page",
	"text\ncaf\xe9 noir\ncafé\n":                        "line 2: the text is not in UTF-8",
	"{\"rows\":[{\"text\":\"a\"}]}\n[{\"text\":\"b\"}]": "line 2: the JSON goes on",
	"PAR1\x15 and no more":                              "damaged Parquet",
	"PK\x03\x04 and no more":                            "damaged workbook",
	"text\n" + strings.Repeat("\n", 2*headBytes) + "caf\xe9\n": "line 2097154: the text is not in UTF-8",
}

func TestAmbiguityGetsAMessage(t *testing.T) {
	for data, want := range refused {
		rows, _, err := readAll(data, replies)
		if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %q, %v; want %q", data, rows, err, want)
		}
	}
}

func TestMappingsAndSummary(t *testing.T) {
	options := replies
	options.Columns, _ = Assignments("--column", []string{"Text=body"})
	options.Constants = map[string]string{"culture": "Japan"}
	rows, summary, err := readAll("Replies\nid;Body;culture\n1;a;x\n", options)
	if err != nil || rows[0] != "Japan|a|" {
		t.Errorf("got %q, %v", rows, err)
	}
	notes := strings.Join(summary.Notes(), "\n")
	expect.Line(t, notes, "f: 1 row", "semicolons", `culture = "Japan"`, `text from "Body"`, `ignored "id", "culture"`)
	expect.Line(t, notes, "f: skipped", "line 1")
	options.Columns = map[string]string{"txet": "body"}
	if _, _, err := readAll("body\na\n", options); err == nil || !strings.Contains(err.Error(), `did you mean "text"`) {
		t.Errorf("got %v", err)
	}
}

func FuzzReader(f *testing.F) {
	for _, data := range sameAsClean {
		f.Add([]byte(data))
	}
	for data := range refused {
		f.Add([]byte(data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, _, err := readAll(string(data), replies); err != nil && !errors.Is(err, fault.ErrInput) {
			t.Errorf("not an input error: %v", err)
		}
	})
}
