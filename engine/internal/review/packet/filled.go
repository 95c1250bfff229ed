package packet

import "github.com/troposcope/troposcope/engine/internal/files/sheet"

// HoldsAnswers reports whether a file has a label or a note for a packet's sample, even one that [Read] would refuse.
func HoldsAnswers(path string) bool {
	// Another table may be huge, and a packet's first code is near its top.
	const mostRowsBeforeACode = 100
	file, err := sheet.Open(path, sheet.Options{Fields: fields})
	if err != nil {
		return false
	}
	defer file.Close()
	rows, isPacket := 0, false
	for row, err := range file.Rows() {
		if rows++; err != nil || !isPacket && rows > mostRowsBeforeACode {
			return isPacket // what cannot be read of a packet may hold answers
		}
		_, _, isCode := splitCode(row.Text(itemField))
		if isPacket = isPacket || isCode; isCode && row.Text(labelField)+row.Text(noteField) != "" {
			return true
		}
	}
	return false
}
