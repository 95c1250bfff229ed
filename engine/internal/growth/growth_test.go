//go:build unix

package growth

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/troposcope/troposcope/engine"
	"github.com/troposcope/troposcope/testdata/fakemodel"
	"github.com/troposcope/troposcope/testdata/must"
)

var (
	keep  = flag.String("keep", "", "keep the stores in this folder, and reuse them")
	built = flag.String("program", "", "time the program at this absolute path, instead of building it")
)

// step is a row of the table: a command line, or with keys a screen of the explorer.
type step struct {
	name string
	// on is the store that the step starts from a copy of, so that it finds nothing computed. With none, it has a new store.
	on, line string
	// keys lead to a screen, which is there once it shows the sign.
	keys, sign string
}

const (
	judged   = "judged.db" // two studies, old and new
	imported = "imported.db"
)

var steps = []step{
	{name: "help", line: "help"},
	{name: "import", line: "import ../rows.jsonl --column lesson=moral"},
	{name: "import-again", on: imported, line: "import ../rows.jsonl --column lesson=moral"},
	{name: "import-undo", on: imported, line: "import --undo --yes"},
	{name: "report-imported", on: imported, line: "report"},
	{name: "run"}, // timed as it fills the store
	{name: "run-dry", on: judged, line: "run --study new --dry-run"},
	{name: "run-finished", on: judged, line: "run --study new --plain"},
	{name: "report-md", on: judged, line: "report"},
	{name: "report-html", on: judged, line: "report --format html"},
	{name: "report-latex", on: judged, line: "report --format latex"},
	{name: "report-full", on: judged, line: "report --full --format html"},
	{name: "report-csv", on: judged, line: "report --format csv"},
	{name: "report-json", on: judged, line: "report --format json"},
	{name: "report-list", on: judged, line: "report --list"},
	{name: "table-samples", on: judged, line: "report --table samples --format csv"},
	{name: "table-lessons", on: judged, line: "report --table lessons"},
	{name: "table-languages", on: judged, line: "report --table languages"},
	{name: "table-alike", on: judged, line: "report --table alike"},
	{name: "figure-svg", on: judged, line: "report --figure diversity -o figure.svg"},
	{name: "figure-png", on: judged, line: "report --figure diversity -o figure.png"},
	{name: "export", on: judged, line: "export folder"},
	{name: "diff", on: judged, line: "diff old new"},
	{name: "card", on: judged, line: "card fake:new"},
	{name: "codebook", on: judged, line: "codebook"},
	{name: "translations", on: judged, line: "translations"},
	{name: "review-page", on: judged, line: "review export -o packet.html"},
	{name: "review-workbook", on: judged, line: "review export -o packet.xlsx"},
	{name: "survey", on: judged, line: "survey -o survey.html"},
	{name: "slides", on: judged, line: "open --slides svg"},
	{name: "studies", on: judged, line: "studies"},
	{name: "delete", on: judged, line: "studies delete old --yes"},
	{name: "merge", on: imported, line: "merge ../" + judged},
	{name: "backup", on: judged, line: "backup copy.db"},
	{name: "compact", on: judged, line: "compact"},
	{name: "salvage", on: judged, line: "salvage copy.db"},
	{name: "screen-overview", on: judged, line: "open", keys: "1", sign: "Overview"},
	{name: "screen-map", on: judged, line: "open", keys: "2", sign: "Map"},
	{name: "screen-tests", on: judged, line: "open", keys: "3", sign: "Tests"},
	{name: "screen-review", on: judged, line: "open --reviewer ada", keys: "4", sign: "Review"},
	{name: "screen-atlas", on: judged, line: "open", keys: "6", sign: "Atlas"},
	{name: "screen-lessons", on: judged, line: "open", keys: "L", sign: "lesson"},
}

// BenchmarkGrowth runs the real program once for each cell, and counts its processor time, which a busy
// machine hardly changes. -bench 'Growth/(base|samples)/report' picks columns and rows.
func BenchmarkGrowth(b *testing.B) {
	folder := *keep
	if folder == "" {
		folder = b.TempDir()
	}
	program := build(b)
	server := fakemodel.Serve(b, fakemodel.Metaphor)
	spent := times{}
	for _, s := range sizes {
		b.Run(s.name, func(b *testing.B) {
			d := desk{program: program, folder: filepath.Join(folder, s.name)}
			if took := d.furnish(b, s, server); took > 0 {
				spent[cell{"run", s.name}] = took
			}
			for _, step := range steps {
				if step.line == "" {
					continue
				}
				b.Run(step.name, func(b *testing.B) {
					took := d.time(b, step)
					spent[cell{step.name, s.name}] = took
					b.ReportMetric(float64(took), "ns/op")
				})
			}
		})
	}
	must.Do(spent.print())
}

