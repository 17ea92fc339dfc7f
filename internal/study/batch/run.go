package batch

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/corrections"
)

// run is the state of a batch that writes to a folder.
type run struct {
	*Batch
	workspace
	history
	provenance string
	// inputsBySize finds the inputs that an existing file might be, under whatever name.
	inputsBySize func() map[int64][]int
}

func (b *Batch) start(files []clips.File) (*run, error) {
	provenance, err := jsonrows.Compact(b.Provenance)
	if err != nil {
		return nil, err
	}
	r := &run{Batch: b, history: b.readHistory(), provenance: string(provenance), inputsBySize: sync.OnceValue(b.sizes)}
	manifest := b.manifestName()
	names := append(slices.Clone(b.Tables), manifest)
	if err := r.checkOutputs(files, names); err != nil {
		return nil, err
	}
	r.remarkOnEarlier(b.Dir, b.Warn)
	// The same command gets the same workspace, and so clears up after its killed self.
	identity := digestOf(manifest)
	for _, file := range b.Files {
		identity = digestOf(string(identity[:]), file.Name)
	}
	const identityBytes = 6
	return r, r.open(b.Dir, workPrefix+hex.EncodeToString(identity[:identityBytes]), names)
}

// manifestDraft follows the drafts of the tables.
func (r *run) manifestDraft() draft { return r.drafts[len(r.Tables)] }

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
	if o.Err != nil {
		// An old result must not pass for this input's; the manifest disowns it in any case.
		_, recorded := r.origins[digestOf(name)]
		if isResult := recorded || clips.KindOf(path) == clips.Analysis; isResult && r.clear(path, "", &o) == nil {
			os.Remove(path)
		}
		return o
	}
	sealed := r.seal(o.Record, file, o.Result)
	if before, ok := r.origins[digestOf(name)]; ok && before.differs(originOf(sealed)) && clips.Exists(path) {
		o.Warnings = append(o.Warnings, fmt.Sprintf("%s was made from another input of that name, and is now made from %s", path, file.Path))
	}
	if o.Err = r.clear(path, sealed.OutputSHA256, &o); o.Err == nil {
		o.Err = r.save(path, o.Result, sealed)
	}
	if o.Err != nil { // the manifest is the same wherever its folder is
		o.Failure = strings.ReplaceAll(o.Err.Error(), path, name)
	} else {
		o.Record = sealed
	}
	return o
}

// clear readies path for an outcome's result, which has the given SHA-256.
func (r *run) clear(path, sum string, o *Outcome) error {
	if r.Pieces {
		return nil // the workspace holds nobody's work
	}
	if err := r.mayReplace(path); err != nil {
		return err
	}
	warnings, err := r.makeWay(path, sum)
	o.Warnings = append(o.Warnings, warnings...)
	return err
}

// finish completes the manifest, puts the tables and then it in place, and removes the workspace.
func (r *run) finish(manifest *jsonrows.Stream, tail manifestTail) error {
	list := func(name string, records []Record) {
		if len(records) > 0 {
			manifest.StartList(name)
		}
		for _, record := range records {
			jsonrows.Row(manifest, record)
		}
	}
	var tables []Record
	for _, d := range r.drafts[:len(r.Tables)] {
		sum, err := r.publish(d)
		if err != nil {
			return err
		}
		tables = append(tables, Record{Output: d.name, OutputSHA256: sum})
	}
	list("tables", tables)
	list("earlier", r.earlier)
	jsonrows.Fields(manifest, tail)
	if err := manifest.Close(); err != nil {
		return atomicfile.Failure(r.Dir, err)
	}
	if _, err := r.publish(r.manifestDraft()); err != nil {
		return err
	}
	r.close()
	return os.RemoveAll(r.work)
}

// publish puts a draft in place, and returns its SHA-256.
func (r *run) publish(d draft) (sum string, err error) {
	path := filepath.Join(r.Dir, d.name)
	if err := cmp.Or(d.Flush(), d.file.Close()); err != nil {
		return "", atomicfile.Failure(path, err)
	}
	sum = SumOf(d.file.Name())
	warnings, err := r.makeWay(path, sum)
	if err != nil {
		return "", err
	}
	for _, warning := range warnings {
		r.Warn(warning)
	}
	return sum, atomicfile.Failure(path, atomicfile.Publish(d.file.Name(), path, sum))
}

func (r *run) seal(record Record, file clips.File, result []byte) Record {
	if !r.Pieces {
		record.Output = file.Name + r.Extension
	}
	record.OutputSHA256 = SumOfData(result)
	seal := digestOf(r.provenance, file.Name, clips.Stem(file.Path), record.InputSHA256, record.OutputSHA256)
	if record.CorrectionsSHA256 != "" {
		seal = digestOf(string(seal[:]), record.CorrectionsSHA256)
	}
	if r.Basis != nil {
		if basis := r.Basis(file); basis != "" {
			seal = digestOf(string(seal[:]), basis)
		}
	}
	record.Seal = hex.EncodeToString(seal[:])
	return record
}

// reuse returns the result at path if this build made those very bytes, from this input, its corrections and these settings.
func (r *run) reuse(file clips.File, path string) (Outcome, bool) {
	if len(r.seals) == 0 || r.Provenance.Build == "" {
		return Outcome{}, false
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return Outcome{}, false
	}
	result, err := os.ReadFile(path)
	record := Record{Name: file.Name, Input: Portable(file.Path), InputSHA256: SumOf(file.Path), CorrectionsSHA256: corrections.Beside(file.Path).Sum}
	record = r.seal(record, file, result)
	return Outcome{Record: record, Result: result, Reused: true}, err == nil && r.seals.confirms(record.OutputSHA256, record.Seal)
}
