package workbench

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/trace/footage"
	"github.com/abigail/abigail/internal/viewer/workbench/folder"
)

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
		l.takeScan()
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

// takeScan makes the clips those of the last scan.
func (l *library) takeScan() {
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
	l.notices = nil
	if links != nil {
		l.notices = []string{"Links that lead out of the folder are not followed: " + batch.Some(links) + "."}
	}
	l.revision++
	before, gone := l.clips, l.byPath
	l.clips, l.byPath = nil, map[string]*clip{}
	for _, file := range l.listed {
		c := gone[file.Path]
		delete(gone, file.Path)
		if c == nil {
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
