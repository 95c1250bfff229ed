package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestOutputGoesThroughALink(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "figure.svg"), filepath.Join(dir, "link.svg")
	if err := os.WriteFile(file, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(file, link); err != nil {
		t.Skip("this system makes no links:", err)
	}
	err := new(app).writeOutput(nil, link, func(w io.Writer) error {
		_, err := io.WriteString(w, "new")
		return err
	})
	if got, _ := os.ReadFile(file); err != nil || string(got) != "new" {
		t.Errorf("the linked file holds %q (%v)", got, err)
	}
}

func TestATerminalGetsNoEscapeSequenceFromAReply(t *testing.T) {
	screen, terminal, err := pty.Open()
	if err != nil {
		t.Skip("there are no terminals here: ", err)
	}
	defer screen.Close()
	err = writeStream(terminal, func(w io.Writer) error {
		_, err := io.WriteString(w, "a,\x1b]0;title\ariver\x1b[2J\n")
		return err
	})
	shown, _ := bufio.NewReader(screen).ReadString('\n')
	if errors.Join(err, terminal.Close()) != nil || strings.TrimSpace(shown) != "a,river" {
		t.Errorf("the terminal got %q: %v", shown, err)
	}
}
