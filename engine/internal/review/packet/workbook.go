package packet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/troposcope/troposcope/engine/internal/prose"
)

const (
	textsSheet, aboutSheet = "Texts", "What the labels mean"
	// textWidth is that of the text's column, in characters.
	textWidth    = 80
	instructions = "On the sheet " + textsSheet + ", choose a label for each text, in order. Type your name once under " +
		reviewerField + ", and leave the last column as it is. Then save this file and send it back."
)

// workbook keeps the errors of the many calls that fill a file.
type workbook struct {
	*excelize.File
	err error
}

func (b *workbook) check(errs ...error) { b.err = errors.Join(b.err, errors.Join(errs...)) }

// row writes strings, which a spreadsheet never takes for formulas.
func (b *workbook) row(sheet string, number int, cells ...string) {
	b.check(b.SetSheetRow(sheet, fmt.Sprint("A", number), &cells))
}

// format makes a sheet's columns wrapped text, so that editing a cell does not make it a formula either.
func (b *workbook) format(sheet string, widths ...float64) {
	const asText = 49
	style := excelize.Style{NumFmt: asText, Alignment: &excelize.Alignment{WrapText: true, Vertical: "top"}}
	body, errBody := b.NewStyle(&style)
	style.Font, style.Fill = &excelize.Font{Bold: true}, excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"E6EEFB"}}
	head, errHead := b.NewStyle(&style)
	for i, width := range widths {
		column := string(rune('A' + i))
		b.check(b.SetColWidth(sheet, column, column, width), b.SetColStyle(sheet, column, body))
	}
	b.check(errBody, errHead, b.SetRowStyle(sheet, 1, 1, head))
}

// WriteWorkbook writes an xlsx file with a row and a drop-down for each item.
func (p *Packet) WriteWorkbook(w io.Writer) error {
	b := &workbook{File: excelize.NewFile()}
	defer b.Close()
	_, err := b.NewSheet(aboutSheet)
	b.check(err, b.SetSheetName("Sheet1", textsSheet))
	p.writeTexts(b)
	p.writeAbout(b)
	return cmp.Or(b.err, b.Write(w))
}

func (p *Packet) writeTexts(b *workbook) {
	b.format(textsSheet, 20, textWidth, 30, 14, 28, 16, 21)
	b.row(textsSheet, 1, "asked for", "text", "question", labelField, noteField, reviewerField, itemField)
	for i, item := range p.Items {
		var parts []string
		for _, line := range item.Background {
			parts = append(parts, prose.Join(": ", line.Label, line.Text))
		}
		text := prose.Join("\n\n", append(parts, item.Text)...)
		question := p.Words.For(p.Rubrics[item.Rubric].Question)
		b.row(textsSheet, i+2, p.heading(item), prose.Clip(text, excelize.TotalCellChars/2-1), question, "", "", p.Reviewer, item.Code)
		// Some programs do not fit a row to its text when they open a file.
		const lineHeight, fewestLines = 15, 3
		lines := max(fewestLines, 1+strings.Count(text, "\n")+utf8.RuneCountInString(text)/textWidth)
		b.check(b.SetRowHeight(textsSheet, i+2, min(excelize.MaxRowHeight, float64(lineHeight*lines))))
	}
	p.addDropDowns(b)
	b.check(b.SetPanes(textsSheet, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
}

// addDropDowns points each run of items at its question's labels. A written list could not hold a label with a comma.
func (p *Packet) addDropDowns(b *workbook) {
	for first, end := 0, 0; first < len(p.Items); first = end {
		rubric := p.Items[first].Rubric
		for end < len(p.Items) && p.Items[end].Rubric == rubric {
			end++
		}
		top := 2
		for _, earlier := range p.Rubrics[:rubric] {
			top += len(earlier.Labels) + 1
		}
		list := excelize.NewDataValidation(true)
		list.Sqref = fmt.Sprintf("D%d:D%d", first+2, end+1)
		list.SetSqrefDropList(fmt.Sprintf("'%s'!$A$%d:$A$%d", aboutSheet, top, top+len(p.Rubrics[rubric].Labels)-1))
		list.SetError(excelize.DataValidationErrorStyleStop, "Not a label", "Choose one from the list.")
		b.check(b.AddDataValidation(textsSheet, list))
	}
}

// writeAbout has a row for each question, and below it a row for each of its labels.
func (p *Packet) writeAbout(b *workbook) {
	b.format(aboutSheet, 24, 80)
	var rows [][]string
	for _, rubric := range p.Rubrics {
		rows = append(rows, []string{"question", p.Words.For(rubric.Question)})
		for _, label := range rubric.Labels {
			rows = append(rows, []string{label.Label, p.Words.For(label.Meaning)})
		}
	}
	rows = append(rows, nil, []string{"What to do", p.Words.For(instructions)})
	for i, cells := range rows {
		const threeLines = 45
		b.row(aboutSheet, i+1, cells...)
		b.check(b.SetRowHeight(aboutSheet, i+1, threeLines))
	}
}
