package local

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/troposcope/troposcope/engine/internal/model/kernel"
	"github.com/troposcope/troposcope/engine/internal/model/local/hub"
	"github.com/troposcope/troposcope/engine/internal/model/local/transformer"
)

// Cost is what a run with a built-in chat model would take on this machine.
type Cost struct {
	// Size is the model's bytes, and Download those still to be fetched.
	Size, Download int64
	// Disk is the bytes still to be written, and Memory the most that the run would hold.
	Disk, Memory int64
	// Wait is a rough time from the end of the download to the last reply.
	Wait time.Duration
	// Warning is "" unless memory or disk is short.
	Warning string
}

// knownShapes are the models whose cost can be told before they are downloaded.
var knownShapes = map[string]transformer.Config{
	"HuggingFaceTB/SmolLM2-135M-Instruct": {Vocabulary: 49152, Width: 576, InnerWidth: 1536, Layers: 30, Heads: 9, KeyHeads: 3},
	"HuggingFaceTB/SmolLM2-360M-Instruct": {Vocabulary: 49152, Width: 960, InnerWidth: 2560, Layers: 32, Heads: 15, KeyHeads: 5},
	"HuggingFaceTB/SmolLM2-1.7B-Instruct": {Vocabulary: 49152, Width: 2048, InnerWidth: 8192, Layers: 24, Heads: 32},
	"HuggingFaceTB/SmolLM3-3B":            {Vocabulary: 128256, Width: 2048, InnerWidth: 11008, Layers: 36, Heads: 16, KeyHeads: 4},
}

// These describe the paper's grid, as measured with the 1.7B model.
const (
	rowsPerReply = 27
	// liveTokens is the most whose keys and values are held at once, where memory allows.
	liveTokens = 3200
	// A product reaches only these shares of its speed in the cache, with attention and sampling counted in.
	int8Efficiency, exactEfficiency = 0.6, 0.8
	// Loading takes about as long as computing so many rows, and the last long replies as many again.
	int8FixedRows, exactFixedRows = 1500, 400
	// programBytes is the rest of the program, with its embedder.
	programBytes = 160e6
)

// Estimate tells the cost of so many one-sentence replies, after timing the processor for a moment.
// It asks no server, so it reports false for a model that is neither in the manual's list nor on this machine.
func Estimate(name string, replies int) (Cost, bool) {
	model, err := find(name)
	if err != nil {
		return Cost{}, false
	}
	config, known := shapeOf(model)
	if !known {
		return Cost{}, false
	}
	quantized := strings.HasSuffix(name, Int8Suffix)
	weights, perToken := config.Weights(), config.ValuesPerToken()
	values := min(memoryValues, liveTokens*int64(perToken))
	c := Cost{Size: 2 * weights, Memory: programBytes + 2*weights + 4*values}
	if !Cached(name) {
		c.Download, c.Disk = c.Size, c.Size
	}
	efficiency, rows := exactEfficiency, exactFixedRows+rowsPerReply*replies
	if quantized {
		bytes := weights * 33 / 32
		c.Memory, c.Disk = programBytes+bytes+2*values, c.Disk+max(0, bytes-keptBytes(model))
		efficiency, rows = int8Efficiency, int8FixedRows+rowsPerReply*replies
	}
	c.Wait = time.Duration(float64(rows) * float64(weights) / (efficiency * kernel.Speed(quantized)) * float64(time.Second))
	c.Warning = c.shortage(freeMemory(), freeDisk(CacheDir()))
	return c, true
}

func shapeOf(model *hub.Model) (config transformer.Config, known bool) {
	if config, known := knownShapes[model.Name]; known {
		return config, true
	}
	if !model.Has("config.json") {
		return config, false
	}
	err := files{model}.readJSON(context.Background(), "config.json", &config)
	return config, err == nil && config.CheckDecoder() == nil
}

// EmbeddingWaits tells roughly how long the default embedder takes for so many bytes of English, as it is and in 8 bits.
func EmbeddingWaits(bytes int64) (plain, quantized time.Duration) {
	const bytesPerToken, weights = 4.6, 10.6e6
	products := float64(bytes) / bytesPerToken * weights
	int8Speed := kernel.Speed(true)
	plainSpeed := int8Speed / 2
	if !kernel.Quantizes() {
		plainSpeed = kernel.Speed(false)
	}
	seconds := func(speed float64) time.Duration { return time.Duration(products / speed * float64(time.Second)) }
	// With attention and the other steps counted in, these shares of the speed were measured on plots and stories.
	return seconds(0.7 * plainSpeed), seconds(0.5 * int8Speed)
}

// keptBytes is the size of the 8-bit weights that earlier runs left.
func keptBytes(model *hub.Model) (bytes int64) {
	entries, _ := os.ReadDir(filepath.Dir(model.Derived("any")))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}

// shortage words what is lacking. A negative amount is one that the system would not tell.
func (c Cost) shortage(memory, disk int64) string {
	gigabytes := func(bytes int64) string { return fmt.Sprintf("%.1f GB", float64(bytes)/1e9) }
	var lacks []string
	if memory >= 0 && memory < c.Memory {
		lacks = append(lacks, fmt.Sprintf("%s of memory, and %s is free", gigabytes(c.Memory), gigabytes(memory)))
	}
	if disk >= 0 && disk < c.Disk {
		lacks = append(lacks, fmt.Sprintf("%s of disk, and %s is free", gigabytes(c.Disk), gigabytes(disk)))
	}
	if len(lacks) == 0 {
		return ""
	}
	return "It needs " + strings.Join(lacks, "; it also needs ") + "."
}

func freeMemory() int64 {
	system, err := mem.VirtualMemory()
	if err != nil {
		return -1
	}
	// A container may be allowed less than its host has.
	limit, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
	if allowed, err := strconv.ParseUint(strings.TrimSpace(string(limit)), 10, 64); err == nil {
		return int64(min(allowed, system.Available))
	}
	return int64(system.Available)
}

// freeDisk asks about the nearest folder that exists already.
func freeDisk(folder string) int64 {
	usage, err := disk.Usage(folder)
	switch parent := filepath.Dir(folder); {
	case err == nil:
		return int64(usage.Free)
	case parent == folder:
		return -1
	default:
		return freeDisk(parent)
	}
}
