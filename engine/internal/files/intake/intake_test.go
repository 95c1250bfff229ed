package intake

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
)

// read takes a file of testdata by its name, or a text as it stands. It lists the replies in
// short, and gives the notes or the error.
func read(t *testing.T, file string, options Options) (replies, notes string) {
	t.Helper()
	into := &study.Study{}
	into.Concepts = []string{"Time", "Love"}
	options.Stems = []Stem{{"Time", "O tempo é como"}}
	in := New(into, nil, options)
	defer in.Close()
	var err error
	if strings.ContainsAny(file, "\n\x00") {
		err = in.Read(t.Context(), "f", strings.NewReader(file))
	} else {
		err = in.Read(t.Context(), filepath.Join("testdata", file), nil)
	}
	if errors.Is(err, fault.ErrInput) {
		return "", err.Error()
	}
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, cell := range in.Cells {
		for _, r := range cell.replies {
			text, _, err := in.spool.read(r.offset, int(r.length), 0)
			if err != nil {
				t.Fatal(err)
			}
			end := map[provider.Finish]string{provider.CutShort: "(cut)", provider.Refused: "(refused)"}[r.finish]
			line := []string{cell.Concept + "/" + cell.Culture, strings.TrimPrefix(text, "Time is like ") + end}
			for _, given := range r.given {
				if given.name != "respondent" {
					line = append(line, "["+given.name+" "+given.value+"]")
				}
			}
			lines = append(lines, strings.Join(line, " "))
		}
	}
	return strings.Join(lines, "; "), strings.Join(append(in.Notes(), in.Advice()...), "\n")
}

type readCase struct {
	file       string
	options    Options
	want, note string
}

func check(t *testing.T, cases []readCase) {
	t.Helper()
	for _, c := range cases {
		if got, notes := read(t, c.file, c.options); got != c.want || !strings.Contains(notes, c.note) {
			t.Errorf("%s:\n got %s\nwant %s\nand %q in %s", c.file, got, c.want, c.note, notes)
		}
	}
}

func TestOtherToolsExports(t *testing.T) {
	const two = "Time/Japan a kiln.; Time/Japan a loom."
	gemini := func(response string) string { return `{"key":"Time-Japan-1","response":` + response + "}\n" }
	check(t, []readCase{
		{"gemini-batch.jsonl", Options{}, two, `model from "response.modelVersion"`},
		{"label-studio.json", Options{}, two, `text from "annotations"`},
		{"numpy2-vectors.csv", Options{}, two, "embedding"},
		{gemini(`{"candidates":[{"finishReason":"MAX_TOKENS","content":{"parts":[{"text":"a"}]}},{"finishReason":"SAFETY"}]}`),
			Options{}, "Time/Japan a(cut); Time/Japan (refused)", ""},
		{gemini(`{"candidates":[],"promptFeedback":{"blockReason":"PROHIBITED_CONTENT"}}`), Options{}, "Time/Japan (refused)", ""},
		{`{"data":{"concept":"Time","culture":"JP","text":"a"},"annotations":[{"result":[{"type":"choices"}]}]}` + "\n",
			Options{}, "", "--column text=data.text"},
		{"concept,culture,text\nTime,JP,\"[np.str_('a'), np.str_('b')]\"\n", Options{}, "Time/Japan a; Time/Japan b", ""},
	})
}

