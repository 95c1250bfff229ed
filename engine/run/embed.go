package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/troposcope/troposcope/engine/internal/audit"
	"github.com/troposcope/troposcope/engine/internal/corpus"
	"github.com/troposcope/troposcope/engine/internal/dispatch"
	"github.com/troposcope/troposcope/engine/internal/model/remote"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/store"
)

const (
	embedBatchTexts    = 100
	embedBatchBytes    = 64 << 10
	oldRepliesInASweep = 2000
	// A hosted embedder is left longer between sweeps, since its requests are rationed.
	builtInSweepPause = 200 * time.Millisecond
	hostedSweepPause  = time.Second
)

// embedder keeps one embedder up with the replies.
type embedder struct {
	connection
	// news is signalled when a reply has been committed.
	news chan struct{}
	// unverified is set if the check of the embedder got no answer.
	unverified bool
	// swept is what each group held when it was last looked at.
	swept map[*audit.Group]int
	// These are guarded by the run's lock during a sweep. A batch that is refused makes its texts
	// suspect, and a suspect is sent alone.
	suspect, refused map[string]bool
	progressed       bool
	// sentinel is the embedder's vector for [store.SentinelText], once that is known.
	sentinel []float32
	// stored gives the sweep in which a vector was committed, for the first of each block.
	stored map[vectorPlace]int
	sweeps int
}

type vectorPlace struct {
	series store.Key
	text   store.ID
}

// embedBatch is the texts of one request, and the groups that they are for.
type embedBatch struct {
	parts map[*audit.Group][]string
	// places gives each distinct text's position in texts.
	places map[string]int
	texts  []string
	bytes  int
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
}

func newEmbedder(r *Run, m *Model) *embedder {
	return &embedder{
		connection: connection{run: r, model: m, open: r.embedding},
		news:       make(chan struct{}, 1),
		swept:      map[*audit.Group]int{}, suspect: map[string]bool{}, refused: map[string]bool{}, stored: map[vectorPlace]int{},
	}
}

// follow embeds replies as they come and, once the asking is over, all that is left.
func (w *embedder) follow(asked <-chan struct{}) {
	defer w.close()
	w.run.abandon(w.verify())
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
	w.run.update(func(*state) { w.progressed, w.sweeps = false, w.sweeps+1 })
	err := w.submitLacking(last)
	if w.lane != nil {
		w.lane.Wait()
	}
	w.run.abandon(err)
	if last {
		w.run.update(func(*state) { w.model.tally.unswept = err != nil || w.unverified })
	}
}

// submitLacking counts the texts before it sends any, so that the total on screen stands still.
// It lists them twice, for they may be too many to hold.
func (w *embedder) submitLacking(last bool) error {
	snapshot, err := w.run.plan.corpus.Refresh(w.open)
	if err != nil {
		return err
	}
	settled := last && w.run.asking.Err() == nil
	lacking := func(group *audit.Group) ([]string, error) {
		texts, err := snapshot.Unembedded(w.open, w.model.Name, group, settled)
		return slices.DeleteFunc(texts, func(text string) bool { return strings.TrimSpace(text) == "" }), err
	}
	var groups []*audit.Group
	wanted := 0
	for _, group := range w.grown(snapshot, last) {
		texts, err := lacking(group)
		if err != nil {
			return err
		}
		if w.storedBefore(group, texts) {
			return w.run.lost("vectors")
		} else if len(texts) > 0 {
			groups, wanted = append(groups, group), wanted+len(texts)
		}
	}
	w.run.update(func(*state) { w.model.tally.wanted = wanted })
	batch := &embedBatch{}
	for _, group := range groups {
		texts, err := lacking(group)
		if err != nil {
			return err
		}
		for _, text := range texts {
			batch = w.enqueue(snapshot, batch, group, text)
		}
	}
	w.send(snapshot, batch)
	return nil
}

// grown lists the groups that are worth reading again, or all of them. Reading takes time that grows
// with a group, so a large one must first grow by an eighth. Those that the run has not added to seldom
// lack a vector, and are read a few in each sweep, so that new replies do not wait for them.
func (w *embedder) grown(snapshot *corpus.Snapshot, all bool) (groups []*audit.Group) {
	swept, oldReplies := make(map[*audit.Group]int, len(w.swept)), 0
	for _, group := range snapshot.Groups() {
		head, size := snapshot.Head(group), w.swept[group]
		due := head.Replies+head.Marks > size+size/8
		if due && head.Revision <= w.run.plan.revision {
			due, oldReplies = oldReplies < oldRepliesInASweep, oldReplies+head.Replies
		}
		if all || due {
			groups, size = append(groups, group), head.Replies+head.Marks
		}
		if size > 0 {
			swept[group] = size
		}
	}
	w.swept = swept
	return groups
}

// storedBefore reports whether an earlier sweep committed a vector for one of a group's texts.
func (w *embedder) storedBefore(group *audit.Group, texts []string) bool {
	w.run.mu.Lock()
	defer w.run.mu.Unlock()
	return len(w.stored) > 0 && slices.ContainsFunc(texts, func(text string) bool {
		sweep, ok := w.stored[vectorPlace{group.Key(), corpus.TextID(text)}]
		return ok && sweep < w.sweeps
	})
}

