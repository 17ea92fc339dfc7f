package main

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
)

// writers has a command line for each kind of file that the program writes. M is a movie, and E the examples.
var writers = []string{
	"perceive M --out o", "perceive M --format text --out o", "export M --format vtt --out o",
	"export M --format csv --frames --sensitivity --spreadsheet --out o",
	"view M --out o.html", "render M --out o.svg", "render M --out o.png", "render M --to 2 --out o.gif", "render M --to 2 --out o.mp4",
	"import --map E/../testdata/compat/1/import-map.json --out o.json.gz",
	"simulate --example lift --out o.json --log log.json", "corpus make --count 1 --out o --storyboards boards",
	"eval M --out o --html pages --keep kept", "eval M --format json --out o",
	"agree E/evaluation/coder-a E/evaluation/coder-b --out o", "agree E/evaluation/coder-a E/evaluation/coder-b --format json --out o",
	"learn M --verb lift --out o", "learn M --verb lift --format json --out o",
	"check M --out o", "check M --format json --out o", "lexicon --out o", "lexicon --list --out o", "lexicon --format json --out o",
	"explain M --verb lift --out o", "explain M --verb give --out o", "explain M --verb lift --format json --out o",
	"explain M --object object-2 --at 5 --out o", "explain M --object object-2 --at 5 --format json --out o",
	"stability M --out o --export-lp o.lp", "stability M --format json --out o",
	"imagine E/imagine/slot.json --object peg --out o --movie o.json --picture o.png", "imagine E/imagine/slot.json --object peg --format json --out o",
	"envision --example door-latch --out o --picture o.svg", "envision --example door-latch --format dot --out o",
	"envision --example door-latch --format json --out o", "process --example glass --out o", "process --example glass --format json --out o",
}

func filesBelow(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, path))
			files[path] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// folderOf makes a folder of files that have no mark, like a copy.
func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o777) != nil || os.WriteFile(path, []byte(content), 0o666) != nil {
			t.Fatal("cannot write ", path)
		}
	}
	return dir
}

func TestEveryWriterSparesOthersFilesAndKnowsItsOwn(t *testing.T) {
	for _, line := range writers {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			if strings.HasSuffix(line, ".mp4") {
				testenv.Program(t, "ffmpeg")
			}
			args := strings.Fields(line)
			for i, arg := range args {
				if rest, ok := strings.CutPrefix(arg, "E/"); ok {
					args[i] = testenv.Path("examples", rest)
				} else if arg == "M" {
					args[i] = testenv.Path("corpus", "data", "cartoon", "paper.json.gz")
				}
			}
			run := func(dir string) (said string, err error) {
				command := exec.Command("abigail", args...)
				command.Dir = dir
				printed, err := command.CombinedOutput()
				return string(printed), err
			}
			first := t.TempDir()
			if said, err := run(first); err != nil {
				t.Fatal(said)
			}
			outputs := filesBelow(t, first)
			copied := folderOf(t, outputs)
			if said, err := run(copied); err != nil || !maps.Equal(filesBelow(t, copied), outputs) {
				t.Errorf("a copy of its own output was not taken for that: %s", said)
			}
			for name := range outputs {
				mine := map[string]string{name: "my own work\n"}
				dir := folderOf(t, mine)
				if said, err := run(dir); err == nil || !strings.Contains(said, filepath.Base(name)) || !maps.Equal(filesBelow(t, dir), mine) {
					t.Errorf("a file %s did not stop it before it wrote: %s", name, said)
				}
			}
		})
	}
}
