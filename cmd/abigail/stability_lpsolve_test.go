package main

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/lpsolve"
	"github.com/abigail/abigail/internal/testenv"
)

// The binary has lp_solve and uses it, or else it says how to get it.
func TestStabilityWithLPSolve(t *testing.T) {
	_, absent := lpsolve.New()
	for scene, want := range map[string]string{"ladder.json": "stable:", "parallelogram.json": "unstable:"} {
		var out, complaint bytes.Buffer
		command := exec.Command("abigail", "stability", "--solver", "lpsolve", testenv.Path("examples", "scenes", scene))
		command.Stdout, command.Stderr = &out, &complaint
		err := command.Run()
		if absent != nil && (err == nil || !strings.Contains(complaint.String(), "go build -tags lpsolve") || out.Len() > 0) {
			t.Errorf("%s: without lp_solve, the error is %q and the output %q", scene, &complaint, &out)
		}
		if absent == nil && (err != nil || !strings.HasPrefix(out.String(), want)) {
			t.Errorf("%s: the error is %q and the output %q", scene, &complaint, &out)
		}
	}
}