func TestWideTables(t *testing.T) {
	byCulture := Options{Wide: "culture"}
	check(t, []readCase{
		{"wide-id.csv", byCulture, "Time/U.S. money.; Time/Japan tea.; Time/Indonesia batik.; Time/Brazil samba.", ""},
		{"wide-concept.csv", Options{Wide: "concept"},
			"Time/Japan tea.; Seed/Japan A seed is like hope.; Date/Japan A date is like a dance.; Love/Japan Love is like rain.", ""},
		{"wide-merged-header.csv", byCulture, "Time/Japan tea.; Time/Japan rice.; Time/Japan moss.; Time/Brazil samba.", ""},
		{"wide-form.csv", byCulture, "", `"Email Address", "Name", "Gender" would hold replies for a culture: ` +
			`name the columns that do, as in --replies "Japan,Brazil"`},
		{"wide-form.csv", Options{Wide: "culture", Replies: []string{"Japan,brazil"}},
			"Time/Japan tea.; Time/Brazil samba.", `ignored "Timestamp", "Email Address", "Name", "Gender"`},
		{"wide-form.csv", Options{Wide: "culture", Replies: []string{"Japn"}}, "", `did you mean "Japan"`},
		{",id,seed,date,concept,Japan,notes\n0,r_1,7,2 Jan 2026,Time,tea,it was a dull one\n", byCulture,
			"Time/Japan tea", `ignored "column 1", "id", "seed", "date", "notes"`},
		{"concept,Japan,Unnamed: 2,Yoruba\nTime,tea,rice,yam\n", byCulture, "Time/Japan tea; Time/Japan rice; Time/Yoruba yam", ""},
		{"concept,Japan,Occupation\nTime,Time is like tea.,nurse\n", byCulture, "", `"Occupation" would hold replies`},
		{"culture,Age,Name\nJapan,Age is like wine.,A name is like a coat.\n", Options{Wide: "concept"},
			"Age/Japan Age is like wine.; Name/Japan A name is like a coat.", ""},
	})
}

func TestReadingsComeOnlyWhereTheyAreAskedFor(t *testing.T) {
	const file = "concept,culture,text,image,moral,language\nTime,BR,Time is like a raft.,raft,drifts,pt-BR\nTime,BR,,river,NA,yoruba\n"
	check(t, []readCase{
		{file, Options{Columns: map[string]string{"image": "image", "lesson": "moral"}},
			"Time/Brazil a raft. [image raft] [lesson drifts] [language Portuguese]; Time/Brazil river [image river] [language Yoruba]", ""},
		{file, Options{SkipEmpty: true}, "Time/Brazil a raft. [language Portuguese]", "--column image=image"},
		{
			"concept,culture,thing\nTime,BR,raft\n",
			Options{Columns: map[string]string{"image": "thing"}},
			"Time/Brazil raft [image raft]",
			"",
		},
		{`{"concept":"Time","culture":"BR","text":["a","b"],"i":"c"}` + "\n", Options{Columns: map[string]string{"image": "i"}},
			"", "one image cannot serve a list of 2 texts"},
	})
}

func TestPeoplesFilesComeInAsTheyAre(t *testing.T) {
	people := func(culture string) Options {
		options := Options{People: "p", Renames: map[string]string{"时间": "Time"}}
		if culture != "" {
			options.Constants = map[string]string{"culture": culture}
		}
		return options
	}
	check(t, []readCase{
		{
			"tenor\tvehicle\n时间\t流水\n白云\t棉花\n", people("China"), "Time/China 流水 [image 流水]",
			"concepts that the study's models were not asked",
		},
		{"proverb\nA guest is a cloud.\n", people("India"), "/India A guest is a cloud.", "no concept"},
		{"proverb\nA guest is a cloud.\n", people(""), "", "--set culture=Brazil"},
		{"Timestamp,Email,Which country did you grow up in?,Finish this: Time is like…,Love is like ___,Time taken\n" +
			"2026/01/02,a@example.org,Japan,tea,rain,3 minutes\n2026/01/03,b@example.org,Brazil,,a drum,long\n", people(""),
			"Time/Japan tea; Love/Japan rain; Love/Brazil a drum", `ignored "Timestamp", "Email", "Time taken"`},
		{"Carimbo,O tempo é como…\n1,um rio\n", people("Brazil"), "Time/Brazil um rio", ""},
		{"Carimbo,Pergunta\n1,um rio\n", people("Brazil"), "", `--rename "QUESTION=Time"`},
	})
}

func TestALastHeadingThatIsMergedKeepsItsColumns(t *testing.T) {
	book := excelize.NewFile()
	var file strings.Builder
	err := errors.Join(
		book.SetSheetRow("Sheet1", "A1", &[]string{"concept", "Brazil", "Japan"}),
		book.SetSheetRow("Sheet1", "A2", &[]string{"Time", "samba", "tea", "rice"}),
		book.MergeCell("Sheet1", "C1", "D1"),
		book.Write(&file))
	if err != nil {
		t.Fatal(err)
	}
	check(t, []readCase{{file.String(), Options{Wide: "culture"}, "Time/Brazil samba; Time/Japan tea; Time/Japan rice", ""}})
}
