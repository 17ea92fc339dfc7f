package storyboard

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/base/jsonscan"
)

// The limits of a file.
const (
	maxBytes      = 1 << 20
	maxConditions = 1000
	// maxSubstitutedBytes bounds a storyboard with the cells of one condition put in.
	maxSubstitutedBytes = 2 * maxBytes
	// maxVariantBytes bounds the storyboards of all conditions together, as compact JSON.
	maxVariantBytes = 32 << 20
)

//go:embed examples
var examples embed.FS

// Examples returns the built-in storyboards, each a file NAME.json.
func Examples() fs.FS {
	folder, _ := fs.Sub(examples, "examples") // the path is valid
	return folder
}

// IsFile reports whether a storyboard lies at a path.
func IsFile(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return false
	}
	var head struct {
		Format string          `json:"format"`
		Steps  json.RawMessage `json:"steps"`
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return false
	}
	if bytes.Contains(data, []byte(Format)) { // even one that no longer parses is somebody's work
		return true
	}
	return jsonfile.DecodeOpen(path, data, &head) == nil && (head.Format == Format || head.Steps != nil)
}

// Variant is a storyboard under one of its conditions.
type Variant struct {
	*Storyboard
	// Condition is the row's name, or "" if there is no table.
	Condition string
}

// Locate puts the file, the line of any [Fault] and the condition before an error.
func (v Variant) Locate(file string, err error) error {
	if fault, ok := errors.AsType[*Fault](err); ok && fault.Line > 0 {
		file += ":" + strconv.Itoa(fault.Line)
	}
	if v.Condition == "" {
		return fmt.Errorf("%s: %w", file, err)
	}
	return fmt.Errorf("%s: condition %q: %w", file, v.Condition, err)
}

// Read decodes and checks the content of the file called name, and returns a variant for each row of its table of
// conditions, or just one. A table that is not nil takes the place of the file's own.
func Read(name string, data []byte, table []Condition) ([]Variant, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s: a storyboard may have at most %d MiB", name, maxBytes>>20)
	}
	board, ownTable, err := parse(name, data)
	if err != nil {
		return nil, err
	}
	inFile := table == nil
	if inFile {
		table = ownTable
	}
	names, err := rowNames(table)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if table == nil {
		table, names = []Condition{nil}, []string{""}
	}
	escaped := escapedDollars(data)
	variants, size := make([]Variant, len(table)), 0
	for i, row := range table {
		variants[i] = Variant{new(Storyboard), names[i]}
		if err := variants[i].read(board, substitution{file: name, row: row, inFile: inFile, escaped: escaped, size: len(data)}); err != nil {
			return nil, err
		}
		compact, _ := json.Marshal(variants[i].Storyboard) // what was decoded encodes
		if size += len(compact); size > maxVariantBytes {
			return nil, fmt.Errorf("%s: the storyboards of all conditions together are over the limit of %d MiB; split the table", name, maxVariantBytes>>20)
		}
	}
	return variants, nil
}

// parse returns a storyboard as it is written, and apart from it its table of conditions.
func parse(file string, data []byte) (board jsonscan.Value, table []Condition, err error) {
	if err := jsonfile.Decode(file, data, &board); err != nil {
		return board, nil, err
	}
	if stated := board.Member("format"); stated.Kind == jsonscan.String && stated.Text != Format && stated.Text != "" {
		return board, nil, fmt.Errorf(`%s: "format" is %q, and this version of abigail reads storyboards of %q`, file, stated.Text, Format)
	}
	isTable := func(member jsonscan.Value) bool { return strings.EqualFold(member.Key, "conditions") }
	tableOnly := board
	tableOnly.Items = slices.DeleteFunc(slices.Clone(board.Items), func(member jsonscan.Value) bool { return !isTable(member) })
	board.Items = slices.DeleteFunc(board.Items, isTable)
	var b Storyboard
	err = jsonfile.DecodeValue(file, tableOnly, &b)
	return board, b.Conditions, err
}

func (v Variant) read(board jsonscan.Value, s substitution) error {
	board, err := s.apply(board)
	if err == nil {
		err = jsonfile.DecodeValue(s.file, board, v.Storyboard)
	}
	switch {
	case err != nil && v.Condition != "":
		return fmt.Errorf("%w (in condition %q)", err, v.Condition)
	case err != nil:
		return err
	}
	v.setLines(board)
	if err := v.Check(); err != nil {
		return v.Locate(s.file, err)
	}
	v.Format = Format
	for _, column := range slices.Sorted(maps.Keys(s.row)) {
		if value := s.row.text(column); !isName(column) && value != "" && !strings.ContainsAny(value, "[{") {
			v.Tags = append(v.Tags, column+"="+value)
		}
	}
	return nil
}

// cell returns the value in a column, whose name may be in another letter case.
func (c Condition) cell(column string) (jsonscan.Value, bool) {
	if value, known := c[column]; known {
		return value, true
	}
	for _, other := range slices.Sorted(maps.Keys(c)) {
		if strings.EqualFold(other, column) {
			return c[other], true
		}
	}
	return jsonscan.Value{}, false
}

// text returns a cell as it would stand in a table, or "" if it holds no word or number.
func (c Condition) text(column string) string {
	switch value, _ := c.cell(column); value.Kind {
	case jsonscan.Null, jsonscan.List, jsonscan.Object:
		return ""
	default:
		return value.Text
	}
}

// rowNames returns the name of each condition, which becomes part of a file's name.
func rowNames(table []Condition) ([]string, error) {
	if table != nil && len(table) == 0 || len(table) > maxConditions {
		return nil, fmt.Errorf("a table of conditions needs 1 to %d rows, not %d", maxConditions, len(table))
	}
	var names []string
	for i, row := range table {
		name := cmp.Or(row.text("name"), strconv.Itoa(i+1))
		if err := CheckFileName(name); err != nil {
			return nil, fmt.Errorf("condition %d: %w", i+1, err)
		}
		if twin := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); twin >= 0 {
			return nil, fmt.Errorf("conditions %d and %d are both called %q; give each its own name", twin+1, i+1, name)
		}
		names = append(names, name)
	}
	return names, nil
}

// CheckFileName refuses a name that cannot be part of a clip's file name on every system.
func CheckFileName(name string) error {
	const longest = 100
	unfit := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) }
	if len(name) > longest || strings.ContainsFunc(name, unfit) || strings.HasSuffix(strings.ToLower(name), ".labels") {
		return fmt.Errorf(`the name %q goes into a file's name, so keep it under %d bytes, without /\:*?"<>| and not ending in .labels`, name, longest)
	}
	return nil
}
