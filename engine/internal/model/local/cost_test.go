package local

import (
	"math"
	"testing"
)

func TestTheCostOfAListedModelIsKnownWithoutTheHub(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir()+"/not/made/yet")
	t.Setenv("HF_HUB_OFFLINE", "1")
	for name, published := range map[string]float64{"135M": 269e6, "360M": 724e6, "1.7B": 3423e6} {
		name = "HuggingFaceTB/SmolLM2-" + name + "-Instruct"
		exact, known := Estimate(name, 600)
		quantized, _ := Estimate(name+Int8Suffix, 600)
		if !known || math.Abs(float64(exact.Download)/published-1) > 0.01 || exact.Wait <= 0 {
			t.Errorf("%s costs %+v", name, exact)
		}
		if quantized.Download != exact.Download || quantized.Disk <= exact.Disk || quantized.Memory >= min(exact.Memory, 2.5e9) {
			t.Errorf("%s costs %+v in 8 bits", name, quantized)
		}
	}
	if _, known := Estimate("acme/unheard-of", 600); known {
		t.Error("a model that is nowhere has a cost")
	}
	if freeDisk(CacheDir()) <= 0 || freeMemory() <= 0 {
		t.Error("the system did not say what is free")
	}
}

func TestWhatIsOnDiskAlreadyCostsNoMore(t *testing.T) {
	name := tinyInt8(t, "llama")
	before, _ := Estimate(name, 1)
	generator(t, name)
	if after, known := Estimate(name, 1); !known || before.Download != 0 || before.Disk == 0 || after.Disk != 0 {
		t.Errorf("the first use costs %+v, and the next %+v", before, after)
	}
}

func TestAShortageIsNamed(t *testing.T) {
	c := Cost{Memory: 2.4e9, Disk: 5.2e9}
	for want, free := range map[string][2]int64{
		"": {-1, 6e9},
		"It needs 2.4 GB of memory, and 1.0 GB is free.":                                                   {1e9, -1},
		"It needs 2.4 GB of memory, and 2.0 GB is free; it also needs 5.2 GB of disk, and 0.0 GB is free.": {2e9, 0},
	} {
		if got := c.shortage(free[0], free[1]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
