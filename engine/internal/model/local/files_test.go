package local

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/troposcope/troposcope/engine/fault"
	"github.com/troposcope/troposcope/engine/provider"
	"github.com/troposcope/troposcope/testdata/must"
)

// use opens a folder as the kind of model that it was, and has it do a little work.
func use(t *testing.T, folder string) error {
	if _, err := os.Stat(filepath.Join(folder, "1_Pooling")); err == nil {
		e, err := OpenEmbedder(t.Context(), folder, nil)
		if err != nil {
			return err
		}
		_, err = e.Embed(t.Context(), []string{"Time is like 竹子", ""})
		return errors.Join(err, e.Close())
	}
	g, err := OpenGenerator(t.Context(), folder, nil)
	if err != nil {
		return err
	}
	settings := provider.Settings{MaxTokens: 2, Options: []string{"A"}}
	_, err = g.Generate(t.Context(), provider.Request{Prompt: "Time", Settings: settings})
	return errors.Join(err, g.Close())
}

func wantInputError(t *testing.T, err error, words string) {
	t.Helper()
	if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want one line of bad input with %q", err, words)
	}
}

func TestAModelThatCannotRunIsRefusedByName(t *testing.T) {
	for _, c := range []struct{ model, file, old, replacement, words string }{
		{"llama", "config.json", `"model_type":"llama"`, `"model_type":"mamba"`,
			`"mamba", and the built-in generator runs Llama, Qwen2, Qwen3 and SmolLM3 only; serve it with Ollama`},
		{"llama", "config.json", `"llama3"`, `"yarn"`, `"yarn"`},
		{"llama", "config.json", `{`, `{"quantization_config":{"bits":4},`, "quantised"},
		{"llama", "config.json", `"hidden_size":64`, `"hidden_size":96`, "config.json implies"},
		{"llama", "config.json", `"num_hidden_layers":2`, `"num_hidden_layers":3`, "lack model.layers.2"},
		{"llama", "config.json", `"num_attention_heads":4`, `"num_attention_heads":0`, "lacks a size"},
		{"llama", "config.json", `{`, `<html>`, "config.json: invalid character"},
		{"llama", "tokenizer_config.json", `"chat_template"`, `"other"`, "not a chat model"},
		{"llama", "tokenizer_config.json", `{% endfor %}`, ``, "chat template fails"},
		{"llama", "tokenizer.json", `"Isolated"`, `"Removed"`, `step "Split"`},
		{"llama", weightsFile, `"BF16"`, `"I8"  `, `stored as "I8"`},
		{"wordpiece", "config.json", `"model_type":"bert"`, `"model_type":"mpnet"`, "BERT only"},
		{"wordpiece", "modules.json", `models.Pooling`, `models.Dense`, `"Dense"`},
		{"wordpiece", "1_Pooling/config.json", `mean_tokens`, `max_tokens`, "pools by neither"},
		{"wordpiece", "sentence_bert_config.json", `64`, `2`, "no room"},
	} {
		folder := tinyModel(t, c.model)
		rewrite(t, folder, c.file, c.old, c.replacement)
		wantInputError(t, use(t, folder), c.words)
	}
}

func TestAModelInTheWrongRoleIsRefused(t *testing.T) {
	_, err := OpenGenerator(t.Context(), tinyModel(t, "wordpiece"), nil)
	wantInputError(t, err, "Qwen3 and SmolLM3 only")
	_, err = OpenEmbedder(t.Context(), tinyModel(t, "llama"), nil)
	wantInputError(t, err, "BERT only")
}

func TestMissingOrDamagedWeightsSayWhatToDo(t *testing.T) {
	folder := tinyModel(t, "llama")
	file := filepath.Join(folder, weightsFile)
	whole := readFile(t, folder, weightsFile)
	for words, content := range map[string][]byte{
		"cut short":    whole[:len(whole)-1],
		"git lfs pull": []byte("version https://git-lfs.github.com/spec/v1\n"),
	} {
		must.Do(os.WriteFile(file, content, 0o644))
		wantInputError(t, use(t, folder), words)
	}
	must.Do(os.WriteFile(file, append(whole[:len(whole)-2], 0xff, 0x7f), 0o644))
	wantFailure(t, use(t, folder), provider.Misconfigured, "no usable prediction")
	must.Do(os.Remove(file))
	wantInputError(t, use(t, folder), "no safetensors weights")
}

