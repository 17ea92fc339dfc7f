package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
)

func TestNoCommandPrintsAControlCharacter(t *testing.T) {
	const controls = "\x1b\a\x7f\u009b\u202e"
	dir, name := t.TempDir(), "clip"+controls+".json"
	m, _, err := movie.ReadFile(testenv.Path("corpus", "data", "cartoon", "paper.json.gz"), movie.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	m.Name = "paper\u200f" // the reader takes this mark of direction in a name
	if err := movie.WriteFile(filepath.Join(dir, name), m); err != nil {
		t.Skip("a file cannot have such a name here:", err)
	}
	for file, text := range map[string]string{
		"coder.txt": "event\t\t250\t900\t650\tli" + controls + "ft\nevent\t\t900\t1550\t650\tdrop\n",
		"mine.ev":   "# Floats" + controls + ".\nverb hover(patient) = not supported(patient)\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	run := func(args ...string) []byte {
		command := exec.Command("abigail", args...)
		command.Dir = dir
		printed, _ := command.CombinedOutput() // some are meant to fail
		return printed
	}
	for _, args := range [][]string{
		{"agree", "coder.txt", "coder.txt"}, {"lexicon", "--lexicon", "mine.ev", "hover"}, {"check", name},
		{"perceive", name, "absent" + controls}, {"stability", name}, {"explain", "absent" + controls, "--verb", "lift"},
		{"perceive", "--" + controls}, {"envision", "--example", "door-latch", "--save", controls},
	} {
		if printed := run(args...); bytes.ContainsAny(printed, controls) || !bytes.Contains(printed, []byte(`\u202e`)) {
			t.Errorf("%q printed %q", args, printed)
		}
	}

	var analysis struct{ Movie string }
	if err := json.Unmarshal(run("perceive", "--format", "json", name), &analysis); err != nil || analysis.Movie != m.Name {
		t.Errorf("JSON calls the movie %q: %v", analysis.Movie, err)
	}
	run("view", name, "--out", "page.html")
	if page, err := os.ReadFile(filepath.Join(dir, "page.html")); err != nil || !bytes.Equal(page, run("view", name, "--out", "-")) {
		t.Errorf("a page in a pipe is not the page in a file: %v", err)
	}
	if printed := run("perceive", name, "two\nlines"); strings.Contains(string(printed), "\nlines") {
		t.Errorf("a name broke its line: %q", printed)
	}
}
