// Package doctor finds what would keep a study from being run or read, and says how to mend it.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/journal"
	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/studies"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// Check is one thing that [Examine] looked at. It never holds a key.
type Check struct {
	Topic   Topic
	Subject string
	Health  Health
	// Finding says what was seen, and Remedy how to mend it where the finding does not.
	Finding, Remedy string
}

// Topic groups checks.
type Topic string

// The topics, in the order that they are checked.
const (
	TopicStore  Topic = "Store"
	TopicKeys   Topic = "Keys"
	TopicModels Topic = "Models"
)

// Health is how a check came out.
type Health uint8

// Only what is Broken would keep the study from being run or read.
const (
	Sound Health = iota
	Noted
	// Expiring is for what works today and has a last day.
	Expiring
	Broken
)

// Examine checks the store, the providers' keys, and the study's models with their servers. It asks
// only those servers, and only for their lists of models, which costs nothing.
func Examine(ctx context.Context, catalog *studies.Catalog, s *study.Study) []Check {
	return slices.Concat(checkStore(ctx, catalog), checkKeys(), checkModels(ctx, catalog, s))
}

func checkStore(ctx context.Context, catalog *studies.Catalog) []Check {
	check := func(health Health, finding, remedy string) Check {
		return Check{TopicStore, catalog.Path(), health, strings.TrimPrefix(finding, catalog.Path()+" "), remedy}
	}
	var checks []Check
	if finding, err := describeStore(ctx, catalog); err != nil {
		checks = append(checks, check(Broken, err.Error(), ""))
	} else {
		checks = append(checks, check(Sound, finding, ""))
		if finding, err = describeUnheld(ctx, catalog); err != nil {
			checks = append(checks, check(Broken, err.Error(), ""))
		} else if finding != "" {
			checks = append(checks, check(Noted, finding, "`troposcope export --unheld FILE.jsonl` writes them out"))
		}
	}
	unlock, err := catalog.Store.LockRun()
	switch {
	case errors.Is(err, store.ErrRunning):
		return append(checks, check(Noted, err.Error(), ""))
	case err != nil:
		return append(checks, check(Broken, err.Error(), ""))
	}
	unlock()
	if file, err := os.OpenFile(catalog.Path(), os.O_WRONLY, 0); err == nil {
		_ = file.Close() // nothing was written
	} else if catalog.Store.Exists() {
		checks = append(checks, check(Broken, store.ErrReadOnly.Error(), "copy it elsewhere and name the copy with --db"))
	}
	if err := tryRoom(filepath.Dir(catalog.Path())); err != nil {
		checks = append(checks, check(Broken, "has no room to grow: "+err.Error(), "free some space, or copy it to another disk"))
	}
	for _, spare := range journal.Unsaved(catalog.Store) {
		checks = append(checks, check(Noted, "has replies waiting in "+spare, "the next `troposcope run` takes them in"))
	}
	return checks
}

// tryRoom writes a megabyte and removes it, which also finds a quota that the free space does not show.
func tryRoom(folder string) error {
	file, err := os.CreateTemp(folder, ".troposcope-*.tmp")
	if err != nil {
		return errors.Unwrap(err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	_, err = file.Write(make([]byte, 1<<20))
	return errors.Unwrap(err)
}

func describeStore(ctx context.Context, catalog *studies.Catalog) (string, error) {
	if !catalog.Store.Exists() {
		return "does not exist yet; the first run or import makes it", nil
	}
	if err := catalog.Store.Check(ctx); err != nil {
		return "", err
	}
	counts, err := catalog.Count(ctx)
	return fmt.Sprintf("is whole: studies %d, replies %d, failed samples %d", counts.Studies, counts.Replies, counts.Failures), err
}

func checkKeys() (checks []Check) {
	for _, protocol := range connect.Protocols() {
		if len(protocol.KeyVars) == 0 {
			continue
		}
		check := Check{Topic: TopicKeys, Subject: protocol.Name, Health: Noted}
		check.Finding = "has no key; to use it, set " + strings.Join(protocol.KeyVars, " or ")
		if name := connect.KeyVar(protocol.KeyVars); name != "" {
			check.Health, check.Finding = Sound, "has a key in "+name
		}
		checks = append(checks, check)
	}
	return checks
}
