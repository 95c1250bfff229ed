package views

import (
	"context"
	"fmt"
	"slices"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/table"
)

var samplesInfo = table.Info{
	Name: "samples", Title: "Samples", Long: true,
	About: "Every reply, with what was read from it. Only those that are ok and not excluded enter a statistic.",
}

type sampleRow struct {
	Index     int           `col:"index"         about:"The sample's number among those of its prompt, from 0."`
	Status    sample.Status `col:"status"        about:"ok, refused, truncated, unread, failed, or superseded by another prompt."`
	Text      string        `col:"text"          about:"What was read from the reply, or a reviewer's correction."`
	Reply     string        `col:"reply"         about:"The whole reply."`
	Prompt    string        `col:"prompt"        about:"The prompt."`
	Served    string        `col:"served"        about:"The model version that the server reported."`
	Input     table.Number  `col:"input_tokens,int"  about:"Billed tokens of the prompt. A reply with several samples has its tokens on the first."`
	Output    table.Number  `col:"output_tokens,int" about:"Billed tokens of the reply, thinking included."`
	Corrected bool          `col:"corrected"     about:"Whether a reviewer corrected the text."`
	Excluded  bool          `col:"excluded"      about:"Whether a reviewer set the sample aside."`
	Error     string        `col:"error"         about:"Why a failed sample failed."`
}

// SamplesTable is the part of the `samples` table that some groups fill.
func (s *State) SamplesTable(ctx context.Context, groups []*audit.Group) (*table.Table, error) {
	var rows []sampleRow
	var facets []sample.Facets
	for _, group := range groups {
		samples, err := s.Data.Samples(ctx, group)
		if err != nil {
			return nil, err
		}
		for i := range samples {
			one := &samples[i]
			rows = append(rows, sampleRow{
				one.Index, one.Status, one.Text, one.Reply.Text, one.Prompt, one.Reply.Served,
				tokens(one.Reply.Usage.Input), tokens(one.Reply.Usage.Output), one.Corrected, one.Excluded, one.Failure,
			})
			facets = append(facets, group.Facets)
		}
	}
	return audit.WithFacets(table.Of(samplesInfo, rows), audit.FacetNames(s.Groups(nil)), facets), nil
}

func tokens(count int) table.Number {
	if count == 0 {
		return table.Undefined("not reported")
	}
	return table.Num(float64(count))
}

// Sample reads one sample.
func (v *View) Sample(ctx context.Context, id sample.ID) (sample.Sample, error) {
	_, found, err := v.State().Locate(ctx, id)
	return found, err
}

// Locate finds a sample, with its readings, and its group.
func (s *State) Locate(ctx context.Context, id sample.ID) (*audit.Group, sample.Sample, error) {
	key, _, _ := corpus.SplitID(id)
	for _, group := range s.Data.GroupsOf(key) {
		samples, err := s.Data.Read(ctx, group)
		if err != nil {
			return nil, sample.Sample{}, err
		}
		if i := slices.IndexFunc(samples, func(one sample.Sample) bool { return one.ID == id }); i >= 0 {
			return group, samples[i], nil
		}
	}
	return nil, sample.Sample{}, fmt.Errorf("the study %s has no sample %s", s.Record.Handle, id)
}
