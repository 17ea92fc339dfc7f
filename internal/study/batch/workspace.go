package batch

import (
	"bufio"
	"os"
	"path/filepath"

	"github.com/abigail/abigail/internal/base/atomicfile"
)

// workspace is the hidden folder in which a run keeps its journal and drafts. Files appear among the
// results by renaming, so they are whole or absent, and a kill leaves nothing outside this folder.
type workspace struct {
	work    string
	journal *os.File
	drafts  []draft
}

// draft is a file that grows throughout a run.
type draft struct {
	*bufio.Writer
	file *os.File
	name string
}

func (w *workspace) open(dir, name string, drafts []string) (err error) {
	w.work = filepath.Join(dir, name)
	if err := os.MkdirAll(w.work, 0o777); err != nil {
		return atomicfile.Failure(dir, err)
	}
	if w.journal, err = os.OpenFile(filepath.Join(w.work, journalName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return atomicfile.Failure(dir, err)
	}
	for _, name := range drafts {
		file, err := os.Create(w.draftPath(name))
		if err != nil {
			w.close()
			return atomicfile.Failure(filepath.Join(dir, name), err)
		}
		w.drafts = append(w.drafts, draft{bufio.NewWriter(file), file, name})
	}
	return nil
}

func (w *workspace) draftPath(name string) string { return filepath.Join(w.work, name+"~") }

// save puts a result in place. The journal hears of it first, so that no finished result goes unrecorded;
// a record without its result does no harm. Each record starts a line, in case a kill cut the last one short.
func (w *workspace) save(path string, result []byte, record Record) error {
	draft := w.draftPath(filepath.Base(path))
	if err := os.WriteFile(draft, result, 0o666); err != nil {
		return atomicfile.Failure(path, err)
	}
	if _, err := w.journal.Write(append([]byte{'\n'}, record.line()...)); err != nil {
		return atomicfile.Failure(path, err)
	}
	return atomicfile.Failure(path, atomicfile.Publish(draft, path, record.OutputSHA256))
}

// close may be called twice.
func (w *workspace) close() {
	w.journal.Close()
	for _, d := range w.drafts {
		d.file.Close()
	}
}
