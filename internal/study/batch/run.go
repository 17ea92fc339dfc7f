package batch

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/clips"
)

// run is the state of a batch that writes to a folder.
type run struct {
	*Batch
	workspace
	provenance string
	// seals holds those of the results that earlier runs made.
	seals ledger
	// inputsBySize finds the inputs that an existing file might be, under whatever name.
	inputsBySize func() map[int64][]int
}

func (b *Batch) start() (*run, error) {
	provenance, err := jsonrows.Compact(b.Provenance)
	if err != nil {
		return nil, err
	}
	r := &run{Batch: b, provenance: string(provenance), inputsBySize: sync.OnceValue(b.sizes)}
	r.seals = readLedger(b.Dir, func(record Record) string { return record.Seal })
	names := append(slices.Clone(b.Tables), b.manifestName())
	for _, name := range names {
		if err := r.mayReplace(filepath.Join(b.Dir, name)); err != nil {
			return nil, err
		}
	}
	// The same command gets the same workspace, and so clears up after its killed self.
	identity := digestOf(names[len(b.Tables)])
	for _, file := range b.Files {
		identity = digestOf(string(identity[:]), file.Name)
	}
	return r, r.open(b.Dir, workPrefix+hex.EncodeToString(identity[:6]), names)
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

// mayReplace refuses a path at which lies an input, or any other movie or labels.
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
	if kind := clips.KindOf(path); kind == clips.Movie || kind == clips.Labels {
		return fmt.Errorf("%s is a file of %s data, and will not be overwritten; choose another folder for the results", path, kind)
	}
	return nil
}

func (r *run) handle(ctx context.Context, file clips.File) Outcome {
	name := file.Name + r.Extension
	path := filepath.Join(r.Dir, name)
	if r.Pieces {
		path = filepath.Join(r.work, name)
	}
	if o, ok := r.reuse(file, path); ok {
		return o
	}
	o := r.make(ctx, file)
	if ctx.Err() != nil {
		return o
	}
	refusal := r.mayReplace(path)
	if o.Err != nil {
		if refusal == nil && (clips.KindOf(path) == clips.Analysis || r.seals.knows(SumOf(path))) {
			os.Remove(path) // an old result must not pass for this input's; the manifest disowns it in any case
		}
		return o
	}
	if o.Err = refusal; o.Err == nil && r.Editable {
		o.Err = r.setAside(path, &o)
	}
	if o.Err == nil {
		sealed := r.seal(o.Record, file, o.Result)
		if o.Err = r.save(path, o.Result, sealed); o.Err == nil {
			o.Record = sealed
		}
	}
	if o.Err != nil { // the manifest is the same wherever its folder is
		o.Failure = strings.ReplaceAll(o.Err.Error(), path, name)
	}
	return o
}

// setAside renames the file at path, unless it is a result that nobody has touched.
func (r *run) setAside(path string, o *Outcome) error {
	sum := SumOf(path)
	if sum == "" || r.seals.knows(sum) || sum == SumOfData(o.Result) {
		return nil
	}
	backup := path + ".bak"
	for n := 2; clips.Exists(backup); n++ {
		backup = fmt.Sprintf("%s.%d.bak", path, n)
	}
	o.Warnings = append(o.Warnings, fmt.Sprintf("%s was edited, or made by something else; it is kept as %s", path, backup))
	return cannotWrite(backup, os.Rename(path, backup))
}

func (r *run) seal(record Record, file clips.File, result []byte) Record {
	if !r.Pieces {
		record.Output = file.Name + r.Extension
	}
	record.OutputSHA256 = SumOfData(result)
	seal := digestOf(r.provenance, file.Name, clips.Stem(file.Path), record.InputSHA256, record.OutputSHA256)
	record.Seal = hex.EncodeToString(seal[:])
	return record
}

// reuse returns the result at path if this build made those very bytes, from this input and these settings.
func (r *run) reuse(file clips.File, path string) (Outcome, bool) {
	if len(r.seals) == 0 || r.Provenance.Build == "" {
		return Outcome{}, false
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return Outcome{}, false
	}
	result, err := os.ReadFile(path)
	record := r.seal(Record{Name: file.Name, Input: Portable(file.Path), InputSHA256: SumOf(file.Path)}, file, result)
	return Outcome{Record: record, Result: result, Reused: true}, err == nil && r.seals.confirms(record.OutputSHA256, record.Seal)
}

// cannotWrite words a failure of the file system under the path that the user knows. It keeps nil.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
