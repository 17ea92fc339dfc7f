// Package batch makes one result for each of many inputs, on all cores, and leaves a manifest.
//
// A run keeps its drafts and a journal of finished inputs in a hidden folder among the results, and
// removes that when it ends. If it is killed, the same command finds the journal and carries on.
// Runs that would write the same files take turns.
package batch

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/folderlock"
	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/clips"
)

const (
	manifestPrefix = "manifest"
	workPrefix     = ".abigail-work-"
	journalName    = "journal"
)

// Batch describes a run.
type Batch struct {
	// Files are all the inputs, of which the run takes its Shard.
	Files []clips.File
	Shard Shard
	Jobs  int
	Stdin io.Reader

	// Dir receives NAME + Extension for each input. With no Dir, results go to Done alone.
	Dir, Extension string
	// Label sets the manifest apart from those of other kinds of batch in the same folder. It may be "".
	Label string
	// Editable says that people work on in these results, so even a file that is not abigail's is set aside, and does not stop the run.
	Editable bool
	// Pieces says that the results are only steps toward the Tables, and go when those are complete.
	Pieces bool
	// Tables names files in Dir that Done fills bit by bit. They appear when the run is complete.
	Tables     []string
	Provenance Provenance

	// Make makes the result for one input. It is called from several goroutines.
	Make func(context.Context, *Input) ([]byte, error)
	// Basis, if set, words whatever else than its input and the Provenance goes into a result, for its seal.
	Basis func(clips.File) string
	// Begin is needed with Tables. It is given a writer for each, before the first call of Done.
	Begin func([]io.Writer) error
	// Done is told of each input, one at a time and in order.
	Done func(Outcome) error
	// Warn is told what concerns the folder, and of the files that prove to be no inputs.
	Warn func(message string)
}

// Outcome is what became of one input.
type Outcome struct {
	Record
	Result   []byte
	Warnings []string
	Err      error
	// Reused says that an earlier run made the result.
	Reused bool
}

// Run runs the batch. An input that fails is no error of the run: its [Outcome] says so.
func (b *Batch) Run(ctx context.Context) error {
	files := b.Shard.Pick(b.Files)
	if b.Dir == "" {
		return Each(ctx, files, b.Jobs, b.make, b.unlessPassedOver(b.Done))
	}
	release, err := folderlock.Claim{Dir: b.Dir, Kind: b.kind(), Part: b.Shard.Index, Parts: b.Shard.Count, Warn: b.Warn}.Acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	r, err := b.start(files)
	if err != nil {
		return err
	}
	defer r.close()
	manifest, tail := jsonrows.NewStream(r.manifestDraft()), manifestTail{}
	jsonrows.Fields(manifest, manifestHead{manifestFormat, b.Provenance, b.Shard.String()})
	manifest.StartList("clips")
	tables := make([]io.Writer, len(b.Tables))
	for i := range tables {
		tables[i] = r.drafts[i]
	}
	if len(tables) > 0 {
		if err := b.Begin(tables); err != nil {
			return err
		}
	}
	err = Each(ctx, files, b.Jobs, r.handle, b.unlessPassedOver(func(o Outcome) error {
		tail.Inputs++
		jsonrows.Row(manifest, o.Record)
		if o.Err != nil {
			tail.Failures++
		}
		return b.Done(o)
	}))
	if err != nil {
		return err
	}
	return r.finish(manifest, tail)
}

func (b *Batch) unlessPassedOver(done func(Outcome) error) func(clips.File, Outcome) error {
	return func(file clips.File, o Outcome) error {
		if warning := file.PassedOver(o.Err); warning != "" {
			b.Warn(warning)
			return nil
		}
		return done(o)
	}
}

func (b *Batch) make(ctx context.Context, file clips.File) Outcome {
	o := Outcome{Record: Record{Name: file.Name, Input: Portable(file.Path)}}
	o.InputSHA256, o.Warnings, o.Err = Use(file, b.Stdin, func(in *Input) (err error) {
		o.CorrectionsSHA256 = in.Corrections.Sum
		o.Result, err = b.Make(ctx, in)
		return err
	})
	o.Failure = PortableError(o.Err, file.Path)
	return o
}

// kind is what the batches that write the same files have in common.
func (b *Batch) kind() string { return strings.TrimSuffix(manifestPrefix+"-"+b.Label, "-") }

// manifestName steps aside for a movie that is itself called "manifest".
func (b *Batch) manifestName() string {
	stem := b.kind() + b.Shard.Suffix()
	for slices.ContainsFunc(b.Files, func(f clips.File) bool { return strings.EqualFold(f.Name, stem) }) {
		stem += "_"
	}
	return stem + ".json"
}
