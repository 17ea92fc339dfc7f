package workbench

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/internal/trace/footage"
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
	labelled   map[string]int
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

// touch makes the next refresh look at the folder, however recent the last look was.
func (l *library) touch() {
	l.scanning.Lock()
	defer l.scanning.Unlock()
	l.nextScan = time.Time{}
}

// refresh looks at the folder, though not so often that this takes much of the time.
func (l *library) refresh() {
	l.scanning.Lock()
	defer l.scanning.Unlock()
	start := time.Now()
	if start.Before(l.nextScan) {
		return
	}
	files, vocabulary := l.folder.Scan(), l.verbs.current()
	const leastPause, pauseToWork = 300 * time.Millisecond, 10
	l.nextScan = time.Now().Add(max(leastPause, pauseToWork*time.Since(start)))
	changed := !slices.Equal(files, l.files)
	if changed {
		l.files, l.listed = files, listClips(l.folder, files)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if changed {
		l.shelve()
	}
	if vocabulary != l.vocabulary {
		l.vocabulary = vocabulary
		l.generation++
	}
	l.changed.Broadcast()
}

// listClips finds the clips as the commands do, by their names in the folder. A video that abigail drew is one too, since it may have been dropped in.
func listClips(f *folder.Folder, files []folder.File) (listed []clips.File) {
	inside := map[string]bool{}
	for _, file := range files {
		inside[filepath.FromSlash(file.Name)] = file.Stamp != ""
	}
	const top = "."
	stems := map[string]bool{}
	for _, file := range clips.Find([]string{top}, clips.Options{Tree: f.Tree(), Admit: func(path string) bool { return inside[path] }}) {
		if file.Path != top && file.Err == nil {
			file.Path = filepath.ToSlash(file.Path)
			listed, stems[clips.Stem(file.Path)] = append(listed, file), true
		}
	}
	for _, file := range files {
		if stem := clips.Stem(file.Name); footage.IsVideo(file.Name) && file.Stamp != "" && !stems[stem] {
			listed, stems[stem] = append(listed, clips.File{Name: stem, Path: file.Name}), true
		}
	}
	slices.SortStableFunc(listed, func(a, b clips.File) int { return strings.Compare(a.Path, b.Path) })
	return listed
}

// shelve makes the clips those of the last scan.
func (l *library) shelve() {
	beside, within := map[string][]byte{}, map[string][]byte{}
	var links []string
	for _, file := range l.files {
		for stem := file.Name; path.Ext(stem) != ""; {
			stem = strings.TrimSuffix(stem, path.Ext(stem))
			beside[stem] = append(beside[stem], file.Name+file.Stamp...)
		}
		within[path.Dir(file.Name)] = append(within[path.Dir(file.Name)], file.Name+file.Stamp...)
		if file.Stamp == "" {
			links = append(links, file.Name)
		}
	}
	if l.notices = nil; links != nil {
		l.notices = []string{"Links that lead out of the folder are not followed: " + batch.Some(links) + "."}
	}
	l.revision++
	before, gone := l.clips, l.byPath
	l.clips, l.byPath = nil, map[string]*clip{}
	for _, file := range l.listed {
		c := gone[file.Path]
		if delete(gone, file.Path); c == nil {
			c = &clip{path: file.Path}
		}
		if c.name != file.Name {
			c.name, c.revision = file.Name, l.revision
		}
		if frames := within[c.path]; frames != nil {
			c.pictures = digest(frames)
		}
		c.stamps = string(beside[c.stem()]) + c.pictures
		l.clips, l.byPath[c.path] = append(l.clips, c), c
	}
	for _, c := range gone {
		l.kept, c.held = l.kept-c.held, 0
		l.countVerbs(c.verbs, nil)
	}
	if !slices.Equal(before, l.clips) {
		l.listedAt = l.revision
	}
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
	if l.kept, c.held = l.kept-c.held, 0; l.kept+s.size() <= l.mostKept {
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

func (l *library) basisOf(c *clip) basis { return basis{c.stamps, l.generation} }

// work summarises stale clips until the context ends.
func (l *library) work(ctx context.Context) {
	defer context.AfterFunc(ctx, func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.changed.Broadcast()
	})()
	for {
		c, from := l.claim(ctx)
		if c == nil {
			return
		}
		s, err := l.state(ctx, c)
		if err != nil {
			return
		}
		l.publish(c, from, l.summarise(s))
	}
}

// claim waits for a stale clip. It returns nil when the context ends.
func (l *library) claim(ctx context.Context) (*clip, basis) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for ; ctx.Err() == nil; l.changed.Wait() {
		for range l.clips {
			l.cursor %= len(l.clips)
			c := l.clips[l.cursor]
			if l.cursor++; !c.busy && c.summarised != l.basisOf(c) {
				c.busy = true
				return c, l.basisOf(c)
			}
		}
	}
	return nil, basis{}
}

func (l *library) publish(c *clip, from basis, made summary) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if c.busy, c.summarised = false, from; l.byPath[c.path] == c && !reflect.DeepEqual(made, c.summary) {
		l.countVerbs(c.verbs, made.verbs)
		l.revision++
		c.summary, c.revision = made, l.revision
	}
	l.changed.Broadcast()
}
