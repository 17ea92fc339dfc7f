package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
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

// fenced matches a block of code, and captures its language and its text.
var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")

// lines returns the lines of the page's blocks in one language.
func (p page) lines(language string) (lines []string) {
	for _, block := range fenced.FindAllStringSubmatch(p.text, -1) {
		if block[1] == language {
			lines = slices.AppendSeq(lines, strings.Lines(block[2]))
		}
	}
	return lines
}

// script returns the page's sh blocks as one script. Commands that build or test the project are left to CI itself.
func (p page) script() string {
	var script strings.Builder
	for _, line := range p.lines("sh") {
		line = strings.TrimPrefix(line, "go run ./cmd/")
		if !strings.HasPrefix(line, "go ") && !strings.HasPrefix(line, "scripts/") {
			script.WriteString(line)
		}
	}
	return script.String()
}

// TestDocumentedCommandsRun runs each page's sh blocks as written, in order, in a folder that has the corpus and the examples.
// They must print every line of the page's output blocks, where "..." stands for lines that are left out.
func TestDocumentedCommandsRun(t *testing.T) {
	needs := regexp.MustCompile(`\b(Rscript|parallel|glpsol|praat|xmllint|dot|mp4)\b`)
	for _, page := range readPages(t) {
		script := page.script()
		if script == "" {
			continue
		}
		t.Run(filepath.Base(page.path), func(t *testing.T) {
			t.Parallel()
			for _, program := range needs.FindAllString(strings.NewReplacer("--format dot", "", ".dot", "").Replace(script), -1) {
				testenv.Program(t, strings.Replace(program, "mp4", "ffmpeg", 1))
			}
			command := exec.Command(testenv.Program(t, "bash"), "-euxo", "pipefail", "-c", script)
			command.Dir = t.TempDir()
			for _, folder := range []string{"corpus/data", "docs/images", "examples"} {
				if err := os.CopyFS(filepath.Join(command.Dir, folder), os.DirFS(testenv.Path(folder))); err != nil {
					t.Fatal(err)
				}
			}
			output, err := command.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n...%s", err, output[max(0, len(output)-1000):])
			}
			for _, line := range page.lines("output") {
				if line != "...\n" && !bytes.Contains(output, []byte(line)) {
					t.Errorf("no command prints %q", line)
				}
			}
		})
	}
}

// anchors returns the names by which links reach the page's headings, as GitHub makes them.
func (p page) anchors() (anchors []string) {
	headings := regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range headings.FindAllStringSubmatch(fenced.ReplaceAllString(p.text, ""), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestDocumentedLinksLead(t *testing.T) {
	links := regexp.MustCompile(`\]\(([^)#:\s]*)(?:#([^)]*))?\)`)
	pages := readPages(t)
	anchors := map[string][]string{}
	for _, page := range pages {
		anchors[page.path] = page.anchors()
	}
	for _, page := range pages {
		for _, link := range links.FindAllStringSubmatch(page.text, -1) {
			file, anchor, target := link[1], link[2], page.path
			if file != "" {
				target = filepath.Join(filepath.Dir(page.path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which is not there", filepath.Base(page.path), file)
			} else if known, isPage := anchors[target]; isPage && anchor != "" && !slices.Contains(known, anchor) {
				t.Errorf("%s links to %s#%s, which is no heading", filepath.Base(page.path), file, anchor)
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
