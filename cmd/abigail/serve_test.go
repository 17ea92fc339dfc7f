package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/internal/viewer/browsertest"
)

// study is a folder, the program serving it, and a tab that shows it.
type study struct {
	browsertest.Tab
	dir     string
	server  *exec.Cmd
	address string
}

// newStudy copies files of the clean corpus into a folder. Nothing serves it yet.
func newStudy(t *testing.T, b *browsertest.Browser, files ...string) *study {
	s := &study{Tab: browsertest.Tab{TB: t, Browser: b}, dir: t.TempDir()}
	for _, name := range files {
		s.write(name, readText(t, testenv.Path("corpus", "data", "clean", name)))
	}
	return s
}

func readText(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func (s *study) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *study) read(name string) string { return readText(s, filepath.Join(s.dir, name)) }
func (s *study) write(name, text string) {
	s.check(os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o666))
}

// start runs the command, and takes its address from the first line that it prints.
func (s *study) start(flags ...string) {
	s.Helper()
	server := exec.Command("abigail", append([]string{"serve", s.dir}, flags...)...)
	out, err := server.StdoutPipe()
	s.check(err)
	s.check(server.Start())
	s.Cleanup(func() { server.Process.Kill(); server.Wait() })
	line, _ := bufio.NewReader(out).ReadString('\n')
	if !regexp.MustCompile(`^http://127\.0\.0\.1:\d+/\?token=\w{26}\n$`).MatchString(line) {
		s.Fatalf("the first line is %q", line)
	}
	s.server, s.address = server, strings.TrimSpace(line)
}

// serve starts the command, after killing the one that runs, and opens the page at a place.
func (s *study) serve(place string) *study {
	s.Helper()
	if s.server != nil {
		s.check(s.server.Process.Kill())
		s.Until(`!$("#offline").hidden`)
	}
	s.start("--no-open")
	s.Visit(s.TB, s.address+place, 1300).Ready()
	return s
}

// run runs another command in the folder.
func (s *study) run(args ...string) string {
	s.Helper()
	command := exec.Command("abigail", args...)
	command.Dir = s.dir
	output, err := command.CombinedOutput()
	if err != nil {
		s.Fatalf("abigail %s: %v\n%s", args, err, output)
	}
	return string(output)
}

func (s *study) expectOutput(pattern string, args ...string) {
	s.Helper()
	if output := s.run(args...); !regexp.MustCompile(pattern).MatchString(output) {
		s.Errorf("abigail %s does not print %s:\n%.3000s", args, pattern, output)
	}
}

// fill types text over what a field holds.
func (s *study) fill(field, text string) {
	s.Helper()
	s.Click(field)
	s.Eval(fmt.Sprintf(`$(%q).select()`, field))
	s.Eval(fmt.Sprintf(`document.execCommand("insertText", false, %q)`, text))
}

func (s *study) choose(list, value string) {
	s.Helper()
	s.Place(list, 0.5)
	s.Expect(fmt.Sprintf(`((e) => { e.value = %q; e.dispatchEvent(new Event("change")); return e.value; })($(%q))`, value, list), value)
}

// act clicks a button, and waits for the message that begins with some words.
func (s *study) act(button, message string) {
	s.Helper()
	s.Click(button)
	s.Await(fmt.Sprintf(`$(".message:is(.news, .refusal) span").textContent.slice(0, %d)`, len(message)), message)
	s.Until(`!$("#bench").disabled`)
}

// clickThing clicks an object's name in the picture.
func (s *study) clickThing(name string) {
	s.Helper()
	s.Until(fmt.Sprintf(`$$("#stage text").find((e) => e.textContent === %q)`, name))
	n := s.Eval(fmt.Sprintf(`$$("#stage text").findIndex((e) => e.textContent === %q) + 1`, name))
	s.Click("#stage text:nth-of-type(" + n + ")")
	s.Await(`$("#thing-name").value`, name)
}

func TestWorkbenchInChromium(t *testing.T) {
	b := browsertest.Start(t)
	for _, test := range []struct {
		name string
		run  func(*testing.T, *browsertest.Browser)
	}{
		{"lists, searches and adds", testWorkbenchClips}, {"names, joins and splits", testWorkbenchGrouping}, {"declares", testWorkbenchDeclaring},
		{"labels and scores", testWorkbenchLabels}, {"writes verbs", testWorkbenchVerbs}, {"downloads", testWorkbenchDownloads},
		{"shows conflicts", testWorkbenchConflicts}, {"a thousand clips", testWorkbenchAtScale},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, b) })
	}
}

func TestServeOpensTheBrowserAndEndsCleanly(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the stand-in for a browser is a shell script called xdg-open")
	}
	testenv.Program(t, "mv")
	s := newStudy(t, nil)
	s.check(os.WriteFile(filepath.Join(s.dir, "xdg-open"), []byte("#!/bin/sh\necho \"$1\" > \"$0.part\" && mv \"$0.part\" \"$0.asked\"\n"), 0o777))
	t.Setenv("PATH", s.dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	s.start()
	if asked := awaitFile(t, filepath.Join(s.dir, "xdg-open.asked")); asked != s.address+"\n" {
		t.Errorf("the browser was sent to %s", asked)
	}
	s.check(s.server.Process.Signal(os.Interrupt))
	s.check(s.server.Wait())
}

// awaitFile returns the content of a file that another program is about to put in place.
func awaitFile(t testing.TB, path string) string {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			break
		}
	}
	return readText(t, path)
}

func (s *study) reload() {
	s.Helper()
	s.Do(chromedp.Reload())
	s.Ready()
}
