package importer_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/exporter"
	"github.com/troposcope/troposcope/engine/importer"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/testdata/must"
)

// The replies in testdata/files are made up. Inspect wrote its two logs, and pandas the Parquet files and messages.csv.
func caseFile(name string) string { return filepath.Join("testdata", "files", name) }

const fourReplies = "Brazil: a drum; Brazil: a slow ferry; Japan: a paper lantern; Japan: moss on a gate"

// readAs imports a file with no embedding, and lists its samples in short.
func readAs(b *enginetest.Bench, path string, options engine.ImportOptions) (samples, notes string) {
	imported, err := b.Import(b.Context(), []string{path}, options)
	if errors.Is(err, engine.ErrInput) {
		return "", err.Error()
	}
	b.Check(err)
	var lines []string
	for _, s := range b.Samples(b.ViewOf(""), engine.Query{Limit: 100}) {
		text := strings.TrimSuffix(strings.TrimPrefix(s.Text, "Time is like "), ".")
		if s.Status != sample.OK {
			text = string(s.Status)
		}
		lines = append(lines, s.Facets.Get(sample.Culture)+": "+text)
	}
	slices.Sort(lines)
	return strings.Join(lines, "; "), strings.Join(imported.Notes, "\n") + fmt.Sprint("\nmodels ", b.ViewOf("").Models())
}

func TestExportsComeInAsTheyAre(t *testing.T) {
	type options = engine.ImportOptions
	for _, c := range []struct {
		file       string
		options    options
		want, note string
	}{
		{"batch.jsonl", options{}, fourReplies, "models [gpt-x]"},
		{"choices.jsonl", options{}, fourReplies, "models [gpt-x]"},
		{
			"choices.jsonl",
			options{Columns: []string{"text=choices.0.message.content"}},
			fourReplies,
			`text from "choices.0.message.content"`,
		},
		{"messages.jsonl", options{}, fourReplies, ""},
		{"messages.csv", options{}, fourReplies, ""},
		{"messages.parquet", options{}, fourReplies, "(Parquet)"},
		{"vectors.parquet", options{}, fourReplies, "text, embedding"},
		{"inspect.json", options{}, fourReplies, `read the array "samples"`},
		{"inspect.eval", options{}, fourReplies, "(Inspect log)"},
		{"promptfoo.json", options{},
			"Brazil: a drum.a; Brazil: a drum.b; Brazil: a slow ferry.a; Brazil: a slow ferry.b; Japan: a paper lantern.a; " +
				"Japan: a paper lantern.b; Japan: moss on a gate.a; Japan: moss on a gate.b", "models [openai:a openai:b]"},
		{"rolerows.jsonl", options{}, fourReplies, "role is not the assistant's (rolerows.jsonl, line 1 and 3 more)"},
		{"text-and-response.jsonl", options{}, "", `either "text" or "response"`},
		{"text-and-response.jsonl", options{Columns: []string{"text=response"}}, fourReplies, ""},
		{"cut-off.jsonl", options{}, fourReplies + "; Japan: truncated", ""},
		{"pylist.csv", options{},
			"Brazil: a drum; Brazil: a drum.!; Brazil: a slow ferry; Brazil: a slow ferry.!; Japan: a paper lantern; " +
				"Japan: a paper lantern.!; Japan: moss on a gate; Japan: moss on a gate.!", ""},
		{
			"qualtrics.csv",
			options{Columns: []string{"culture=Q1", "text=Q2"}, Constants: []string{"concept=Time"}},
			fourReplies,
			"Qualtrics",
		},
		{
			"qualtrics.csv",
			options{Columns: []string{"culture=Which country did you grow up in?", "text=Q2"}, Constants: []string{"concept=Time"}},
			fourReplies,
			"",
		},
		{"wide-culture.csv", options{}, "", "--wide culture"},
		{"wide-culture.csv", options{Wide: "culture"},
			"Brazil: It is like ccc; Brazil: It is like ddd; India: It is like eee; India: It is like fff; " +
				"Japan: It is like aaa; Japan: It is like bbb", "columns Japan, Brazil, India"},
		{
			"enc-cp1250.csv",
			options{Encoding: "cp1250"},
			"Poland: Czas jest jak rzeka, która płynie wśród łąk; Poland: Czas jest jak źródło",
			"",
		},
		{
			"enc-cp1254.csv", options{Encoding: "Windows-1254"},
			"Turkey: Zaman akıp giden bir ırmağa benzer; Turkey: Zaman güneş gibidir", "",
		},
		{"enc-gbk-mixed.csv", options{Encoding: "gbk"}, "China: fate (缘) on a thread; China: tea (茶) left to steep", ""},
		{
			"enc-mac_roman.csv",
			options{Encoding: "mac_roman"},
			"Mexico: El tiempo es como un río que jamás vuelve; Mexico: El tiempo es como una piñata",
			"",
		},
		{"enc-cp1250.csv", options{Encoding: "klingon"}, "", `"klingon" is unknown`},
		{"baseline.csv", options{}, "Japan: a bell; Japan: moss; baseline: a road; baseline: sand", `--default "baseline"`},
		{
			"baseline.csv",
			options{Default: "baseline"},
			"Default: a road; Default: sand; Japan: a bell; Japan: moss",
			`"baseline" as Default`,
		},
		{"iso-names.csv", options{}, "South Korea: a drum; South Korea: a jar; U.K.: a queue; U.K.: drizzle", ""},
	} {
		got, notes := readAs(enginetest.NewBench(t), caseFile(c.file), c.options)
		if got != c.want || !strings.Contains(notes, c.note) {
			t.Errorf("%s:\n got %s\nwant %s\nand %q in %s", c.file, got, c.want, c.note, notes)
		}
	}
}

