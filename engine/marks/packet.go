package marks

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/fault"
	"github.com/troposcope/troposcope/engine/internal/prose"
	"github.com/troposcope/troposcope/engine/internal/review"
	"github.com/troposcope/troposcope/engine/internal/review/packet"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/engine/views"
)

// PacketOptions say what to send to a reviewer.
type PacketOptions struct {
	// Query limits the samples that are drawn from. Its Limit is how many are drawn.
	Query views.Query
	// Reviewer's own labels are not asked for again. Without a name, the packet asks for one.
	Reviewer string
	// Workbook writes an xlsx file in the place of a page.
	Workbook bool
}

const largestPacket = 5000

// WritePacket writes the head of the blind queue as one file for a reviewer, and returns what it holds of that queue.
func WritePacket(ctx context.Context, v *views.View, w io.Writer, options PacketOptions) (Queue, error) {
	limit := options.Query.Limit
	if limit < 1 || limit > largestPacket {
		return Queue{}, fault.Input("a packet holds from 1 to %d samples, not %d", largestPacket, limit)
	}
	queue, err := BlindQueue(ctx, v, options.Reviewer, options.Query)
	if err != nil {
		return queue, err
	}
	if queue.Waiting = queue.Waiting[:min(len(queue.Waiting), limit)]; len(queue.Waiting) == 0 {
		return queue, fault.Input("%s has no sample to label under these filters", v.Name())
	}
	p, anonymous := &packet.Packet{Reviewer: reviewerName(options.Reviewer)}, review.Anonymizer(v.Values(sample.Model, nil))
	for _, id := range queue.Waiting {
		s, errSample := v.Sample(ctx, id)
		background, err := Background(ctx, v, id)
		if err := cmp.Or(errSample, err); err != nil {
			return queue, err
		}
		item, rubric := packetItem(&s, background, anonymous), Rubric(v, s.Facets)
		same := func(r sample.Rubric) bool {
			return r.Question == rubric.Question && slices.Equal(r.Labels, rubric.Labels)
		}
		if item.Rubric = slices.IndexFunc(p.Rubrics, same); item.Rubric < 0 {
			item.Rubric, p.Rubrics = len(p.Rubrics), append(p.Rubrics, rubric)
		}
		item.Code = packet.Code(id, queue.Basis)
		p.Items = append(p.Items, item)
	}
	if options.Workbook {
		return queue, p.WriteWorkbook(w)
	}
	return queue, p.WritePage(w)
}

// packetItem shows of a grid's sample only what was read, since a preamble or a prompt may tell the model or the remedy.
func packetItem(s *sample.Sample, background []figure.Line, anonymous func(string) string) packet.Item {
	culture := s.Facets.Get(sample.Culture)
	if culture == study.DefaultCulture {
		culture = "no culture named"
	}
	item := packet.Item{Heading: plain.Line(prose.Join(" · ", s.Facets.Get(sample.Concept), culture, s.Facets.Get(sample.Language))), Text: s.Text}
	if s.Facets.Get(sample.Concept) == "" {
		background, item.Text = append(slices.Clip(background), figure.Line{Label: "Prompt", Text: s.Prompt}), s.Reply.Text
	}
	for _, line := range background {
		item.Background = append(item.Background, figure.Line{Label: line.Label, Text: plain.Text(anonymous(line.Text))})
	}
	item.Text, _ = sample.Unformatted(plain.Text(anonymous(item.Text)), nil)
	return item
}
