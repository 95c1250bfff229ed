package marks

import (
	"context"
	"io"
	"slices"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/figure"
	"github.com/troposcope/troposcope/engine/internal/review"
	"github.com/troposcope/troposcope/engine/internal/review/packet"
	"github.com/troposcope/troposcope/engine/internal/review/page"
	"github.com/troposcope/troposcope/engine/plain"
	"github.com/troposcope/troposcope/engine/sample"
	"github.com/troposcope/troposcope/engine/views"
)

// PacketOptions say what to send to a reviewer.
type PacketOptions struct {
	// Query limits the samples that are drawn from. Its Limit is how many are drawn.
	Query views.Query
	// Reviewer's own labels are not asked for again. Without a name, the packet asks for one.
	Reviewer string
	// Language is that of the packet's own text, and Words the path of a sheet with its phrases in that language.
	Language, Words string
	Format          PacketFormat
	// Lessons asks for each text's lesson in place of a label, and does not show its culture.
	Lessons bool
}

// PacketFormat is what is written of a packet.
type PacketFormat int

// WordsSheet holds no sample, but the phrases of the page for a speaker to translate.
const (
	Page PacketFormat = iota
	Workbook
	WordsSheet
)

// Packed is what went into a packet.
type Packed struct {
	Queue
	// Notes say how far the packet is in its reviewer's language.
	Notes []string
}

const largestPacket = 5000

// WritePacket writes the head of the blind queue as one file for a reviewer.
func WritePacket(ctx context.Context, v *views.View, w io.Writer, options PacketOptions) (Packed, error) {
	limit := options.Query.Limit
	if limit < 1 || limit > largestPacket {
		return Packed{}, fault.Input("a packet holds from 1 to %d samples, not %d", largestPacket, limit)
	}
	words, err := page.NewWords(options.Language, options.Words)
	if err != nil {
		return Packed{}, err
	}
	kind := sample.Label
	if options.Lessons {
		kind = sample.LessonChoice
	}
	queue, err := queueFor(ctx, v, options.Reviewer, options.Query, kind)
	if err != nil {
		return Packed{}, err
	}
	if queue.Waiting = queue.Waiting[:min(len(queue.Waiting), limit)]; len(queue.Waiting) == 0 {
		return Packed{}, fault.Input("%s has no sample to label under these filters", v.Name())
	}
	s := v.Study()
	p := &packet.Packet{Reviewer: reviewerName(options.Reviewer), Metaphors: s.Kind == "grid" && s.Read != "whole", Words: words}
	if err := addItems(ctx, v, p, queue, kind); err != nil {
		return Packed{}, err
	}
	switch options.Format {
	case Page:
		err = p.WritePage(w)
	case Workbook:
		err = p.WriteWorkbook(w)
	case WordsSheet:
		return Packed{Queue: queue}, words.WriteSheet(w, p.WritePage)
	}
	return Packed{queue, words.Notes()}, err
}

func addItems(ctx context.Context, v *views.View, p *packet.Packet, queue Queue, kind sample.MarkKind) error {
	anonymous := review.Anonymizer(v.Values(sample.Model, nil))
	for _, id := range queue.Waiting {
		s, err := v.Sample(ctx, id)
		if err != nil {
			return err
		}
		background, err := Background(ctx, v, id)
		if err != nil {
			return err
		}
		item, rubric := packetItem(&s, background, anonymous), Rubric(v, s.Facets)
		if kind == sample.LessonChoice {
			item.Culture = ""
			if rubric, err = LessonRubric(ctx, v, item.Concept); err != nil {
				return err
			}
		}
		same := func(r sample.Rubric) bool {
			return r.Question == rubric.Question && slices.Equal(r.Labels, rubric.Labels)
		}
		if item.Rubric = slices.IndexFunc(p.Rubrics, same); item.Rubric < 0 {
			item.Rubric, p.Rubrics = len(p.Rubrics), append(p.Rubrics, rubric)
		}
		item.Code = packet.Code(id, queue.Basis, kind)
		p.Items = append(p.Items, item)
	}
	return nil
}

// packetItem shows of a grid's sample only what was read, since a preamble or a prompt may tell the model or the remedy.
func packetItem(s *sample.Sample, background []figure.Line, anonymous func(string) string) packet.Item {
	item := packet.Item{
		Concept: s.Facets.Get(sample.Concept), Culture: s.Facets.Get(sample.Culture), Language: s.Facets.Get(sample.Language), Text: s.Text,
	}
	if s.Facets.Get(sample.Concept) == "" {
		background, item.Text = append(slices.Clip(background), figure.Line{Label: "Prompt", Text: s.Prompt}), s.Reply.Text
	}
	for _, line := range background {
		item.Background = append(item.Background, figure.Line{Label: line.Label, Text: plain.Text(anonymous(line.Text))})
	}
	item.Text, _ = sample.Unformatted(plain.Text(anonymous(item.Text)), nil)
	return item
}
