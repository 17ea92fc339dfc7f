//go:build lpsolve && cgo && unix

package ontology

import (
	"reflect"
	"syscall"
	"testing"
	"time"

	"github.com/abigail/abigail/internal/lpsolve"
	"github.com/abigail/abigail/lp"
)

func TestLPSolveReachesTheSameVerdict(t *testing.T) {
	embedded, second := Engine{}, Engine{Solver: must(lpsolve.New())(t, 0)}
	eachScene(t, 3000, func(name string, s *Scene) {
		got, err := second.Verdict(s)
		if err == nil {
			err = checkPhysically(s, got)
		}
		if want := must(embedded.Verdict(s))(t, 0); err != nil || got.Stable != want.Stable {
			t.Errorf("%s: stable is %v by lp_solve, with the error %v, and %v by the embedded solver", name, got.Stable, err, want.Stable)
		}
	})
}

func TestLPSolveAgreesOnThePapersTest(t *testing.T) {
	embedded, second := Engine{}, Engine{Solver: must(lpsolve.New())(t, 0)}
	for seed := range uint64(300) {
		s := randomScene(seed)
		if got, want := must(second.PaperSupport(s))(t, seed), must(embedded.PaperSupport(s))(t, seed); !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d:\n got %v\nwant %v", seed, got, want)
		}
	}
}

// BenchmarkLPSolveSmallScenes has each solver decide and certify the programs of all the small labelled scenes.
func BenchmarkLPSolveSmallScenes(b *testing.B) {
	var programs []*lp.Program
	for _, path := range scenePaths(b, drawnScenes) {
		if s, err := readScene(path); err == nil {
			programs = append(programs, wholeProgram(b, s))
		}
	}
	var solution lp.Solution
	measure := func(solver lp.Solver, passes int) float64 {
		before := cpuTime(b)
		for range passes {
			for _, p := range programs {
				if err := lp.Decide(solver, p, &solution); err != nil {
					b.Fatal(err)
				}
			}
		}
		return (cpuTime(b) - before).Seconds() * 1e6 / float64(passes*len(programs))
	}
	embedded, second := &lp.Embedded{}, must(lpsolve.New())(b, 0)
	ours, theirs := 0.0, 0.0
	for b.Loop() { // in turns of about the same length, so that both meet the same machine
		ours, theirs = ours+measure(embedded, 10), theirs+measure(second, 1)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours/float64(b.N), "embedded-cpu-µs/scene")
	b.ReportMetric(theirs/float64(b.N), "lp_solve-cpu-µs/scene")
	b.ReportMetric(theirs/ours, "times-faster")
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
