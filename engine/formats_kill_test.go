//go:build unix

package engine_test

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/engine/internal/enginetest"
	"github.com/troposcope/troposcope/testdata/must"
)

var kills = flag.Int("kills", 6, "how many migrations to kill; the full check is 200")

// TestMigratingChild is the other process of the test below. Any write migrates a store.
func TestMigratingChild(*testing.T) {
	if path := os.Getenv("MIGRATE_STORE"); path != "" {
		e := must.Get(engine.Open(path))
		fmt.Println("open")
		must.Get(0, e.Rename("worded", "renamed"))
		fmt.Println("done")
	}
}

func TestAKilledMigrationLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	outcomes := map[int]int{}
	var took time.Duration
	for i := range *kills + 1 {
		b := enginetest.KeptStore(t, "v1-translated")
		child := exec.Command(os.Args[0], "-test.run=^TestMigratingChild$")
		child.Env = append(os.Environ(), "MIGRATE_STORE="+b.Path())
		lines := bufio.NewScanner(must.Get(child.StdoutPipe()))
		b.Check(child.Start())
		lines.Scan()
		start := time.Now()
		if i == 0 {
			lines.Scan()
			took = time.Since(start)
		} else {
			time.Sleep(time.Duration(random.Float64() * 1.2 * float64(took)))
		}
		_, _ = child.Process.Kill(), child.Wait()
		planned, all := plannedStudies(b.Path())
		outcomes[planned]++
		if planned == all {
			b.Check(b.Rename("renamed", "worded"))
		} else if planned > 0 {
			t.Errorf("%d of %d studies have a plan", planned, all)
		}
		if diff := cmp.Diff(string(must.Get(os.ReadFile("../testdata/stores/v1-translated.txt"))), inventory(b)); diff != "" {
			t.Fatal(diff)
		}
	}
	t.Log("stores by the number of studies with a plan:", outcomes)
}
