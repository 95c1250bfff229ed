package main

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/upkeep"
	"github.com/troposcope/troposcope/testdata/fakemodel"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// Each page starts from a store that holds the demo's real replies, so its runs lack nothing.
func TestTheManualsCommandsOnRealStudies(t *testing.T) {
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("whole studies are too slow under the race detector")
	}
	if os.Getenv("TROPOSCOPE_REQUIRE_MODELS") != "1" {
		t.Setenv("HF_HUB_OFFLINE", "1")
	}
	for _, key := range []string{"GEMINI_API_KEY", "GOOGLE_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL", "ANTHROPIC_API_KEY"} {
		t.Setenv(key, "")
	}
	t.Setenv("OLLAMA_HOST", fakemodel.Serve(t, fakemodel.Metaphor).Root)
	start := startingFolder(t)
	for _, p := range pages() {
		t.Run(p.topic, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.CopyFS(".", os.DirFS(start)); err != nil {
				t.Fatal(err)
			}
			for _, block := range shellBlock.FindAllStringSubmatch(p.text, -1) {
				for line := range strings.Lines(block[1]) {
					runManualLine(t, line)
				}
			}
		})
	}
}

func startingFolder(t *testing.T) string {
	dir := t.TempDir()
	demo, err := engine.OpenDemo()
	if err != nil {
		t.Fatal(err)
	}
	defer demo.Close()
	if _, err := upkeep.Backup(t.Context(), demo.Catalog, filepath.Join(dir, "troposcope.db")); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, os.DirFS("testdata/manual")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func runManualLine(t *testing.T, line string) {
	command, _, _ := strings.Cut(line, " #")
	args := strings.Fields(command)
	if len(args) == 0 || args[0] != "troposcope" {
		t.Fatalf("%q is no command of ours", line)
	}
	var said strings.Builder
	status := execute(t.Context(), args[1:], strings.NewReader(""), &said, &said)
	switch {
	case status == exitDone:
	case strings.Contains(said.String(), "HF_HUB_OFFLINE"):
		t.Skipf("`%s` needs a model that is not in the cache: TROPOSCOPE_REQUIRE_MODELS=1 downloads it", strings.TrimSpace(command))
	default:
		t.Errorf("%sgave status %d:\n%s", line, status, &said)
	}
}

func TestTheManualsLinksLeadToPages(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	var topics []string
	for _, p := range pages() {
		topics = append(topics, p.topic)
		if !strings.Contains(string(readme), "manual/"+p.topic+".md") {
			t.Errorf("the README does not list %s", p.topic)
		}
	}
	mention := regexp.MustCompile(`\]\(([a-z-]+)\.md|troposcope help ([a-z-]+)`)
	for _, p := range pages() {
		for _, match := range mention.FindAllStringSubmatch(p.text, -1) {
			if topic := match[1] + match[2]; !slices.Contains(topics, topic) {
				t.Errorf("%s points to %s, which is no page", p.topic, topic)
			}
		}
	}
}
