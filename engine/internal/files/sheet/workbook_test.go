package sheet

import (
	"archive/zip"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/troposcope/troposcope/engine/fault"
)

// workbookOf saves, through another library, what the steps put in a new workbook.
func workbookOf(t testing.TB, steps func(f *excelize.File) []error) string {
	t.Helper()
	f := excelize.NewFile()
	defer f.Close()
	var out strings.Builder
	if err := errors.Join(append(steps(f), f.Write(&out))...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func put(f *excelize.File, place string, values ...any) error {
	return putIn(f, "Sheet1", place, values...)
}

func putIn(f *excelize.File, sheet, place string, values ...any) error {
	_, err := f.NewSheet(sheet)
	return errors.Join(err, f.SetSheetRow(sheet, place, &values))
}

func cleanWorkbook(t testing.TB) string {
	return workbookOf(t, func(f *excelize.File) []error {
		return []error{
			put(f, "A1", "About these replies"),
			putIn(f, "Replies", "B1", "My replies"),
			putIn(f, "Replies", "B3", "Culture", "Text", "Score"),
			putIn(f, "Replies", "B4", "NA", "A café, \"warm\"\r\nand dim", 1234.5),
			putIn(f, "Replies", "B6", "None", nil, "#NULL!"),
			f.SetCellRichText("Replies", "C6", []excelize.RichTextRun{
				{Text: `A 5" `},
				{Text: "nail", Font: &excelize.Font{Bold: true}},
			}),
		}
	})
}

func TestAWorkbookReadsAsTheCleanFile(t *testing.T) {
	got, summary, err := readAll(cleanWorkbook(t), replies)
	if diff := cmp.Diff(cleanRows, got); diff != "" {
		t.Fatalf("%v\n%s", err, diff)
	}
	if want := `read the sheet "Replies" and not "Sheet1"`; summary.Remarks[0] != want {
		t.Errorf("got %q", summary.Remarks)
	}
}

func TestMergedCellsAndDatesReadAsTheyLook(t *testing.T) {
	got, _, err := readAll(workbookOf(t, func(f *excelize.File) []error {
		return []error{
			put(f, "A1", "culture", "text"), put(f, "A2", "Japan", "a"), put(f, "B3", time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)),
			put(f, "B4", `mergeCell ref="A2:A9"`), f.MergeCell("Sheet1", "A2", "A3"),
		}
	}), replies)
	if diff := cmp.Diff([]string{"Japan|a|", "Japan|2026-03-04|", `|mergeCell ref="A2:A9"|`}, got); diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestFaultyWorkbooksGetAMessage(t *testing.T) {
	twoTables := workbookOf(t, func(f *excelize.File) []error {
		return []error{put(f, "A1", "text"), put(f, "A2", "a"), putIn(f, "More", "A1", "text"), putIn(f, "More", "A2", "b")}
	})
	wordForNumber := workbookOf(t, func(f *excelize.File) []error {
		return []error{put(f, "A1", "text", "score"), put(f, "A2", "a", "many"), put(f, "A3", "b")}
	})
	for want, data := range map[string]string{
		"choose with --sheet":   twoTables,
		`row 2, column "score"`: wordForNumber,
		"cut short":             twoTables[:len(twoTables)/2],
		"not an xlsx workbook":  zipOf(t, "word/document.xml", 10),
		"200 times its size":    zipOf(t, "xl/workbook.xml", 24<<20),
	} {
		if _, _, err := readAll(data, replies); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	options := replies
	options.Sheet = "more"
	if got, _, err := readAll(twoTables, options); len(got) != 1 || got[0] != "|b|" {
		t.Errorf("the chosen sheet gave %q, %v", got, err)
	}
}

// FuzzWorksheet changes the XML within a workbook, since a changed zip only fails its checksum.
func FuzzWorksheet(f *testing.F) {
	f.Add(`<worksheet><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c t="inlineStr"><is><t>score</t></is></c></row>` +
		`<row><c r="A2" s="1"><v>46000.5</v></c><c r="B2"><f>1+1</f><v>2</v></c></row><row><c r="B3" t="b"><v>1</v></c></row>` +
		`<row><c t="str"><v>a_x000D_</v></c></row></sheetData><mergeCell ref="A2:A3"/></worksheet>`)
	f.Fuzz(func(t *testing.T, worksheet string) {
		var out strings.Builder
		archive := zip.NewWriter(&out)
		for name, text := range map[string]string{
			"xl/workbook.xml":            `<workbook><sheets><sheet name="s" id="1"/></sheets></workbook>`,
			"xl/_rels/workbook.xml.rels": `<Relationship Id="1" Target="s.xml"/>`,
			"xl/sharedStrings.xml":       `<si><t>text</t></si>`,
			"xl/styles.xml":              `<styleSheet><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>`,
			"xl/s.xml":                   worksheet,
		} {
			part, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
			_, _ = io.WriteString(part, text)
		}
		archive.Close()
		if _, _, err := readAll(out.String(), replies); err != nil && !errors.Is(err, fault.ErrInput) {
			t.Errorf("not an input error: %v", err)
		}
	})
}

func zipOf(t *testing.T, name string, size int64) string {
	t.Helper()
	var out strings.Builder
	archive := zip.NewWriter(&out)
	part, err := archive.Create(name)
	if err == nil {
		_, err = io.CopyN(part, &endless{body: " "}, size)
	}
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
