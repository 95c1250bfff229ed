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
		b.texts = append(b.texts, text)
		b.bytes += len(text)
	}
	b.parts[group] = append(b.parts[group], text)
}

func newEmbedder(r *Run, m *Model) *embedder {
	return &embedder{
		connection: connection{run: r, model: m, open: r.embedding},
		news:       make(chan struct{}, 1),
		swept:      map[*audit.Group]int{},
		suspect:    map[string]bool{},
		refused:    map[string]bool{},
		stored:     map[vectorPlace]int{},
	}
}

// follow embeds replies as they come and, once the asking is over, all that is left.
func (em *embedder) follow(asked <-chan struct{}) {
	defer em.close()
	em.run.abandon(em.verify())
	pause := builtInSweepPause
	if em.model.hosted() {
		pause = hostedSweepPause
	}
	for !em.model.FromFile && !em.closed() && comesFirst(em.news, asked) && comesFirst(time.After(pause), asked) {
		em.sweep(false)
	}
	<-asked
	em.sweep(true)
	for em.progressed && !em.closed() {
		em.sweep(true)
	}
}

// comesFirst waits for an event or the end, and reports whether it was the event.
func comesFirst[T any](event <-chan T, end <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-end:
		return false
	}
}

// sweep embeds what the groups lack. Only the last sweeps look at every group.
func (em *embedder) sweep(last bool) {
	em.run.update(func(*state) {
		em.progressed = false
		em.sweeps++
	})
	err := em.submitLacking(last)
	if em.lane != nil {
		em.lane.Wait()
	}
	em.run.abandon(err)
	if last {
		em.run.update(func(*state) { em.model.tally.incomplete = err != nil || em.unverified })
	}
}

// submitLacking counts the texts before it sends any, so that the total on screen stands still.
// It lists them twice, for they may be too many to hold.
func (em *embedder) submitLacking(last bool) error {
	snapshot, err := em.run.plan.corpus.Refresh(em.open)
	if err != nil {
		return err
	}
	settled := last && em.run.asking.Err() == nil
	lacking := func(group *audit.Group) ([]string, error) {
		texts, err := snapshot.Unembedded(em.open, em.model.Name, group, settled)
		return slices.DeleteFunc(texts, func(text string) bool { return strings.TrimSpace(text) == "" }), err
	}
	var groups []*audit.Group
	wanted := 0
	for _, group := range em.grown(snapshot, last) {
		texts, err := lacking(group)
		if err != nil {
			return err
		}
		if em.storedBefore(group, texts) {
			return em.run.lost("vectors")
		}
		if len(texts) > 0 {
			groups = append(groups, group)
			wanted += len(texts)
		}
	}
	em.run.update(func(*state) { em.model.tally.wanted = wanted })
	batch := &embedBatch{}
	for _, group := range groups {
		texts, err := lacking(group)
		if err != nil {
			return err
		}
		for _, text := range texts {
			batch = em.enqueue(batch, group, text)
		}
	}
	em.send(batch)
	return nil
}

// grown lists the groups that are worth reading again, or all of them. Reading takes time that grows
// with a group, so a large one must first grow by an eighth. Those that the run has not added to seldom
// lack a vector, and are read a few in each sweep, so that new replies do not wait for them.
func (em *embedder) grown(snapshot *corpus.Snapshot, all bool) (groups []*audit.Group) {
	swept, oldReplies := make(map[*audit.Group]int, len(em.swept)), 0
	for _, group := range snapshot.Groups() {
		head, size := snapshot.Head(group), em.swept[group]
		due := head.Replies+head.Marks > size+size/8
		if due && head.Revision <= em.run.plan.revision {
			due = oldReplies < oldRepliesInASweep
			oldReplies += head.Replies
		}
		if all || due {
			groups = append(groups, group)
			size = head.Replies + head.Marks
		}
		if size > 0 {
			swept[group] = size
		}
	}
	em.swept = swept
	return groups
}

// storedBefore reports whether an earlier sweep committed a vector for one of a group's texts.
func (em *embedder) storedBefore(group *audit.Group, texts []string) bool {
	em.run.mu.Lock()
	defer em.run.mu.Unlock()
	return len(em.stored) > 0 && slices.ContainsFunc(texts, func(text string) bool {
		sweep, ok := em.stored[vectorPlace{group.Key(), corpus.TextID(text)}]
		return ok && sweep < em.sweeps
	})
}

// batchSize leaves room for the sentinel.
func (em *embedder) batchSize() int {
	most := embedBatchTexts
	if em.model.Route != nil {
		most = min(cmp.Or(em.model.Route.Limits.BatchSize, most), most)
	}
	return max(most-1, 1)
}

