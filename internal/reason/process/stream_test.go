package process

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"time"
)

func TestEachLineIsAnsweredBeforeTheNextIsRead(t *testing.T) {
	fromDriver, toEngine := io.Pipe()
	fromEngine, toDriver := io.Pipe()
	d, done := example(t, "glass"), make(chan error)
	go func() { done <- d.Stream(t.Context(), "pipe", fromDriver, toDriver, nil) }()
	answers := bufio.NewScanner(fromEngine)
	await := func() string {
		for answers.Scan() && !strings.Contains(answers.Text(), `"ready"`) {
		}
		return answers.Text()
	}
	if got, want := await(), `{"time":0,"kind":"ready","line":0,"next":null}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, exchange := range [][2]string{
		{`{}`, `{"time":0,"kind":"ready","line":1,"next":null}`},
		{at(0.5, "enter", "glass", "tap"), `{"time":0.5,"kind":"ready","line":2,"next":2.5}`},
		{`{"time": 2.5}` + "\r", `{"time":2.5,"kind":"ready","line":3,"next":4.5}`},
		{"", `{"time":2.5,"kind":"ready","line":4,"next":4.5}`},
		{at(3, "touch", "glass", "tap"), `{"time":3,"kind":"ready","line":5,"next":4.5,"note":"no precondition tests contacts; this domain tests inside"}`},
	} {
		if _, err := io.WriteString(toEngine, exchange[0]+"\n"); err != nil {
			t.Fatal(err)
		}
		if got := await(); got != exchange[1] {
			t.Errorf("got %s, want %s", got, exchange[1])
		}
	}
	if toEngine.Close(); <-done != nil {
		t.Error("the stream does not end cleanly")
	}
}

func TestABadLineChangesNothing(t *testing.T) {
	d := example(t, "glass")
	for line, want := range map[string]string{
		`{"time": 9, "event": "entre"}`:                                    `unknown event "entre"; did you mean "enter"?`,
		`{"objects": ["glass", "tap"]}`:                                    `a line with "objects" needs an "event"`,
		at(9, "leave", "tap", "tap"):                                       `not tap twice`,
		`{"event": "tick", "object": "tap", "values": {"flow": 0}}`:        `tick takes no "object"`,
		`{"time": 9, "evnt": "tick"}`:                                      `unknown key "evnt"`,
		`{"time": 9`:                                                       `column `,
		`[1]`:                                                              `the line must be an object`,
		at(0.5, "tick"):                                                    `time cannot go back from 1 to 0.5`,
		at(2e9, "tick"):                                                    `up to 1e+09`,
		at(9, "leave", "glas", "tap"):                                      `unknown object "glas"; did you mean "glass"?`,
		at(9, "leave", "glass"):                                            `inside needs 2 in "objects", not 1`,
		strings.Repeat("x", 3*maxLine):                                     `longer than 64 KiB`,
		`{"event": "add"}`:                                                 `add needs "object"`,
		`{"event": "add", "object": "tap"}`:                                `already an object`,
		`{"event": "add", "object": "cup", "classes": ["cup"]}`:            `unknown class "cup"`,
		`{"event": "begin", "predicate": "insde"}`:                         `did you mean "inside"?`,
		`{"event": "set", "object": "glass"}`:                              `set needs "values"`,
		`{"event": "set", "object": "glass", "values": {"mass": 1}}`:       `mass follows amount`,
		`{"event": "set", "object": "glass", "values": {"amount": 1e300}}`: `at most 1e+15`,
	} {
		var out bytes.Buffer
		var refused []string
		lines := strings.NewReader(at(1, "enter", "glass", "tap") + "\n\n" + line + "\n" + at(5, "tick"))
		err := d.Stream(t.Context(), "in", lines, &out, func(err error) { refused = append(refused, err.Error()) })
		if err != nil || len(refused) != 1 || !strings.HasPrefix(refused[0], "in:3: ") || !strings.Contains(refused[0], want) {
			t.Errorf("%.50s: got %v and %q, want %s", line, err, refused, want)
		}
		for _, want := range []string{`{"time":1,"kind":"error","line":3,`, `{"time":5,"kind":"landmark","object":"glass","quantity":"amount","value":200`} {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%.50s: no %s in\n%s", line, want, &out)
			}
		}
	}
}

func TestAnOscillatorIsStopped(t *testing.T) {
	d := domainOf(t, `{"classes": [{"name": "spring", "quantities": [{"name": "x", "value": 1}, {"name": "v"}]}],
		"objects": [{"name": "s", "classes": ["spring"]}], "processes": [
		{"name": "a", "participants": [{"role": "s", "classes": ["spring"]}], "conditions": ["s.x > 0"], "influences": [{"decreases": "s.v", "rate": 1}]},
		{"name": "b", "participants": [{"role": "s", "classes": ["spring"]}], "conditions": ["s.x < 0"], "influences": [{"increases": "s.v", "rate": 1}]},
		{"name": "c", "participants": [{"role": "s", "classes": ["spring"]}], "conditions": ["s.v > 0"], "influences": [{"increases": "s.x", "rate": 1}]},
		{"name": "d", "participants": [{"role": "s", "classes": ["spring"]}], "conditions": ["s.v < 0"], "influences": [{"decreases": "s.x", "rate": 1}]}]}`)
	expect(t, told(t, d, at(400.5, "query")), "400.5 s.x = 0.5, falling", "400.5 s.v = -0.5, falling")
	e := d.newStream(t.Context(), func(Change) {})
	if err := errors.Join(e.settle(), e.advance(MaxSeconds)); err == nil || !strings.Contains(err.Error(), "oscillate") {
		t.Errorf("got %v", err)
	}
}

// drive checks that a stream answers in JSON, and that its time never goes back.
func drive(t *testing.T, d *Domain, lines string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	var out bytes.Buffer
	_ = d.Stream(ctx, "in", strings.NewReader(lines), &out, func(error) {}) // it may refuse to go on
	last := 0.0
	for line := range bytes.Lines(out.Bytes()) {
		var r reply
		if err := json.Unmarshal(line, &r); err != nil || r.Time < last {
			t.Fatalf("after time %v: %s (%v)", last, line, err)
		}
		last = r.Time
	}
}

func FuzzStream(f *testing.F) {
	f.Add(at(0, "touch", "kettle", "hob") + "\n" + at(500, "query"))
	f.Add(`{"event": "add", "object": "pan", "classes": ["warm"], "values": {"heat": 7}, "held": ["heat"]}` + "\n" + at(1, "attach", "pan", "kettle"))
	f.Add(`{"time": 3, "event": "set", "object": "kettle", "values": {"heat": 150}}` + "\n" + `{"event": "end", "predicate": "contacts", "objects": ["hob", "hob"]}`)
	d := example(f, "kettle")
	f.Fuzz(func(t *testing.T, lines string) { drive(t, d, lines) })
}
