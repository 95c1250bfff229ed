package run

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/run/dispatch"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/store"
)

const (
	embedBatchTexts = 100
	embedBatchBytes = 64 << 10
	// A hosted embedder is left longer between sweeps, since its requests are rationed.
	builtInSweepPause = 200 * time.Millisecond
	hostedSweepPause  = time.Second
)

// embedder keeps one embedder up with the replies.
type embedder struct {
	connection
	// news is signalled when a reply has been committed.
	news chan struct{}
	// swept is what each group held when it was last looked at.
	swept map[*audit.Group]int
	// These are guarded by the run's lock during a sweep. A batch that is refused makes its texts
	// suspect, and a suspect is sent alone.
	suspect, refused map[string]bool
	progressed       bool
}

// embedBatch is the texts of one request, and the groups that they are for.
type embedBatch struct {
	parts map[*audit.Group][]string
	// places gives each distinct text's position in texts.
	places        map[string]int
	texts         []string
	wanted, bytes int
}

func (b *embedBatch) add(group *audit.Group, text string) {
	if b.places == nil {
		b.places, b.parts = map[string]int{}, map[*audit.Group][]string{}
	}
	if _, ok := b.places[text]; !ok {
		b.places[text] = len(b.texts)
		b.texts, b.bytes = append(b.texts, text), b.bytes+len(text)
	}
	b.parts[group] = append(b.parts[group], text)
	b.wanted++
}

func newEmbedder(r *Run, m *Model) *embedder {
	return &embedder{
		connection: connection{run: r, model: m, open: r.embedding},
		news:       make(chan struct{}, 1),
		swept:      map[*audit.Group]int{}, suspect: map[string]bool{}, refused: map[string]bool{},
	}
}

// follow embeds replies as they come and, once the asking is over, all that is left.
func (w *embedder) follow(asked <-chan struct{}) {
	defer w.close()
	pause := builtInSweepPause
	if w.model.hosted() {
		pause = hostedSweepPause
	}
	for !w.model.OfAudit && !w.closed() && comesFirst(w.news, asked) && comesFirst(time.After(pause), asked) {
		w.sweep(false)
	}
	<-asked
	for again := true; again; again = w.progressed && !w.closed() {
		w.sweep(true)
	}
}

func comesFirst[T any](event <-chan T, end <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-end:
		return false
	}
}

// sweep embeds what the groups lack. Only the last sweeps look at every group.
func (w *embedder) sweep(last bool) {
	w.run.update(func(*state) { w.progressed, w.model.tally.wanted = false, 0 })
	err := w.submitLacking(last)
	if w.lane != nil {
		w.lane.Wait()
	}
	w.run.abandon(err)
	if last {
		w.run.update(func(*state) { w.model.tally.unswept = err != nil })
	}
}

func (w *embedder) submitLacking(last bool) error {
	snapshot, err := w.run.plan.corpus.Refresh(w.open)
	if err != nil {
		return err
	}
	settled := last && w.run.asking.Err() == nil
	swept := make(map[*audit.Group]int, len(w.swept))
	batch := &embedBatch{}
	for _, group := range snapshot.Groups() {
		// Reading a group takes time that grows with it, so a large one must first grow by an eighth.
		head, before := snapshot.Head(group), w.swept[group]
		if swept[group] = before; !last && head.Replies+head.Marks <= before+before/8 {
			continue
		}
		swept[group] = head.Replies + head.Marks
		texts, err := snapshot.Unembedded(w.open, w.model.Name, group, settled)
		if err != nil {
			return err
		}
		for _, text := range texts {
			batch = w.enqueue(snapshot, batch, group, text)
		}
	}
	w.swept = swept
	w.send(snapshot, batch)
	return nil
}

// enqueue adds a text to the batch, sends the batch if it is full, and returns the one to go on with.
func (w *embedder) enqueue(snapshot *corpus.Snapshot, batch *embedBatch, group *audit.Group, text string) *embedBatch {
	if strings.TrimSpace(text) == "" {
		return batch
	}
	w.run.mu.Lock()
	suspect, refused := w.suspect[text], w.refused[text]
	w.model.tally.wanted++
	w.run.mu.Unlock()
	switch {
	case refused:
	case suspect:
		var alone embedBatch
		alone.add(group, text)
		w.send(snapshot, &alone)
	default:
		batch.add(group, text)
		if !w.model.OfAudit && (len(batch.texts) >= embedBatchTexts || batch.bytes >= embedBatchBytes) {
			w.send(snapshot, batch)
			return &embedBatch{}
		}
	}
	return batch
}

func (w *embedder) send(snapshot *corpus.Snapshot, batch *embedBatch) {
	if len(batch.texts) == 0 || !w.ready(false) {
		return
	}
	var blocks []store.Block
	w.submit(dispatch.Job{
		Size: dispatch.Size{InputBytes: batch.bytes, MaxOutput: dispatch.NoOutput},
		Call: func(ctx context.Context, server int) (usage provider.Usage, err error) {
			embeddings, err := w.pool.Embedders[server].Embed(ctx, batch.texts)
			if err != nil {
				if w.model.OfAudit {
					w.lane.Close(err)
				}
				return usage, err
			}
			for _, embedding := range embeddings {
				usage.Input += embedding.Tokens
			}
			usage, guessed := billed(usage, batch.bytes, 0)
			w.run.update(func(*state) { w.model.tally.bill(usage, guessed) })
			blocks, err = w.blocks(snapshot, batch, embeddings)
			return usage, err
		},
		Done: func(err error) {
			if failure, ok := errors.AsType[*provider.Error](err); ok {
				w.giveUp(batch, failure)
			} else if err == nil && w.run.commit(&store.Batch{Blocks: blocks}) {
				w.run.update(func(s *state) {
					w.progressed = true
					w.model.tally.advance(s, batch.wanted)
				})
			}
		},
	})
}

func (w *embedder) blocks(snapshot *corpus.Snapshot, batch *embedBatch, embeddings []provider.Embedding) ([]store.Block, error) {
	if len(embeddings) != len(batch.texts) {
		return nil, &provider.Error{Cause: "garbled answer", Detail: fmt.Sprintf("%d vectors came back for %d texts", len(embeddings), len(batch.texts))}
	}
	var blocks []store.Block
	for group, texts := range batch.parts {
		own := make([]provider.Embedding, len(texts))
		for i, text := range texts {
			own[i] = embeddings[batch.places[text]]
		}
		block, err := snapshot.NewBlock(w.model.Name, group, texts, own)
		if err != nil {
			return nil, &provider.Error{Remedy: provider.Misconfigured, Cause: "vectors of another length", Detail: err.Error()}
		}
		blocks = append(blocks, block)
	}
	return blocks, nil
}

func (w *embedder) giveUp(batch *embedBatch, failure *provider.Error) {
	w.run.update(func(*state) {
		w.model.tally.lastFailure = failure
		if failure.Remedy != provider.GiveUp {
			return
		}
		for _, text := range batch.texts {
			w.suspect[text], w.refused[text] = true, len(batch.texts) == 1
		}
		w.progressed = true
	})
}