func TestShardedWeightsAndASeparateTemplateReadTheSame(t *testing.T) {
	folder := tinyModel(t, "qwen2")
	must.Do(os.Remove(filepath.Join(folder, weightsFile)))
	tensors := readJSON[[]tinyTensor](t, folder, "tensors.json")
	index := map[string]string{}
	for shard, part := range map[string][]tinyTensor{"a.safetensors": tensors[:9], "b.safetensors": tensors[9:]} {
		writeWeights(t, filepath.Join(folder, shard), part)
		for _, tensor := range part {
			index[tensor.Name] = shard
		}
	}
	text, err := json.Marshal(map[string]map[string]string{"weight_map": index})
	must.Do(err)
	must.Do(os.WriteFile(filepath.Join(folder, shardsFile), append([]byte("\ufeff"), text...), 0o644))
	template := readJSON[map[string]string](t, folder, "tokenizer_config.json")["chat_template"]
	must.Do(os.WriteFile(filepath.Join(folder, "chat_template.jinja"), []byte(strings.ReplaceAll(template, "\n", "\r\n")), 0o644))
	rewrite(t, folder, "tokenizer_config.json", `"chat_template"`, `"other"`)
	if !Cached(folder) {
		t.Error("the folder does not count as cached")
	}
	checkGenerator(t, generator(t, folder), readJSON[expected](t, folder, "expected.json"))
}

func TestATokenThatTheWeightsLackStopsTheModel(t *testing.T) {
	for model, token := range map[string][2]string{"llama": {`"id":0`, `"id":9999`}, "wordpiece": {`"ids":[1]`, `"ids":[9999]`}} {
		folder := tinyModel(t, model)
		rewrite(t, folder, "tokenizer.json", token[0], token[1])
		wantFailure(t, use(t, folder), provider.Misconfigured, "token 9999")
	}
}

func TestNewWeightsInAFolderAreANewVersion(t *testing.T) {
	folder := tinyModel(t, "llama")
	before := generator(t, folder).served
	again := generator(t, folder).served
	weights := readFile(t, folder, weightsFile)
	weights[len(weights)/2] ^= 1
	must.Do(os.WriteFile(filepath.Join(folder, weightsFile), weights, 0o644))
	if after := generator(t, folder).served; !strings.HasPrefix(before, "llama@") || again != before || after == before {
		t.Errorf("it is %s, then %s, and with other weights %s", before, again, after)
	}
}

// FuzzModelFiles overwrites part of one of a model's files. The model must work or give an error.
func FuzzModelFiles(f *testing.F) {
	type file struct{ folder, name string }
	var targets []file
	for _, model := range []string{"llama", "qwen2", "wordpiece", "unigram"} {
		folder := tinyModel(f, model)
		for _, name := range []string{"config.json", "tokenizer.json", "tokenizer_config.json", "modules.json", weightsFile} {
			if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
				f.Add(uint8(len(targets)), uint16(40*len(targets)), uint8(1), []byte("-7"))
				targets = append(targets, file{folder, name})
			}
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, at uint16, removed uint8, inserted []byte) {
		target := targets[int(which)%len(targets)]
		path := filepath.Join(target.folder, target.name)
		whole := readFile(t, target.folder, target.name)
		defer func() { must.Do(os.WriteFile(path, whole, 0o644)) }()
		from := int(at) % len(whole)
		must.Do(os.WriteFile(path, slices.Concat(whole[:from], inserted, whole[min(from+int(removed), len(whole)):]), 0o644))
		err := use(t, target.folder)
		if _, failed := errors.AsType[*provider.Error](err); err != nil && !failed && !errors.Is(err, fault.ErrInput) {
			t.Errorf("an error of no known kind: %v", err)
		}
	})
}
