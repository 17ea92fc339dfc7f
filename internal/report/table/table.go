// Package table lays out rows of text in aligned columns.
package table

import (
	"fmt"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/abigail/abigail/internal/base/termtext"
)

// columnGap is the number of spaces between columns.
const columnGap = 2

// Write prints rows with their cells aligned, allowing for scripts whose letters are two columns wide.
// Control characters are spelled out.
func Write(w io.Writer, rows [][]string) error {
	measure := runewidth.Condition{StrictEmojiNeutral: true} // not the locale's, so that the bytes are the same everywhere
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], measure.StringWidth(termtext.Line(cell)))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			line += measure.FillRight(termtext.Line(cell), widths[i]+columnGap)
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// WriteAll prints each table that has more than a header, and a blank line after it.
// It leaves the errors of w, which must be buffered, to whoever flushes it.
func WriteAll(w io.Writer, tables [][][]string) {
	for _, table := range tables {
		if len(table) > 1 {
			_ = Write(w, table)
			fmt.Fprintln(w)
		}
	}
}

// Of returns the header, and a row of cells for each item.
func Of[T any](items []T, header []string, cells func(T) []string) [][]string {
	rows := [][]string{header}
	for _, item := range items {
		rows = append(rows, cells(item))
	}
	return rows
}

// Cells prints each value.
func Cells[T any](values ...T) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = fmt.Sprint(value)
	}
	return cells
}

// Cross lays out counts by pairs of names, with a dot for none. Without counts it has no rows.
func Cross(corner string, names []string, counts map[[2]string]int) [][]string {
	if len(counts) == 0 {
		return nil
	}
	oneLine := strings.NewReplacer("\n", " ", "\t", " ")
	header := []string{corner}
	for _, name := range names {
		header = append(header, oneLine.Replace(name))
	}
	return Of(names, header, func(row string) []string {
		cells := []string{oneLine.Replace(row)}
		for _, column := range names {
			cell := "."
			if count := counts[[2]string{row, column}]; count > 0 {
				cell = fmt.Sprint(count)
			}
			cells = append(cells, cell)
		}
		return cells
	})
}
