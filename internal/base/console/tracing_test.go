package console

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestLongTracingIsLogged(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	p, clock := newTracingProgress(newStream(log)), time.Time{}
	p.now = func() time.Time { return clock }
	for _, frames := range []int{3, 20} { // at a second each
		for done := 1; done <= frames; done++ {
			clock = clock.Add(time.Second)
			p.report("clip.mp4", done, frames, false)
		}
		p.report("clip.mp4", frames, frames, true)
	}
	const want = "abigail: clip.mp4: tracing frame 7 of 20\nabigail: clip.mp4: tracing frame 18 of 20\n"
	if got, _ := os.ReadFile(log.Name()); string(got) != want {
		t.Errorf("got %q", got)
	}
}
