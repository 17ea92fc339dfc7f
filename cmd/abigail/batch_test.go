package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
)

// batchCorpus makes a folder of tiny labelled movies, each with several disagreements.
func batchCorpus(t *testing.T, count int) string {
	dir := t.TempDir()
	missed := strings.Repeat(`{"verb":"lift","key":1},`, 3)
	for ending, text := range map[string]string{
		".json":        `{"frames":[[[0,0,1,0]],[[0,0,1,0]]]}`,
		".labels.json": `{"fps":30,"frames":2,"events":[` + strings.TrimSuffix(missed, ",") + `]}`,
	} {
		first := filepath.Join(dir, "clip-0"+ending)
		for i := range count {
			// A link is quicker than a copy, where the file system allows one.
			if path := filepath.Join(dir, fmt.Sprint("clip-", i, ending)); os.Link(first, path) != nil {
				if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
	return dir
}

func TestMemoryDoesNotGrowWithTheCorpus(t *testing.T) {
	if testing.Short() {
		t.Skip("this test perceives 10,000 movies")
	}
	// The collector's log gives the live heap after each cycle, in MB. That includes garbage made
	// during the cycle, so the least of the late readings is nearest to what the run holds on to.
	cycle := regexp.MustCompile(`->\d+->(\d+) MB`)
	held := func(count int) int {
		command := exec.Command("abigail", "eval", batchCorpus(t, count), "--format", "json", "--resamples", "10", "--verbs", "lift", "--jobs", "2")
		var log bytes.Buffer
		command.Env, command.Stderr = append(os.Environ(), "GODEBUG=gctrace=1", "GOGC=100"), &log
		if err := command.Run(); err != nil {
			t.Fatalf("%v\n%s", err, &log)
		}
		var readings []int
		for _, match := range cycle.FindAllSubmatch(log.Bytes(), -1) {
			live, _ := strconv.Atoi(string(match[1]))
			readings = append(readings, live)
		}
		if len(readings) == 0 {
			t.Fatalf("no cycle of the collector was logged:\n%s", &log)
		}
		return slices.Min(readings[len(readings)*3/4:])
	}
	// The list of paths takes some 150 bytes a movie. Keeping its disagreements would add 450.
	const allowance = 2
	if few, many := held(500), held(10_000); many > few+allowance {
		t.Errorf("500 movies need %d MB, and 10,000 need %d MB", few, many)
	}
}

func TestKilledRunResumes(t *testing.T) {
	clips, killed, whole := batchCorpus(t, 20), t.TempDir(), t.TempDir()
	perceive := func(out string) *exec.Cmd {
		return exec.Command("abigail", "perceive", clips, "-", "--jobs", "1", "--out", out)
	}
	// The run warns of this movie's floor only when those before it are done, and then waits for standard input.
	if err := os.WriteFile(filepath.Join(clips, "last.json"), []byte(`{"y_axis":"down","frames":[[[0,0,1,0]]]}`), 0o666); err != nil {
		t.Fatal(err)
	}
	first := perceive(killed)
	if _, err := first.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	warnings, err := first.StderrPipe()
	if err != nil || first.Start() != nil {
		t.Fatal("cannot start: ", err)
	}
	if _, err := warnings.Read(make([]byte, 1)); err != nil || first.Process.Kill() != nil || first.Wait() == nil {
		t.Fatal("the run was not killed: ", err)
	}
	finish := func(out string) string {
		command := perceive(out)
		command.Stdin = strings.NewReader(`{"frames":[[[0,0,1,0]]]}`)
		log, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, log)
		}
		return string(log)
	}
	if log := finish(killed); !strings.Contains(log, "1 done now, 21 done before") {
		t.Errorf("the second run said %q", log)
	}
	finish(whole)
	if out, err := exec.Command(testenv.Program(t, "diff"), "-r", killed, whole).CombinedOutput(); err != nil {
		t.Errorf("the resumed run left other bytes:\n%s", out)
	}
}

func TestShardsUnderGNUParallel(t *testing.T) {
	parallel, clips, results := testenv.Program(t, "parallel"), testenv.Path("corpus", "data", "cartoon"), t.TempDir()
	command := exec.Command(parallel, "-q", "abigail", "perceive", clips, "--out", results, "--jobs", "1", "--shard", "{}/3", ":::", "1", "2", "3")
	command.Env = append(os.Environ(), "HOME="+t.TempDir())
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	merged, err := exec.Command("abigail", "eval", clips, "--results", results).Output()
	direct, _ := exec.Command("abigail", "eval", clips).Output()
	if err != nil || !bytes.Equal(merged, direct) || !bytes.Contains(merged, []byte("movies: 11, failed: 0")) {
		t.Errorf("%v: the shards score\n%s\nand one run\n%s", err, merged, direct)
	}
}

func TestStudyEndsInR(t *testing.T) {
	rscript, kit, tables := testenv.Program(t, "Rscript"), t.TempDir(), t.TempDir()
	if out, err := exec.Command("abigail", "simulate", "--example", "placement", "--out", kit).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if out, err := exec.Command("abigail", "export", kit, "--format", "csv", "--out", tables).CombinedOutput(); err != nil || len(out) > 0 {
		t.Fatalf("%v\n%s", err, out)
	}
	study := testenv.Path("examples", "study")
	out, err := exec.Command(rscript, filepath.Join(study, "study.R"), tables, filepath.Join(study, "answers.csv")).CombinedOutput()
	if want := regexp.MustCompile(`flat +6 +0.75 +0.19\n +round +1 +0.00 +0.67\n +upright +2 +0.92 +0.08`); err != nil || !want.Match(out) {
		t.Errorf("%v\n%s", err, out)
	}
}
