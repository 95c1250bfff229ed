package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/internal/run/journal"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/store"
)

// Check is one thing that [Engine.Doctor] looked at. It never holds a key.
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
	Broken
)

// Doctor checks the store, the providers' keys, and the study's models with their servers. It asks
// only those servers, and only for their lists of models, which costs nothing.
func (e *Engine) Doctor(ctx context.Context, s *study.Study) []Check {
	return slices.Concat(e.checkStore(ctx), checkKeys(), e.checkModels(ctx, s))
}

func (e *Engine) checkStore(ctx context.Context) []Check {
	check := func(health Health, finding, remedy string) Check {
		return Check{TopicStore, e.Path(), health, strings.TrimPrefix(finding, e.Path()+" "), remedy}
	}
	var checks []Check
	if finding, err := e.describeStore(ctx); err != nil {
		checks = append(checks, check(Broken, err.Error(), ""))
	} else {
		checks = append(checks, check(Sound, finding, ""))
		if finding, err = e.describeUnheld(ctx); err != nil {
			checks = append(checks, check(Broken, err.Error(), ""))
		} else if finding != "" {
			checks = append(checks, check(Noted, finding, "`troposcope export --unheld FILE.jsonl` writes them out"))
		}
	}
	unlock, err := e.store.LockRun()
	switch {
	case errors.Is(err, store.ErrRunning):
		return append(checks, check(Noted, err.Error(), ""))
	case err != nil:
		return append(checks, check(Broken, err.Error(), ""))
	}
	unlock()
	if file, err := os.OpenFile(e.Path(), os.O_WRONLY, 0); err == nil {
		_ = file.Close() // nothing was written
	} else if e.store.Exists() {
		checks = append(checks, check(Broken, store.ErrReadOnly.Error(), "copy it elsewhere and name the copy with --db"))
	}
	if err := tryRoom(filepath.Dir(e.Path())); err != nil {
		checks = append(checks, check(Broken, "has no room to grow: "+err.Error(), "free some space, or copy it to another disk"))
	}
	for _, spare := range journal.Unsaved(e.store) {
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

func (e *Engine) describeStore(ctx context.Context) (string, error) {
	if !e.store.Exists() {
		return "does not exist yet; the first run or import makes it", nil
	}
	if err := e.store.Check(ctx); err != nil {
		return "", err
	}
	counts, err := e.store.Count()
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