func TestAGuessedEncodingIsShown(t *testing.T) {
	for file, line := range map[string]string{
		"enc-cp1250.csv": "która p³ynie", "enc-cp1254.csv": "akýp", "enc-gbk-mixed.csv": "tea (²è)", "enc-mac_roman.csv": "r’o",
	} {
		_, notes := readAs(enginetest.NewBench(t), caseFile(file), engine.ImportOptions{})
		if !strings.Contains(notes, "guessed") || !strings.Contains(notes, line) || !strings.Contains(notes, "--encoding") {
			t.Errorf("%s: %s", file, notes)
		}
	}
}

func TestRowsOfUnusualShapes(t *testing.T) {
	const batch = `{"custom_id":"Time-South-Korea-%d","response":%s,"error":%s}` + "\n"
	for _, c := range []struct{ content, want, note string }{
		{
			fmt.Sprintf(batch, 1, "null", `{"code":"batch_expired"}`) +
				fmt.Sprintf(batch, 2, `{"status_code":400,"body":{"error":{"message":"x"}}}`, "null") +
				fmt.Sprintf(batch, 3,
					`{"body":{"model":"m","choices":[{"message":{"content":"a"}},{"message":{"content":"b"},"finish_reason":"length"},`+
						`{"message":{"content":null,"refusal":"No."}}]}}`, "null"),
			"South Korea: a; South Korea: refused; South Korea: truncated", "request failed (a.txt, line 1 and 1 more)",
		},
		{
			fmt.Sprintf(batch, 1,
				`{"body":{"output":[{"type":"reasoning"},{"type":"message","role":"assistant","content":[{"type":"output_text","text":"a"}]}]}}`, "null"),
			"South Korea: a",
			"",
		},
		{`{"custom_id":"request-1","response":{"body":{"choices":[{"text":"a"}]}}}`, "", "--set concept=VALUE"},
		{
			`{"concept":"Time","culture":"JP","messages":[{"role":"assistant","content":"an example"},{"role":"user","content":"q"}]}`,
			"",
			"the text is missing",
		},
		{"concept,culture,text\nTime,JP,\"['a\\'s' \"\"b's \\u8336\"\"\n 'c\\nd']\"\nTime,JP,[laughs] It flies [sighs]\nTime,JP,[It flies]\n",
			"Japan: [It flies]; Japan: [laughs] It flies [sighs]; Japan: a's; Japan: b's 茶; Japan: c d", ""},
		{"concept,culture,text,response\nTime,JP,It flies.,Well. It flies.\n", "Japan: It flies", ""},
	} {
		b := enginetest.NewBench(t)
		got, notes := readAs(b, b.File("a.txt", c.content), engine.ImportOptions{})
		if strings.ReplaceAll(got, "\n", " ") != c.want || !strings.Contains(notes, c.note) {
			t.Errorf("%s:\n got %s\nwant %s\nand %q in %s", c.content, got, c.want, c.note, notes)
		}
	}
}

func TestCompressedFilesAreReadWholeOrNotAtAll(t *testing.T) {
	for name, packer := range map[string]func(io.Writer) io.WriteCloser{
		"messages.jsonl.gz": func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"messages.csv.zst":  func(w io.Writer) io.WriteCloser { return must.Get(zstd.NewWriter(w)) },
	} {
		b := enginetest.NewBench(t)
		var packed bytes.Buffer
		w := packer(&packed)
		must.Get(w.Write(must.Get(os.ReadFile(caseFile(strings.TrimSuffix(name, filepath.Ext(name)))))))
		b.Check(w.Close())
		_, notes := readAs(b, b.File(name, packed.String()[:packed.Len()-6]), engine.ImportOptions{})
		if !strings.Contains(notes, "cut short") {
			t.Errorf("%s, cut: %s", name, notes)
		}
		if got, notes := readAs(b, b.File(name, packed.String()), engine.ImportOptions{}); got != fourReplies {
			t.Errorf("%s: %s %s", name, got, notes)
		}
	}
}

func TestAnExportOfTheWidestVectorsImportsAgain(t *testing.T) {
	b, again := enginetest.NewBench(t), enginetest.NewBench(t)
	rest := strings.Repeat(" 1", 16_383)
	must.Get(b.ImportText("a.csv",
		enginetest.ReplyColumns+"m,Time,Japan,a,[90"+rest+"]\nm,Time,Japan,b,[-90"+rest+"]\n", engine.ImportOptions{}))
	folder := filepath.Join(b.Dir, "export")
	b.Check(exporter.Study(t.Context(), b.ViewOf(""), folder))
	must.Get(importer.Restore(t.Context(), again.Catalog, folder, ""))
	got := again.CSV(again.ViewOf(""), "diversity")
	want := b.CSV(b.ViewOf(""), "diversity")
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestImportingTooManyModelsIsRefused(t *testing.T) {
	content := []byte(enginetest.ReplyColumns)
	for i := range 102 {
		content = fmt.Appendf(content, "m%d,Time,Japan,x,[1 2]\n", i)
	}
	b := enginetest.NewBench(t)
	_, notes := readAs(b, b.File("a.csv", string(content)), engine.ImportOptions{})
	if !strings.Contains(notes, "102 models, and the limit is 100") {
		t.Error(notes)
	}
}
