package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
	"github.com/spf13/cobra"
)

// page is the README or one page of the manual.
type page struct{ path, text string }

func readPages(t *testing.T) []page {
	paths, err := filepath.Glob(testenv.Path("docs", "*", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	var pages []page
	for _, path := range append(paths, testenv.Path("README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, page{path, string(text)})
	}
	return pages
}

// TestDocumentedCommandsRun runs each page's sh blocks as written, in order, in a folder that has the corpus and the examples.
// Blocks that build or test the project are left to CI itself.
func TestDocumentedCommandsRun(t *testing.T) {
	blocks := regexp.MustCompile("(?ms)^```sh\n(.*?)^```")
	needs := regexp.MustCompile(`\b(Rscript|parallel|glpsol|praat|xmllint|dot|mp4)\b`)
	for _, page := range readPages(t) {
		var script strings.Builder
		for _, block := range blocks.FindAllStringSubmatch(page.text, -1) {
			if !strings.HasPrefix(block[1], "go ") && !strings.HasPrefix(block[1], "scripts/") {
				script.WriteString(block[1])
			}
		}
		if script.Len() == 0 {
			continue
		}
		t.Run(filepath.Base(page.path), func(t *testing.T) {
			t.Parallel()
			for _, program := range needs.FindAllString(strings.NewReplacer("--format dot", "", ".dot", "").Replace(script.String()), -1) {
				testenv.Program(t, strings.Replace(program, "mp4", "ffmpeg", 1))
			}
			command := exec.Command(testenv.Program(t, "bash"), "-euxo", "pipefail", "-c", script.String())
			command.Dir = t.TempDir()
			for _, folder := range []string{"corpus/data", "examples"} {
				if err := os.CopyFS(filepath.Join(command.Dir, folder), os.DirFS(testenv.Path(folder))); err != nil {
					t.Fatal(err)
				}
			}
			if output, err := command.CombinedOutput(); err != nil {
				t.Errorf("%v\n...%s", err, output[max(0, len(output)-1000):])
			}
		})
	}
}

func TestDocumentedLinksLead(t *testing.T) {
	links := regexp.MustCompile(`\]\(([^)#:\s]+)(#[^)]*)?\)`)
	for _, page := range readPages(t) {
		for _, link := range links.FindAllStringSubmatch(page.text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page.path), link[1])); err != nil {
				t.Errorf("%s links to %s, which is not there", filepath.Base(page.path), link[1])
			}
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		if command.Short == "" || !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("the help of %q lacks a summary or an example", command.CommandPath())
		}
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit(newRootCommand())
}
