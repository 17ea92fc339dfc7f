package batch

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/clips"
)

// ManifestFormat is the value of a manifest's "format" field.
const ManifestFormat = "abigail-manifest/1"

// Provenance is everything but the input on which a result depends.
type Provenance struct {
	Command string `json:"command"`
	Version string `json:"version"`
	Build   string `json:"build"`
	// Settings holds each flag that bears on the results, as it was typed.
	Settings    map[string]string `json:"settings"`
	LexiconHash string            `json:"lexicon_hash"`
}

// Record is a manifest's line for one input.
type Record struct {
	Name        string `json:"name,omitempty"`
	Input       string `json:"input,omitempty"`
	InputSHA256 string `json:"input_sha256,omitempty"`
	// CorrectionsSHA256 is set if the input has a corrections file.
	CorrectionsSHA256 string `json:"corrections_sha256,omitempty"`
	Output            string `json:"output,omitempty"`
	OutputSHA256      string `json:"output_sha256,omitempty"`
	// Seal is a hash of the provenance, the input, its corrections and the output together. Only a result whose seal is on record is reused.
	Seal    string `json:"seal,omitempty"`
	Failure string `json:"failure,omitempty"`
	// Earlier says that the file is left from another run.
	Earlier bool `json:"earlier,omitempty"`
}

// isTable reports whether the record is that of a file for all inputs together, which has only an output and its hash.
func (r Record) isTable() bool { return r.Input == "" }

// manifestHead is what comes before a manifest's records.
type manifestHead struct {
	Format string `json:"format"`
	Provenance
	Shard string `json:"shard,omitempty"`
}

// manifestTail is what comes after them.
type manifestTail struct {
	Inputs   int `json:"inputs"`
	Failures int `json:"failures"`
}

func (r Record) line() []byte {
	line, _ := jsonrows.Compact(r) // strings always encode
	return line
}

// digest is half a SHA-256, which is plenty to tell results apart and keeps a set of them small.
type digest [16]byte

func digestOf(parts ...string) digest {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return digest(sum[:])
}

// eachLog visits all manifests in a folder, and the journals of runs that did not finish.
// What cannot be read is passed over: that only means doing the work again.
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
			if strings.HasPrefix(name, workPrefix) {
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

// scanRecords reads the lines that hold a record, and skips all others, such as one that a kill cut short.
func scanRecords(r io.Reader, visit func(Record)) {
	lines := bufio.NewScanner(r)
	for lines.Scan() {
		var record Record
		if json.Unmarshal(bytes.TrimRight(lines.Bytes(), ",]\r"), &record) == nil && record.OutputSHA256 != "" {
			visit(record)
		}
	}
}

// ReadProvenances returns that of each manifest in a folder, in no particular order.
func ReadProvenances(dir string) []Provenance {
	var all []Provenance
	eachLog(dir, func(_ string, log io.Reader) {
		start, _ := io.ReadAll(io.LimitReader(log, clips.HeadBytes)) // what is cut short will not parse
		head, _, _ := bytes.Cut(start, []byte(`"clips":`))
		var p Provenance
		if json.Unmarshal(append(bytes.TrimRight(head, ", \r\n"), '}'), &p) == nil {
			all = append(all, p)
		}
	})
	return all
}

// ledger pairs the hash of each output on record in a folder with one field of its record. It is sorted.
type ledger [][2]digest

func comparePairs(a, b [2]digest) int {
	return cmp.Or(bytes.Compare(a[0][:], b[0][:]), bytes.Compare(a[1][:], b[1][:]))
}

// knows reports whether an output is on record at all.
func (l ledger) knows(outputSum string) bool {
	output := digestOf(outputSum)
	i, _ := slices.BinarySearchFunc(l, [2]digest{output}, comparePairs)
	return i < len(l) && l[i][0] == output
}

// confirms reports whether an output is on record with that value of the field.
func (l ledger) confirms(outputSum, value string) bool {
	_, found := slices.BinarySearchFunc(l, [2]digest{digestOf(outputSum), digestOf(value)}, comparePairs)
	return found
}

// Origins knows which inputs the results in a folder were made from, as far as its manifests say.
type Origins struct{ inputs ledger }

// ReadOrigins reads the manifests of a folder. It may have none.
func ReadOrigins(dir string) *Origins {
	var inputs ledger
	eachLog(dir, func(_ string, log io.Reader) {
		scanRecords(log, func(r Record) {
			inputs = append(inputs, [2]digest{digestOf(r.OutputSHA256), digestOf(r.InputSHA256 + r.CorrectionsSHA256)})
		})
	})
	slices.SortFunc(inputs, comparePairs)
	return &Origins{inputs}
}

// Empty reports whether nothing is on record.
func (o *Origins) Empty() bool { return len(o.inputs) == 0 }

// Knows reports whether a result is on record.
func (o *Origins) Knows(outputSum string) bool { return o.inputs.knows(outputSum) }

// Denies reports whether a result is on record as made from other input, or with other corrections.
func (o *Origins) Denies(outputSum, inputSum, correctionsSum string) bool {
	return o.inputs.knows(outputSum) && !o.inputs.confirms(outputSum, inputSum+correctionsSum)
}
