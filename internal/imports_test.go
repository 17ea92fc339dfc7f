package internal_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
)

const module = "github.com/abigail/abigail"

// TestImportsRunOneWay holds the packages to the order that docs/method/architecture.md gives.
func TestImportsRunOneWay(t *testing.T) {
	for folder, barred := range map[string][]string{
		"base":       {"/"},
		"sim":        {"/internal/perception", "/ontology", "/lp", "/events"}, // so its labels owe nothing to perception
		"draw":       {"/internal/perception", "/internal/viewer"},
		"perception": {"/internal/sim", "/internal/importer", "/internal/draw", "/corpus"},
	} {
		for _, dependency := range dependencies(t, "./"+folder+"/...") {
			path, ours := strings.CutPrefix(dependency+"/", module)
			below := func(prefix string) bool { return strings.HasPrefix(path, prefix) }
			if ours && !below("/internal/"+folder+"/") && slices.ContainsFunc(barred, below) {
				t.Errorf("internal/%s depends on %s", folder, dependency)
			}
		}
	}
}

// TestTheRootOnlyWraps keeps the public wrapper out of the packages that it wraps, and of those beside them.
func TestTheRootOnlyWraps(t *testing.T) {
	if slices.Contains(dependencies(t, "./..."), module) {
		t.Error("a package under internal imports the root package; use internal/perception/pipeline")
	}
}

func TestFoldersAreFew(t *testing.T) {
	const most = 17
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	if folders := slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !e.IsDir() }); len(folders) > most {
		t.Errorf("internal has %d folders, and may have %d; put the new package below one of the others", len(folders), most)
	}
}

// dependencies lists the packages that match a pattern, and all that they import.
func dependencies(t *testing.T, pattern string) []string {
	out, err := exec.Command(testenv.Program(t, "go"), "list", "-deps", pattern).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(out))
}
