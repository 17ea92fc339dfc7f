package internal_test

import (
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
		out, err := exec.Command(testenv.Program(t, "go"), "list", "-deps", "./"+folder+"/...").Output()
		if err != nil {
			t.Fatal(err)
		}
		for dependency := range strings.FieldsSeq(string(out)) {
			path, ours := strings.CutPrefix(dependency+"/", module)
			below := func(prefix string) bool { return strings.HasPrefix(path, prefix) }
			if ours && !below("/internal/"+folder+"/") && slices.ContainsFunc(barred, below) {
				t.Errorf("internal/%s depends on %s", folder, dependency)
			}
		}
	}
}