// batchSize leaves room for the sentinel.
func (w *embedder) batchSize() int {
	most := embedBatchTexts
	if w.model.Route != nil {
		most = min(cmp.Or(w.model.Route.Limits.BatchSize, most), most)
	}
	return max(most-1, 1)
}

// enqueue adds a text to the batch, sends the batch if it is full, and returns the one to go on with.
func (w *embedder) enqueue(snapshot *corpus.Snapshot, batch *embedBatch, group *audit.Group, text string) *embedBatch {
	w.run.mu.Lock()
	suspect, refused := w.suspect[text], w.refused[text]
	w.run.mu.Unlock()
	switch {
	case refused:
	case suspect:
		var alone embedBatch
		alone.add(group, text)
		w.send(snapshot, &alone)
	default:
		batch.add(group, text)
		if !w.model.OfAudit && (len(batch.texts) >= w.batchSize() || batch.bytes >= embedBatchBytes) {
			w.send(snapshot, batch)
			return &embedBatch{}
		}
	}
	return batch
}

// embed sends texts with their prefix, and hands the vectors to take. Done is as in a [dispatch.Job].
func (w *embedder) embed(texts []string, take func([]provider.Embedding) error, done func(error)) bool {
	const specialTokens = 4
	size, sent := dispatch.Size{MaxOutput: dispatch.NoOutput}, make([]string, len(texts))
	for i, text := range texts {
		sent[i] = w.model.prefix + text
		size.InputBytes += len(sent[i]) + specialTokens
	}
	call := func(ctx context.Context, attempt dispatch.Attempt) (answer dispatch.Answer, _ error) {
		embeddings, err := w.pool.Embedders[attempt.Server].Embed(ctx, sent)
		if err != nil {
			if w.model.OfAudit {
				w.lane.Close(err)
			}
			return answer, err
		}
		for _, embedding := range embeddings {
			answer.Usage.Input += embedding.Tokens
		}
		if len(embeddings) != len(texts) {
			err = remote.Garbled(fmt.Sprintf("%d vectors came back for %d texts", len(embeddings), len(texts)))
		} else {
			err = take(embeddings)
		}
		return answer, remote.WithUsage(err, answer.Usage)
	}
	return w.ready() && w.submit(dispatch.Job{Size: size, Call: call, Done: done})
}

func (w *embedder) send(snapshot *corpus.Snapshot, batch *embedBatch) {
	if len(batch.texts) == 0 {
		return
	}
	// Every request carries the sentinel, for a server can change in mid-run, and a pool's may differ.
	texts := batch.texts
	if !w.model.OfAudit {
		texts = append(slices.Clip(texts), store.SentinelText)
	}
	var blocks []store.Block
	w.embed(texts, func(embeddings []provider.Embedding) (err error) {
		if !w.model.OfAudit {
			err = w.checkSentinel(embeddings[len(batch.texts)].Vector)
		}
		if err == nil {
			blocks, err = w.blocks(snapshot, batch, embeddings)
		}
		return err
	}, func(err error) {
		if failure, ok := errors.AsType[*provider.Error](err); ok {
			w.giveUp(batch, failure)
		} else if err == nil {
			w.keep(blocks)
		}
	})
}

// blocks sorts vectors by group. A text that was given none is left out, and not sent again.
func (w *embedder) blocks(snapshot *corpus.Snapshot, batch *embedBatch, embeddings []provider.Embedding) (blocks []store.Block, _ error) {
	for group, texts := range batch.parts {
		var kept []string
		var own []provider.Embedding
		for _, text := range texts {
			if embedding := embeddings[batch.places[text]]; embedding.Vector != nil {
				kept, own = append(kept, text), append(own, embedding)
			} else {
				w.giveUp(&embedBatch{texts: []string{text}}, &provider.Error{Remedy: provider.GiveUp, Cause: "a vector of zeros"})
			}
		}
		block, err := snapshot.NewBlock(w.model.Name, group, kept, own)
		if err != nil {
			return nil, &provider.Error{Remedy: provider.Misconfigured, Cause: "vectors of another length", Detail: err.Error(), Billing: provider.Billed}
		}
		if len(kept) > 0 {
			blocks = append(blocks, block)
		}
	}
	return blocks, nil
}

// keep commits vectors, with the sentinel that vouches for them, and only then counts them.
func (w *embedder) keep(blocks []store.Block) {
	batch := store.Batch{Blocks: blocks}
	w.run.mu.Lock()
	if w.sentinel != nil {
		batch.Blocks = append(slices.Clip(blocks), store.SentinelBlock(w.model.Name, w.sentinel))
	}
	w.run.mu.Unlock()
	if w.run.commit(&batch) {
		w.run.update(func(s *state) {
			for _, block := range blocks {
				w.progressed, w.stored[vectorPlace{block.Series, block.Vectors[0].ID}] = true, w.sweeps
				w.model.tally.advance(s, len(block.Vectors))
			}
		})
	}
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