// enqueue adds a text to the batch, sends the batch if it is full, and returns the one to go on with.
func (em *embedder) enqueue(batch *embedBatch, group *audit.Group, text string) *embedBatch {
	em.run.mu.Lock()
	suspect, refused := em.suspect[text], em.refused[text]
	em.run.mu.Unlock()
	switch {
	case refused:
	case suspect:
		var alone embedBatch
		alone.add(group, text)
		em.send(&alone)
	default:
		batch.add(group, text)
		if !em.model.FromFile && (len(batch.texts) >= em.batchSize() || batch.bytes >= embedBatchBytes) {
			em.send(batch)
			return &embedBatch{}
		}
	}
	return batch
}

// embed sends texts with their prefix, and hands the vectors to take. Done is as in a [dispatch.Job].
func (em *embedder) embed(texts []string, take func([]provider.Embedding) error, done func(error)) bool {
	const specialTokens = 4
	size := dispatch.Size{MaxOutput: dispatch.NoOutput}
	sent := make([]string, len(texts))
	for i, text := range texts {
		sent[i] = em.model.prefix + text
		size.InputBytes += len(sent[i]) + specialTokens
	}
	call := func(ctx context.Context, attempt dispatch.Attempt) (answer dispatch.Answer, _ error) {
		embeddings, err := em.pool.Embedders[attempt.Server].Embed(ctx, sent)
		if err != nil {
			if em.model.FromFile {
				em.lane.Close(err)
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
	return em.ready() && em.submit(dispatch.Job{Size: size, Call: call, Done: done})
}

func (em *embedder) send(batch *embedBatch) {
	if len(batch.texts) == 0 {
		return
	}
	// Every request carries the sentinel, for a server can change in mid-run, and a pool's may differ.
	texts := batch.texts
	if !em.model.FromFile {
		texts = append(slices.Clip(texts), store.SentinelText)
	}
	var blocks []store.Block
	take := func(embeddings []provider.Embedding) (err error) {
		if !em.model.FromFile {
			if err := em.checkSentinel(embeddings[len(batch.texts)].Vector); err != nil {
				return err
			}
		}
		blocks, err = em.blocks(batch, embeddings)
		return err
	}
	done := func(err error) {
		if failure, ok := errors.AsType[*provider.Error](err); ok {
			em.giveUp(batch, failure)
		} else if err == nil {
			em.keep(blocks)
		}
	}
	em.embed(texts, take, done)
}

// blocks sorts vectors by group. A text that was given none is left out, and not sent again.
func (em *embedder) blocks(batch *embedBatch, embeddings []provider.Embedding) ([]store.Block, error) {
	var blocks []store.Block
	for group, texts := range batch.parts {
		var kept []string
		var own []provider.Embedding
		for _, text := range texts {
			if embedding := embeddings[batch.places[text]]; embedding.Vector != nil {
				kept = append(kept, text)
				own = append(own, embedding)
			} else {
				em.giveUp(&embedBatch{texts: []string{text}}, &provider.Error{Remedy: provider.GiveUp, Cause: "a vector of zeros"})
			}
		}
		block, err := em.run.plan.corpus.NewBlock(em.model.Name, group, kept, own)
		if err != nil {
			return nil, &provider.Error{
				Remedy: provider.Misconfigured, Cause: "vectors of another length", Detail: err.Error(), Billing: provider.Billed,
			}
		}
		if len(kept) > 0 {
			blocks = append(blocks, block)
		}
	}
	return blocks, nil
}

// keep commits vectors, with the sentinel that vouches for them, and only then counts them.
func (em *embedder) keep(blocks []store.Block) {
	batch := store.Batch{Blocks: blocks}
	em.run.mu.Lock()
	if em.sentinel != nil {
		batch.Blocks = append(slices.Clip(blocks), store.SentinelBlock(em.model.Name, em.sentinel))
	}
	em.run.mu.Unlock()
	if em.run.commit(&batch) {
		em.run.update(func(s *state) {
			for _, block := range blocks {
				em.progressed = true
				em.stored[vectorPlace{block.Series, block.Vectors[0].ID}] = em.sweeps
				em.model.tally.advance(s, len(block.Vectors))
			}
		})
	}
}

func (em *embedder) giveUp(batch *embedBatch, failure *provider.Error) {
	em.run.update(func(*state) {
		em.model.tally.lastFailure = failure
		if failure.Remedy != provider.GiveUp {
			return
		}
		for _, text := range batch.texts {
			em.suspect[text] = true
			em.refused[text] = len(batch.texts) == 1
		}
		em.progressed = true
	})
}
