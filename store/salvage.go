package store

import (
	"context"
	"fmt"
	"os"
)

// Salvage copies every record that is still whole in a damaged store to a new one. It reads the
// pages one by one instead of following the tree, so it needs no root, and it may bring back
// records that were deleted.
func Salvage(ctx context.Context, damagedPath, newPath string) error {
	file, err := os.Open(damagedPath)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return writeNew(newPath, func(saved *Store) error {
		var batch gathering
		for offset := int64(0); offset < info.Size(); offset += pageSize {
			if err := ctx.Err(); err != nil {
				return err
			}
			salvageLeaf(readPage(file, uint64(offset/pageSize), info.Size()), &batch, true)
			if last := offset+pageSize >= info.Size(); batch.size > copyBatchBytes || last && batch.size > 0 {
				if err := saved.Commit(&batch.Batch); err != nil {
					return err
				}
				batch = gathering{}
			}
		}
		if !saved.Exists() {
			return fmt.Errorf("%s %w, or has no record left whole", damagedPath, ErrForeign)
		}
		return nil
	})
}

// salvageLeaf gathers the records whose checksums hold. A small bucket lies inline in its parent's
// page, one level down at most.
func salvageLeaf(p page, batch *gathering, descend bool) {
	if len(p) < pageHeaderSize || p.flags() != leafPage {
		return
	}
	for i := range p.count() {
		switch r, isBucket, ok := p.entry(i); {
		case ok && !isBucket:
			_ = batch.add(bucket(r.value[0]), r) // what fails is lost
		case ok && descend && len(r.value) > bucketHeader:
			salvageLeaf(r.value[bucketHeader:], batch, false)
		}
	}
}
