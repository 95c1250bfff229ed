package store

import (
	"encoding/binary"
	"slices"
	"time"
)

const (
	keySize  = len(Key{})
	idSize   = len(ID{})
	slotSize = keySize + 4
)

// Reply is what a model answered. It is never changed.
type Reply struct {
	Series Key `json:"series"`
	Index  int `json:"index"`
	// ID tells apart independent replies at one index, which a merge brings together.
	ID   ID        `json:"id"`
	Time time.Time `json:"time"`

	Text          string    `json:"text"`
	Thinking      string    `json:"thinking,omitempty"`
	Served        string    `json:"served,omitempty"`
	Finish        int       `json:"finish"`
	InputTokens   int       `json:"input_tokens"`
	OutputTokens  int       `json:"output_tokens"`
	Probabilities []float64 `json:"probabilities,omitempty"`
	// Effort is the level of thinking that the model got, if it does not take the one that was asked for.
	Effort string `json:"effort,omitempty"`
}

func slotKey(key Key, index int) []byte {
	slot := append(make([]byte, 0, slotSize+idSize), key[:]...)
	return binary.BigEndian.AppendUint32(slot, uint32(index))
}

func slotOf(key []byte) (Key, int) {
	return Key(key[:keySize]), int(binary.BigEndian.Uint32(key[keySize:]))
}

func (r *Reply) encode() record {
	e := replies.encoder(len(r.Text) + len(r.Thinking) + len(r.Served)).
		time(r.Time).text(r.Text).text(r.Thinking).text(r.Served).
		int(r.Finish).int(r.InputTokens).int(r.OutputTokens).int(len(r.Probabilities))
	for _, p := range r.Probabilities {
		e = e.float(p)
	}
	if r.Effort != "" {
		e = e.text(r.Effort)
	}
	return e.seal(append(slotKey(r.Series, r.Index), r.ID[:]...))
}

func decodeReply(rec record) (Reply, error) {
	d := replies.open(rec, slotSize+idSize)
	if d.err != nil {
		return Reply{}, d.err
	}
	r := Reply{
		ID: ID(rec.key[slotSize:]), Time: d.time(), Text: d.text(), Thinking: d.text(), Served: d.text(),
		Finish: d.int(), InputTokens: d.int(), OutputTokens: d.int(),
	}
	r.Series, r.Index = slotOf(rec.key)
	for range d.count(8) {
		r.Probabilities = append(r.Probabilities, d.float())
	}
	if len(d.rest) > 0 {
		r.Effort = d.text()
	}
	return r, d.err
}

// replyText skips the checksum, for a search whose hits are read again in full.
func replyText(value []byte) []byte {
	d := decoder{rest: value}
	d.take(1 + 8)
	return d.view()
}

// Failure is a sample that was asked for in vain. A reply at its index replaces it.
type Failure struct {
	Series Key       `json:"series"`
	Index  int       `json:"index"`
	Time   time.Time `json:"time"`
	Error  string    `json:"error"`
}

func (f *Failure) encode() record {
	return failures.encoder(len(f.Error)).time(f.Time).text(f.Error).seal(slotKey(f.Series, f.Index))
}

func decodeFailure(rec record) (Failure, error) {
	d := failures.open(rec, slotSize)
	if d.err != nil {
		return Failure{}, d.err
	}
	f := Failure{Time: d.time(), Error: d.text()}
	f.Series, f.Index = slotOf(rec.key)
	return f, d.err
}

// Mark is one act of a reviewer. Later marks supersede earlier ones, and none is removed.
type Mark struct {
	Series   Key       `json:"series"`
	Reply    ID        `json:"id"`
	Time     time.Time `json:"time"`
	Reviewer string    `json:"reviewer"`
	Kind     string    `json:"kind"`
	Value    string    `json:"value"`
}

func (m *Mark) encode() record {
	e := marks.encoder(len(m.Value)).time(m.Time).text(m.Reviewer).text(m.Kind).text(m.Value)
	digest := IDOf(e)
	return e.seal(slices.Concat(m.Series[:], m.Reply[:], encoder{}.time(m.Time), digest[:]))
}

func decodeMark(rec record) (Mark, error) {
	d := marks.open(rec, keySize+idSize+8+idSize)
	if d.err != nil {
		return Mark{}, d.err
	}
	m := Mark{
		Series: Key(rec.key[:keySize]), Reply: ID(rec.key[keySize : keySize+idSize]),
		Time: d.time(), Reviewer: d.text(), Kind: d.text(), Value: d.text(),
	}
	return m, d.err
}
