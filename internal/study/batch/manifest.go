package batch

import (
	"github.com/abigail/abigail/internal/base/jsonrows"
)

// manifestFormat is the value of a manifest's "format" field.
const manifestFormat = "abigail-manifest/1"

// Provenance is everything but the input on which a result depends.
type Provenance struct {
	Command string `json:"command"`
	Version string `json:"version"`
	Build   string `json:"build"`
	// Settings holds each flag that bears on the results, as it was typed.
	Settings    map[string]string `json:"settings"`
	LexiconHash string            `json:"lexicon_hash"`
}

// Record is what a manifest says of one input.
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