func build(b *testing.B) string {
	if *built != "" {
		return *built
	}
	program := filepath.Join(b.TempDir(), "troposcope")
	said, err := exec.Command("go", "build", "-o", program, "github.com/troposcope/troposcope/cmd/troposcope").CombinedOutput()
	if err != nil {
		b.Fatalf("%v\n%s", err, said)
	}
	return program
}

// desk is the program, and a folder with one size's stores.
type desk struct{ program, folder string }

// furnish makes the stores unless they were kept, and returns what the last run took, with its fake models.
func (d desk) furnish(b *testing.B, s size, server *fakemodel.Server) (run time.Duration) {
	if _, err := os.Stat(filepath.Join(d.folder, imported)); err == nil {
		return 0
	}
	must.Do(os.MkdirAll(d.folder, 0o777))
	e, err := engine.Open(filepath.Join(d.folder, judged))
	must.Do(err)
	for _, name := range []string{"old", "new"} {
		before := ownTime()
		running, err := e.Start(b.Context(), s.study(name, server), s.fakes(name))
		must.Do(err)
		must.Do(running.Wait())
		run = ownTime() - before
	}
	must.Do(e.Close())

	rows, err := s.rows()
	must.Do(err)
	file := filepath.Join(d.folder, "rows.jsonl")
	must.Do(os.WriteFile(file, rows, 0o666))
	e, err = engine.Open(filepath.Join(d.folder, imported))
	must.Do(err)
	_, err = e.Import(b.Context(), []string{file}, engine.ImportOptions{Columns: []string{"lesson=moral"}})
	must.Do(err)
	must.Do(e.Close())
	return run
}

func ownTime() time.Duration {
	var usage syscall.Rusage
	must.Do(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func (d desk) time(b *testing.B, s step) time.Duration {
	command := exec.CommandContext(b.Context(), d.program, strings.Fields(s.line)...)
	command.Dir = filepath.Join(d.folder, s.name)
	command.Env = []string{"TERM=xterm-256color", "HOME=" + command.Dir, "HF_HUB_OFFLINE=1"}
	must.Do(os.MkdirAll(command.Dir, 0o777))
	defer os.RemoveAll(command.Dir)
	if s.on != "" {
		store, err := os.ReadFile(filepath.Join(d.folder, s.on))
		must.Do(err)
		must.Do(os.WriteFile(filepath.Join(command.Dir, "troposcope.db"), store, 0o666))
	}
	if s.keys != "" {
		visit(b, command, s)
	} else {
		var said strings.Builder
		command.Stderr = &said
		if err := command.Run(); err != nil {
			b.Fatalf("%s: %v\n%s", s.line, err, &said)
		}
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

type cell struct{ step, size string }

type times map[cell]time.Duration

// print marks with ! each time that has grown faster than the study.
func (t times) print() error {
	const mostGrowth = 12
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(w, "\nprocessor seconds\tbase\t")
	for _, s := range sizes[1:] {
		fmt.Fprintf(w, "10× %s\t", s.name)
	}
	for _, step := range steps {
		row, timed := "\n"+step.name+"\t", false
		base := t[cell{step.name, "base"}]
		for _, s := range sizes {
			took, found := t[cell{step.name, s.name}]
			timed = timed || found
			switch {
			case !found:
				row += "\t"
			case base == 0 || s.name == "base":
				row += fmt.Sprintf("%.2f\t", took.Seconds())
			case took > mostGrowth*base:
				row += fmt.Sprintf("! %.2f %4.1f×\t", took.Seconds(), float64(took)/float64(base))
			default:
				row += fmt.Sprintf("%.2f %4.1f×\t", took.Seconds(), float64(took)/float64(base))
			}
		}
		if timed {
			fmt.Fprint(w, row)
		}
	}
	fmt.Fprint(w, "\n\n")
	return w.Flush()
}
