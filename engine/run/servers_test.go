package run_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/doctor"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/engine/internal/model/connect"
	"github.com/troposcope/troposcope/engine/internal/stats"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/engine/study"
	"github.com/troposcope/troposcope/testdata/must"
)

// These tests start real model servers on loopback. TROPOSCOPE_GGUF names the folder of chat.gguf
// and embed.gguf, which testdata/gguf/convert.py makes, and a second variable names the program.

func needServer(t *testing.T, programVar string) (program, chat, embed string) {
	t.Helper()
	program, folder := os.Getenv(programVar), os.Getenv("TROPOSCOPE_GGUF")
	if program == "" || folder == "" {
		t.Skipf("%s and TROPOSCOPE_GGUF are not set: see .ci/llama", programVar)
	}
	needWeights(t, study.DefaultEmbedder)
	return program, filepath.Join(folder, "chat.gguf"), filepath.Join(folder, "embed.gguf")
}

func freePort(r *enginetest.Rig) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.Check(err)
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// launch starts a server for the length of the test, and waits until the path answers on its port.
func launch(r *enginetest.Rig, port, path, program string, args ...string) (address string) {
	address = "http://127.0.0.1:" + port
	var log strings.Builder
	server := exec.CommandContext(r.T.Context(), program, args...)
	server.Stderr, server.WaitDelay = &log, 10*time.Second
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	r.Check(server.Start())
	ended := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(ended)
	}()
	r.T.Cleanup(func() { <-ended })
	for {
		select {
		case <-ended:
			r.T.Fatalf("%s did not come up:\n%s", program, &log)
		case <-time.After(100 * time.Millisecond):
		}
		response, err := http.Get(address + path)
		if err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			return address
		}
	}
}

func embed(r *enginetest.Rig, model string, texts ...string) []provider.Embedding {
	route, err := connect.Find(r.Study.Service, model, connect.Vectors)
	r.Check(err)
	pool, err := route.Open(r.T.Context(), connect.Vectors, nil)
	r.Check(err)
	defer pool.Close()
	embeddings, err := pool.Embedders[0].Embed(r.T.Context(), texts)
	r.Check(err)
	return embeddings
}

// wantForm checks that the server holds a reply to a form, which this prompt and model would never give alone.
func wantForm(r *enginetest.Rig) {
	route := must.Get(connect.Find(r.Study.Service, r.Study.Models[0], connect.Replies))
	pool := must.Get(route.Open(r.T.Context(), connect.Replies, nil))
	form := provider.Form{{Name: "fits", Kind: provider.ChoiceField, Options: []string{"yes", "no"}}}
	request := provider.Request{Prompt: "Name a river.", Settings: provider.Settings{Form: form, MaxTokens: 60}}
	reply := must.Get(pool.Generators[0].Generate(r.T.Context(), request))
	var got struct{ Fits string }
	if err := json.Unmarshal([]byte(reply.Text), &got); err != nil || !slices.Contains(form[0].Options, got.Fits) {
		r.T.Errorf("the form was answered with %q", reply.Text)
	}
}

// studyOnServer runs a small grid on the models talk:smol and embed:minilm.
func studyOnServer(r *enginetest.Rig) {
	t := r.T
	r.Study.Models = []string{"talk:smol"}
	r.Study.Embedder = "embed:minilm"
	r.Study.Sampling = study.Sampling{System: "Be brief.", Temperature: new(0.5), MaxTokens: 40}
	r.Study.Template = "Write one short sentence[ from {culture}] that begins with the words \"{concept} is like\"."
	checks := doctor.Examine(t.Context(), r.Engine.Catalog, r.Study)
	if slices.ContainsFunc(checks, func(c doctor.Check) bool { return c.Health == doctor.Broken }) {
		t.Errorf("the doctor found %+v", checks)
	}

	got, tally := r.Run(nil), r.Tally()
	for _, row := range r.Rows("samples") {
		t.Logf("%s: %q", row["status"].Text, row["reply"].Text)
	}
	if tally.Replied() != 2*enginetest.RigCells || tally.OK == 0 || got.Embedders[0].Done == 0 ||
		got.Guessed || !slices.Equal(got.Models[0].Served, []string{"smol"}) {
		t.Errorf("got %+v in %+v", tally, got)
	}
	if again := r.Run(nil); again.New != 0 || len(again.Embedders) > 0 {
		t.Errorf("a second run had work to do: %+v", again)
	}

	wantForm(r)

	texts := []string{
		"Time is like a river.", "Death is like the last train from Kyoto, never late.", strings.Repeat("A kite rises. ", 150),
	}
	theirs := embed(r, r.Study.Embedder, texts...)
	ours := embed(r, study.DefaultEmbedder, texts[:2]...)
	for i := range ours {
		if cosine := stats.Dot(theirs[i].Vector, ours[i].Vector); cosine < 0.999 {
			t.Errorf("%q: cosine %v between the server's vector and the built-in model's", texts[i], cosine)
		}
	}
	if theirs[2].Chunks < 2 {
		t.Error("a text longer than the model's window was not pooled")
	}
}

func TestLlamaCppServer(t *testing.T) {
	program, chat, embed := needServer(t, "TROPOSCOPE_LLAMA_SERVER")
	const key = "llama-key-0123456789"
	t.Setenv("LLAMA_KEY", key)
	r := enginetest.NewRig(t, 2)
	serve := func(flags ...string) string {
		port := freePort(r)
		return launch(r, port, "/health", program, append(flags, "--host", "127.0.0.1", "--port", port, "--threads", "1")...)
	}
	r.Study.Endpoints = map[string]study.Endpoint{
		"talk": {
			URL:    serve("--model", chat, "--alias", "smol", "--ctx-size", "2048", "--parallel", "4", "--api-key", key),
			KeyEnv: "LLAMA_KEY",
		},
		"embed": {URL: serve("--model", embed, "--alias", "minilm", "--embeddings")},
	}
	studyOnServer(r)

	t.Setenv("LLAMA_KEY", "wrong")
	r.Study.Samples++
	r.Run(engine.ErrInput, "key refused", "LLAMA_KEY")
}

func TestOllamaServer(t *testing.T) {
	program, chat, embed := needServer(t, "TROPOSCOPE_OLLAMA")
	r := enginetest.NewRig(t, 2)
	port, home := freePort(r), t.TempDir()
	t.Setenv("OLLAMA_HOST", "127.0.0.1:"+port)
	t.Setenv("OLLAMA_MODELS", home)
	t.Setenv("OLLAMA_NO_CLOUD", "1")
	endpoint := study.Endpoint{Protocol: "ollama", URL: launch(r, port, "/", "env", "HOME="+home, program, "serve")}
	const chatML = "TEMPLATE \"\"\"{{range .Messages}}<|im_start|>{{.Role}}\n{{.Content}}<|im_end|>\n{{end}}<|im_start|>assistant\n\"\"\""
	for name, recipe := range map[string]string{"smol": "FROM " + chat + "\n" + chatML, "minilm": "FROM " + embed} {
		file := filepath.Join(home, name)
		r.Check(os.WriteFile(file, []byte(recipe+"\nPARAMETER num_thread 1\n"), 0o600))
		if said, err := exec.CommandContext(t.Context(), program, "create", name, "-f", file).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
	}
	r.Study.Endpoints = map[string]study.Endpoint{"talk": endpoint, "embed": endpoint}
	studyOnServer(r)

	r.Study.Models = []string{"talk:not-pulled"}
	r.Run(engine.ErrInput, "not found")
}
