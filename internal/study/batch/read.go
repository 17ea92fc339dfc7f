package batch

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/abigail/abigail/internal/base/textenc"
	"github.com/abigail/abigail/internal/clips"
)

// maxValue bounds the bytes of one record, or of any other field of a manifest, and so the memory that reading takes.
const maxValue = 1 << 20

// eachRecord visits the records of outputs in all manifests of a folder, and in the journals of runs that did not finish.
// The name is that of the manifest, or of the journal's folder. It returns the manifests' provenances, in no particular order.
func eachRecord(dir string, visit func(name string, r Record)) (provenances []Provenance) {
	eachLog(dir, func(name string, log io.Reader) {
		withOutput := func(r Record) {
			if r.OutputSHA256 != "" {
				visit(name, r)
			}
		}
		if isWorkspace(name) {
			readJournal(log, withOutput)
		} else if p, ok := readManifest(log, withOutput); ok {
			provenances = append(provenances, p)
		}
	})
	return provenances
}

func isWorkspace(name string) bool { return strings.HasPrefix(name, workPrefix) }

// eachLog opens the manifests and journals of a folder. What cannot be read is passed over: that only means doing the work again.
func eachLog(dir string, visit func(name string, log io.Reader)) {
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close()
	const namesAtOnce = 256
	for {
		names, err := folder.Readdirnames(namesAtOnce)
		if err != nil {
			return
		}
		for _, name := range names {
			path := filepath.Join(dir, name)
			if isWorkspace(name) {
				path = filepath.Join(path, journalName)
			} else if !strings.HasPrefix(name, manifestPrefix) || clips.KindOf(path) != clips.Manifest {
				continue
			}
			if file, err := os.Open(path); err == nil {
				visit(name, file)
				file.Close()
			}
		}
	}
}

// readJournal reads JSON Lines, and skips a line that a kill cut short.
func readJournal(r io.Reader, visit func(Record)) {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxValue)
	for lines.Scan() {
		var record Record
		if json.Unmarshal(lines.Bytes(), &record) == nil {
			visit(record)
		}
	}
}

// readManifest reads a manifest as a stream, however it is laid out, up to its end or its first fault of syntax.
// It reports whether it came as far as the clips, which follow the provenance.
func readManifest(r io.Reader, visit func(Record)) (p Provenance, ok bool) {
	d := newManifestDecoder(r)
	if !d.delimiter('{') {
		return p, false
	}
	for read := true; read && d.More(); {
		key, err := d.Token()
		if err != nil {
			break
		}
		switch key {
		case "command":
			read = decode(d, &p.Command)
		case "version":
			read = decode(d, &p.Version)
		case "build":
			read = decode(d, &p.Build)
		case "settings":
			read = decode(d, &p.Settings)
		case "lexicon_hash":
			read = decode(d, &p.LexiconHash)
		case "clips", "tables", "earlier":
			ok = true
			read = d.records(visit)
		default:
			read = decode(d, new(json.RawMessage))
		}
	}
	return p, ok
}

// manifestDecoder lets each value take at most maxValue more bytes of its source.
type manifestDecoder struct {
	*json.Decoder
	source *io.LimitedReader
}

func newManifestDecoder(r io.Reader) manifestDecoder {
	source := &io.LimitedReader{R: textenc.Reader(bufio.NewReader(r)), N: maxValue}
	return manifestDecoder{json.NewDecoder(source), source}
}

func (d manifestDecoder) delimiter(wanted json.Delim) bool {
	token, err := d.Token()
	return err == nil && token == wanted
}

// decode reads the next value, and reports whether reading can go on. A field of the wrong type is left empty.
func decode[T any](d manifestDecoder, into *T) bool {
	d.source.N = maxValue
	err := d.Decode(into)
	return err == nil || errors.As(err, new(*json.UnmarshalTypeError))
}

func (d manifestDecoder) records(visit func(Record)) bool {
	if !d.delimiter('[') {
		return false
	}
	for d.More() {
		var record Record
		if !decode(d, &record) {
			return false
		}
		visit(record)
	}
	return d.delimiter(']')
}
