package folderlock

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func claim(dir, kind string, part, parts int) Claim {
	return Claim{Dir: dir, Kind: kind, Part: part, Parts: parts, Warn: func(string) {}}
}

func TestOnlyOverlappingClaimsWait(t *testing.T) {
	dir := t.TempDir()
	whole, first := claim(dir, "a", 0, 0), claim(dir, "a", 1, 2)
	for name, c := range map[string]struct {
		held, next Claim
		waits      bool
	}{
		"two wholes":       {whole, whole, true},
		"part after whole": {whole, first, true},
		"whole after part": {first, whole, true},
		"the same part":    {first, first, true},
		"another division": {first, claim(dir, "a", 2, 3), true},
		"another part":     {first, claim(dir, "a", 2, 2), false},
		"another kind":     {whole, claim(dir, "a-b", 0, 0), false},
	} {
		release, err := c.held.Acquire(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		ended, cancel := context.WithCancel(t.Context())
		cancel() // so there is one try
		releaseNext, err := c.next.Acquire(ended)
		if (err != nil) != c.waits {
			t.Errorf("%s: got %v", name, err)
		}
		if release(); err == nil {
			releaseNext()
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%s: %v is left", name, left)
		}
	}
}

func TestRunsTakeTurnsWhileTheirFilesComeAndGo(t *testing.T) {
	dir := t.TempDir()
	var inside atomic.Int32
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() {
			for range 30 {
				release, err := claim(dir, "a", i%3, i%3).Acquire(t.Context())
				if err != nil {
					t.Error(err)
					return
				}
				if inside.Add(1) > 1 {
					t.Error("two runs hold the folder")
				}
				time.Sleep(100 * time.Microsecond)
				inside.Add(-1)
				release()
			}
		})
	}
	runs.Wait()
}
