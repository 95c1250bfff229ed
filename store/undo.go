package store

// dropParts takes single records out of their series.
func (w *writer) dropParts(b *Batch) (err error) {
	drop := func(from bucket, prefix []byte, count *int) {
		if err == nil {
			var dropped [][]byte
			dropped, err = w.dropWhere(from, prefix, func([]byte) bool { return true })
			*count -= len(dropped)
		}
	}
	for _, r := range b.DropReplies {
		drop(replies, r.encode().key, &w.touch(r.Series[:]).Replies)
	}
	for _, m := range b.DropMarks {
		drop(marks, m.encode().key, &w.touch(m.Series[:]).Marks)
	}
	for _, block := range b.DropBlocks {
		drop(vectors, blockPrefix(block.Series, block.Embedder), &w.touch(block.Series[:]).Blocks)
	}
	return err
}
