package batch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/clips"
)

// checkOutputs refuses the run, before any work, if one of its files would take the place of somebody's own.
func (r *run) checkOutputs(files []clips.File, tables []string) error {
	var refusals []error
	check := func(name string) {
		path := filepath.Join(r.Dir, name)
		if _, recorded := r.origins[digestOf(name)]; recorded {
			return
		}
		if err := r.mayReplace(path); err != nil {
			refusals = append(refusals, err)
		} else if isWorkedIn := r.Editable && !slices.Contains(tables, name); !isWorkedIn && atomicfile.StandingOf(path) == atomicfile.Foreign {
			refusals = append(refusals, atomicfile.Foreign.Refusal(path))
		}
	}
	for _, file := range files {
		if !r.Pieces {
			check(file.Name + r.Extension)
		}
	}
	for _, name := range tables {
		check(name)
	}
	switch len(refusals) {
	case 0:
		return nil
	case 1:
		return refusals[0]
	}
	return fmt.Errorf("%w (and %d more in the way)", refusals[0], len(refusals)-1)
}

func (b *Batch) sizes() map[int64][]int {
	sizes := map[int64][]int{}
	for i, file := range b.Files {
		if info, err := os.Stat(file.Path); err == nil {
			sizes[info.Size()] = append(sizes[info.Size()], i)
		}
	}
	return sizes
}

// mayReplace refuses a path at which lies an input, or any other movie, labels or corrections, whoever wrote it.
func (r *run) mayReplace(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil // nothing to lose, and writing will report any other cause
	}
	isInput := slices.ContainsFunc(r.inputsBySize()[info.Size()], func(i int) bool {
		input, err := os.Stat(r.Files[i].Path)
		return err == nil && os.SameFile(info, input)
	})
	if isInput {
		return fmt.Errorf("%s is an input, and will not be overwritten; choose another folder for the results", path)
	}
	if kind := clips.KindOf(path); kind == clips.Movie || kind == clips.Labels || kind == clips.Corrections {
		return fmt.Errorf("%s is a file of %s data, and will not be overwritten; choose another folder for the results", path, kind)
	}
	return nil
}

// makeWay sets aside the file at path, unless nothing is lost when content with the given SHA-256 replaces it.
// A batch must be able to finish, so it does not stop for a result that was edited. It returns the warning, if any.
func (r *run) makeWay(path, newSum string) ([]string, error) {
	standing := atomicfile.StandingOf(path)
	if standing == atomicfile.Vacant || standing == atomicfile.Untouched {
		return nil, nil
	}
	if sum := SumOf(path); sum == newSum || r.seals.knows(sum) {
		return nil, nil
	}
	// Nothing vouches for a manifest but its mark, and every copy of a folder would leave one behind.
	if kind := clips.KindOf(path); standing == atomicfile.Unmarked && (kind == clips.Manifest || kind == tablesKind) {
		return nil, nil
	}
	warning, err := atomicfile.SetAside(path, standing)
	if err != nil {
		return nil, err
	}
	return []string{warning}, nil
}

// tablesKind is that of the file that describes a set of tables.
const tablesKind clips.Kind = "tables"
