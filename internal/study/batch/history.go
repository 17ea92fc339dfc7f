package batch

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/clips"
)

// history is what the manifests and journals of a folder tell a run about the files that are there.
type history struct {
	// seals holds those of the files that earlier runs made.
	seals ledger
	// origins has the name of each such file as a key.
	origins map[digest]origin
	// earlier lists the files of this kind of batch that are still there, and that no shard of this run makes.
	earlier []Record
}

// origin stands for an input's path and its content.
type origin struct{ path, content digest }

func originOf(r Record) origin { return origin{digestOf(r.Input), digestOf(r.InputSHA256)} }

// differs reports whether the other is another file, and not the same one changed or moved.
func (o origin) differs(other origin) bool { return o.path != other.path && o.content != other.content }

func (b *Batch) readHistory() history {
	h := history{origins: map[digest]origin{}}
	earlier := map[string]Record{}
	isEarlier := b.earlierTest()
	eachRecord(b.Dir, func(logName string, r Record) {
		h.seals = append(h.seals, [2]digest{digestOf(r.OutputSHA256), digestOf(r.Seal)})
		h.origins[digestOf(r.Output)] = originOf(r)
		path := filepath.Join(b.Dir, r.Output)
		if !isEarlier(logName, r) || !clips.Exists(path) {
			return
		}
		r.Earlier = true
		// Of two records of one file, that counts which has its present content.
		if other, listed := earlier[r.Output]; !listed || other != r && SumOf(path) == r.OutputSHA256 {
			earlier[r.Output] = r
		}
	})
	slices.SortFunc(h.seals, comparePairs)
	for _, name := range slices.Sorted(maps.Keys(earlier)) {
		h.earlier = append(h.earlier, earlier[name])
	}
	return h
}

// earlierTest returns a test for records of this kind of batch that it does not make again.
func (b *Batch) earlierTest() func(logName string, r Record) bool {
	var names []string // sorted when first needed
	manifest := b.manifestName()
	return func(logName string, r Record) bool {
		if r.isTable() {
			mayBeAnotherShards := b.Shard.Count > 0 && logName != manifest
			return len(b.Tables) > 0 && !slices.Contains(b.Tables, r.Output) && !mayBeAnotherShards
		}
		if r.Output != r.Name+b.Extension {
			return false
		}
		if names == nil {
			for _, file := range b.Files {
				names = append(names, file.Name)
			}
			slices.Sort(names)
		}
		_, current := slices.BinarySearch(names, r.Name)
		return !current
	}
}

// remarkOnEarlier warns of the earlier files, but for results whose input is still there.
func (h history) remarkOnEarlier(dir string, warn func(string)) {
	var names []string
	for _, r := range h.earlier {
		if r.isTable() || findInput(dir, r) == "" {
			names = append(names, r.Output)
		}
	}
	if len(names) > 0 {
		warn(LeftOver(dir, names))
	}
}

// LeftOver words a warning of files in a folder that the run under way does not make.
func LeftOver(dir string, names []string) string {
	return fmt.Sprintf("%s also holds %s from an earlier run, whose clips may be gone: %s; delete what is not wanted",
		dir, suggest.Plural(len(names), "file"), Some(names))
}

// Some lists as many names as fit a message.
func Some(names []string) string {
	const most = 10
	return suggest.Some("%s", names, most)
}
