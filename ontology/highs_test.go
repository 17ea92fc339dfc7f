package ontology

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/lp"
	"github.com/abigail/abigail/movie"
)

// forceBalance writes the force side of a program in MPS format: Σ y·a = c, with no cost. It is feasible exactly when the scene is stable.
func forceBalance(p *lp.Program) []byte {
	var rows, columns, sides, bounds bytes.Buffer
	for j, c := range p.Cost {
		fmt.Fprintf(&rows, " E u%d\n", j)
		if c != 0 {
			fmt.Fprintf(&sides, " weight u%d %.17g\n", j, c)
		}
	}
	for i := range p.Rows() {
		terms, equality := p.Row(i)
		for _, t := range terms {
			fmt.Fprintf(&columns, " y%d u%d %.17g\n", i, t.Unknown, t.Coefficient)
		}
		if equality {
			fmt.Fprintf(&bounds, " FR free y%d\n", i)
		}
	}
	return fmt.Appendf(nil, "NAME balance\nROWS\n N none\n%sCOLUMNS\n%sRHS\n%sBOUNDS\n%sENDATA\n", &rows, &columns, &sides, &bounds)
}

// timed runs a program, and returns what it printed and the CPU time that its process used.
func timed(b *testing.B, folder, program string, args ...string) ([]byte, time.Duration) {
	command := exec.Command(program, args...)
	command.Dir = folder
	out, err := command.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%s", command, err, out)
	}
	return out, command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

// BenchmarkLargeScenesAgainstHiGHS sums the CPU time of two whole processes over the large scenes:
// abigail on each scene's file, and HiGHS on the force balance of the same program. Their verdicts must agree.
func BenchmarkLargeScenesAgainstHiGHS(b *testing.B) {
	highs, folder := testenv.Program(b, "highs"), b.TempDir()
	abigail, program := filepath.Join(folder, "abigail"), filepath.Join(folder, "balance.mps")
	timed(b, testenv.Path(), "go", "build", "-o", abigail, "./cmd/abigail")
	var ours, theirs time.Duration
	for b.Loop() {
		for _, path := range scenePaths(b, testenv.Shared(b, "scenes-large")) {
			if err := os.WriteFile(program, forceBalance(wholeProgram(b, must(readScene(path))(b, 0))), 0o600); err != nil {
				b.Fatal(err)
			}
			verdict, ourTime := timed(b, folder, abigail, "stability", "--verdict-only", "--format", "json", path)
			report, theirTime := timed(b, folder, highs, program)
			status := "Infeasible"
			if bytes.HasPrefix(verdict, []byte(`{"stable": true`)) {
				status = "Optimal"
			}
			if !bytes.Contains(report, []byte(": "+status)) {
				b.Errorf("%s: HiGHS does not say %s:\n%s", path, status, report)
			}
			b.Logf("%-22s abigail %6.3f s, HiGHS %6.3f s", movie.NameOf(path), ourTime.Seconds(), theirTime.Seconds())
			ours, theirs = ours+ourTime, theirs+theirTime
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.Seconds()/float64(b.N), "abigail-cpu-s")
	b.ReportMetric(theirs.Seconds()/float64(b.N), "highs-cpu-s")
}
