package workbench

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/internal/viewer/workbench/folder"
)

// mostSegmentsKept bounds the segments, over all frames, of the clips whose observations stay in memory: some gigabytes' worth.
// Beyond it, a clip is observed again whenever it is needed.
const mostSegmentsKept = 40_000_000

// library is the folder's clips, which workers keep up to date with their files.
type library struct {
	folder *folder.Folder
	verbs  *verbsFile
	// observations counts how often a movie was observed.
	observations atomic.Int64

	// scanning is held during a look at the folder, and guards the three after it.
	scanning sync.Mutex
	files    []folder.File
	nextScan time.Time
	listed   []clips.File

	mutex sync.Mutex
	// changed wakes the workers.
	changed *sync.Cond
	clips   []*clip
	byPath  map[string]*clip
	// cursor is where the workers go on looking for a stale clip.
	cursor  int
	notices []string
	// revision grows with each change to a row, and listedAt is that at which clips last came or went.
	revision, listedAt int
	// generation grows with each change that concerns all clips: to the vocabulary, or to the verbs that labels use.
	generation int
	vocabulary *vocabulary
	// labelled counts, for each verb, the clips whose labels use it.
	labelled map[string]int
	// kept is the size of the observations in memory, and mostKept its bound.
	kept, mostKept int
	// overflow is the one clip that stays in memory beyond the bound, since it is likely to be the one on show.
	overflow *clip
}

// listing is what the library knows of a clip without reading it.
type listing struct {
	name string
	// stamps are those of the files beside it that share its name, and pictures those of the frames in a folder.
	stamps, pictures string
	// summarised says what the summary was made from.
	summarised basis
	busy       bool
	summary
	revision int
	// held is the size of its observation, if that counts against the bound.
	held int
}

// basis is what a summary was made from. A clip is stale when its own has changed.
type basis struct {
	stamps     string
	generation int
}

func newLibrary(f *folder.Folder, verbs *verbsFile) *library {
	l := &library{folder: f, verbs: verbs, byPath: map[string]*clip{}, labelled: map[string]int{}, generation: 1, mostKept: mostSegmentsKept}
	l.changed = sync.NewCond(&l.mutex)
	return l
}

var errNoClip = errors.New("there is no such clip in the folder")

func (l *library) find(path string) (*clip, error) {
	l.refresh()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if c := l.byPath[path]; c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("%s: %w", path, errNoClip)
}

func (l *library) stateOf(ctx context.Context, path string) (*state, error) {
	c, err := l.find(path)
	if err != nil {
		return nil, err
	}
	return l.state(ctx, c)
}

func (l *library) all() []*clip {
	l.refresh()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.clips
}

func (l *library) filmStamp(c *clip) string {
	stamp := l.folder.Stamp(c.path)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return stamp + c.pictures
}

// prepare tells a judge which verbs the folder's labels use, and returns the name that a clip is listed under.
func (l *library) prepare(c *clip, judge *score.Judge) (name string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	judge.Assume(slices.Sorted(maps.Keys(l.labelled)))
	return c.name
}

// keep makes an observation the clip's own, whose lock the caller holds.
func (l *library) keep(c *clip, s *seen) {
	c.seen, c.analysis = s, nil
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.kept, c.held = l.kept-c.held, 0
	if l.kept+s.size() <= l.mostKept {
		l.kept, c.held = l.kept+s.size(), s.size()
		return
	}
	if last := l.overflow; last != nil && last != c && last.held == 0 {
		go func() { // it may be busy, and waiting for this clip's lock
			last.working.Lock()
			defer last.working.Unlock()
			last.seen = nil
		}()
	}
	l.overflow = c
}

// countVerbs notes that a clip's labels use other verbs than before.
func (l *library) countVerbs(before, now []string) {
	for _, verb := range now {
		if l.labelled[verb]++; l.labelled[verb] == 1 {
			l.generation++
		}
	}
	for _, verb := range before {
		if l.labelled[verb]--; l.labelled[verb] == 0 {
			delete(l.labelled, verb)
			l.generation++
		}
	}
}
