package ontology

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
)

// eachScene visits the labelled scenes that are not refused, those with discs or pots, and then seeded random ones.
func eachScene(t testing.TB, seeds uint64, visit func(name string, s *Scene)) {
	for _, folder := range []string{drawnScenes, filepath.Join(testenv.Shared(t, "real", "scenes"), "*")} {
		for _, path := range scenePaths(t, folder) {
			if s, err := readScene(path); err == nil {
				visit(filepath.Base(path), s)
			}
		}
	}
	for _, c := range discCases(0.1, 12) {
		visit(c.name, &c.scene.Scene)
	}
	for _, c := range potCases() {
		visit(c.name, &c.scene.Scene)
	}
	for seed := range seeds {
		visit("corners "+strconv.FormatUint(seed, 10), cornerScene(seeded(seed).IntN))
		visit("seed "+strconv.FormatUint(seed, 10), randomScene(seed))
	}
}

func TestGlpsolReachesTheSameVerdict(t *testing.T) {
	glpsol, folder := testenv.Program(t, "glpsol"), t.TempDir()
	program, answer := filepath.Join(folder, "scene.lp"), filepath.Join(folder, "scene.out")
	optimum := regexp.MustCompile(`(?m)^s (?:bas \d+ \d+ f f|mip \d+ \d+ o) (\S+)$`)
	var e Engine
	eachScene(t, 200, func(name string, s *Scene) {
		var text bytes.Buffer
		if err := e.WriteLP(&text, s); err != nil {
			t.Fatal(name, err)
		}
		if err := os.WriteFile(program, text.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		if out, err := exec.Command(glpsol, "--lp", program, "--write", answer).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", name, err, out)
		}
		found := optimum.FindSubmatch(must(os.ReadFile(answer))(t, 0))
		if found == nil {
			t.Fatalf("%s: glpsol found no optimum", name)
		}
		value := must(strconv.ParseFloat(string(found[1]), 64))(t, 0)
		if verdict := must(e.Verdict(s))(t, 0); verdict.Stable != (value > -1e-7) {
			t.Errorf("%s: stable is %v, and glpsol's optimum is %g", name, verdict.Stable, value)
		}
	})
}
