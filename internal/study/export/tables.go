package export

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/annotation/tidy"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
)

// description is the file beside the tables that defines their columns.
type description struct {
	Format string `json:"format"`
	batch.Provenance
	Tables []tidy.Table `json:"tables"`
}

// TableFiles names the tables, and last the file that describes them.
func TableFiles(o *tidy.Options) (names []string) {
	for _, table := range o.Tables() {
		names = append(names, table.File)
	}
	return append(names, "tables"+o.Suffix+".json")
}

// BeginTables writes the headers and the description into the [TableFiles].
func BeginTables(o *tidy.Options, provenance batch.Provenance, files []io.Writer, warn func(string)) (*tidy.Writer, error) {
	writer, err := tidy.NewWriter(o, files, warn)
	if err != nil {
		return nil, err
	}
	encoder := json.NewEncoder(files[len(o.Tables())])
	encoder.SetIndent("", " ")
	return writer, encoder.Encode(description{"abigail-tables/1", provenance, o.Tables()})
}

// Tables sets a batch and its perceiver up to fill tidy tables, and returns the function that takes each of its outcomes.
func Tables(b *batch.Batch, p *perceiver.Perceiver, o *tidy.Options, warn func(string)) func(batch.Outcome) error {
	o.Lexicon, o.Sensitivity = annotation.LexiconVerbs(p.Options.Lexicon), p.Sensitivity
	p.Verdicts, p.Features = true, true
	b.Tables = append(b.Tables, TableFiles(o)...)
	b.Pieces, b.Extension, b.Make = true, ".piece", p.Encode
	var writer *tidy.Writer
	b.Begin = func(files []io.Writer) (err error) {
		writer, err = BeginTables(o, b.Provenance, files, warn)
		return err
	}
	return func(outcome batch.Outcome) error {
		var result *perceiver.Result
		if outcome.Err == nil {
			if err := json.Unmarshal(outcome.Result, &result); err != nil {
				return err
			}
		}
		return writer.Add(outcome.Record, result)
	}
}

// ReadConditions adds the columns of the file at a path to the table of clips, and its hash to the batch's provenance.
func ReadConditions(b *batch.Batch, o *tidy.Options, path string, warn func(string)) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return clips.Located(path, err)
	}
	var notes []string
	if o.Conditions, notes, err = tidy.ParseConditions(data); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, note := range notes {
		warn(path + ": " + note)
	}
	b.Provenance.Settings["conditions"] = "sha256:" + batch.SumOfData(data)
	return nil
}
