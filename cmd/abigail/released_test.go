package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/abigail/abigail/internal/testenv"
)

var releasedBinary = flag.String("released", "", "fill the empty sections of the lists of released names with what this `binary` gives")

// TestReleasedNamesRemain runs the command that heads each section of testdata/compat/*/names.txtar, and demands every line of the section:
// commands and flags for a help text, and otherwise the fields and columns of what is printed or written.
// In a command, $OLD is the list's folder, $OUT an empty one, and paths start at the checkout.
func TestReleasedNamesRemain(t *testing.T) {
	lists, _ := filepath.Glob(testenv.Path("testdata", "compat", "*", "names.txtar"))
	if len(lists) == 0 {
		t.Fatal("there is no list of released names")
	}
	for _, list := range lists {
		archive, err := txtar.ParseFile(list)
		if err != nil {
			t.Fatal(err)
		}
		for k, section := range archive.Files {
			released := slices.Collect(strings.Lines(string(section.Data)))
			if len(released) == 0 && *releasedBinary != "" {
				archive.Files[k].Data = []byte(strings.Join(namesFrom(t, *releasedBinary, section.Name, filepath.Dir(list)), ""))
				continue
			}
			now := namesFrom(t, "abigail", section.Name, filepath.Dir(list))
			if lost := slices.DeleteFunc(released, func(name string) bool { return slices.Contains(now, name) }); len(lost) > 0 || len(section.Data) == 0 {
				t.Errorf("abigail %s no longer has:\n%s", section.Name, strings.Join(lost, ""))
			}
		}
		if *releasedBinary != "" {
			if err := os.WriteFile(list, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// namesFrom runs a command, and returns its names as sorted lines.
func namesFrom(t *testing.T, binary, arguments, old string) []string {
	out := t.TempDir()
	words := strings.Fields(arguments)
	for k := range words {
		words[k] = strings.NewReplacer("$OLD", old, "$OUT", out).Replace(words[k])
	}
	var complaints bytes.Buffer
	command := exec.Command(binary, words...)
	command.Dir, command.Stderr = testenv.Path(), &complaints
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("abigail %s: %v\n%s", arguments, err, &complaints)
	}
	names := nameSet{}
	if slices.Contains(words, "--help") {
		names.addHelp(string(printed))
	} else if json.Valid(printed) {
		names.addFields("", printed)
	}
	written, _ := os.ReadDir(out)
	for _, file := range written {
		data, _ := os.ReadFile(filepath.Join(out, file.Name()))
		switch names.add(file.Name()); filepath.Ext(file.Name()) {
		case ".json":
			names.addFields(file.Name()+" ", data)
		case ".csv":
			header, _, _ := strings.Cut(string(data), "\n")
			for k, column := range strings.Split(strings.TrimSpace(header), ",") {
				names.add(fmt.Sprintf("%s column %02d %s", file.Name(), k+1, column))
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

type nameSet map[string]bool

func (s nameSet) add(name string) { s[name+"\n"] = true }

var (
	commandLine = regexp.MustCompile(`(?m)^  ([a-z]+)  +\S`)
	flagLine    = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)(?: (\S+))?  .*?(\(default \S+\))?$`)
)

// addHelp adds each command and each flag, with its short form, its choices and any default of one word.
func (s nameSet) addHelp(help string) {
	for _, found := range commandLine.FindAllStringSubmatch(help, -1) {
		s.add(found[1])
	}
	for _, found := range flagLine.FindAllStringSubmatch(help, -1) {
		short, long, value, preset := found[1], found[2], found[3], found[4]
		s.add(strings.TrimSpace(long + " " + short))
		if value != "" {
			s.add(long + " takes a value")
		}
		if preset != "" {
			s.add(long + " " + preset)
		}
		if choices := strings.Split(value, "|"); len(choices) > 1 {
			for _, choice := range choices {
				s.add(long + " " + choice)
			}
		}
	}
}

// addFields adds the path and the type of every value in a JSON text, but for nulls.
func (s nameSet) addFields(path string, value json.RawMessage) {
	var fields map[string]json.RawMessage
	var items []json.RawMessage
	switch value = bytes.TrimSpace(value); {
	case json.Unmarshal(value, &fields) == nil:
		for name, field := range fields {
			s.addFields(path+"."+name, field)
		}
	case json.Unmarshal(value, &items) == nil:
		for _, item := range items {
			s.addFields(path+"[]", item)
		}
	case value[0] == '"':
		s.add(path + " string")
	case value[0] == 't' || value[0] == 'f':
		s.add(path + " boolean")
	default:
		s.add(path + " number")
	}
}
