package store

import (
	"path/filepath"
	"sync"

	"github.com/fsnotify/fsnotify"
)

type watchers struct {
	mu       sync.Mutex
	channels []chan struct{}
	files    *fsnotify.Watcher
	closed   bool
}

// Watch returns a channel that is signalled after a commit by this process or another, and closed
// with the store. Signals that are not taken coalesce, and one may come with nothing changed.
func (s *Store) Watch() <-chan struct{} {
	w := &s.watchers
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		ended := make(chan struct{})
		close(ended)
		return ended
	}
	if w.files == nil {
		w.follow(s.file.resolved)
	}
	w.channels = append(w.channels, make(chan struct{}, 1))
	return w.channels[len(w.channels)-1]
}

// follow watches the folder, as the file may not exist yet. Where the system cannot, only this
// process's commits are signalled.
func (w *watchers) follow(file string) {
	files, err := fsnotify.NewWatcher()
	if err != nil {
		return
	}
	if files.Add(filepath.Dir(file)) != nil {
		_ = files.Close()
		return
	}
	w.files = files
	go func() {
		for {
			select {
			case event, open := <-files.Events:
				if !open {
					return
				}
				if event.Name == file {
					w.notify()
				}
			case <-files.Errors:
				w.notify() // events were lost
			}
		}
	}()
}

func (w *watchers) notify() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, channel := range w.channels {
		select {
		case channel <- struct{}{}:
		default:
		}
	}
}

func (w *watchers) close() {
	w.mu.Lock()
	channels, files := w.channels, w.files
	w.channels, w.files, w.closed = nil, nil, true
	w.mu.Unlock()
	for _, channel := range channels {
		close(channel)
	}
	if files != nil {
		_ = files.Close()
	}
}
