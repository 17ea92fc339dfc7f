package delimited

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Marks records which decimal marks some cells plainly use.
type Marks struct{ Point, Comma bool }

// Add takes note of a cell. Text proves nothing, nor does a whole number, nor one that [IsAmbiguous].
func (m *Marks) Add(cell string) {
	text := bare(cell)
	if !strings.ContainsAny(text, ".,") {
		return
	}
	if mark := decimalMark(text); mark != undecided && IsNumber(ungroup(text, mark)) {
		m.Point, m.Comma = m.Point || mark == ".", m.Comma || mark == ","
	}
}

// IsAmbiguous reports a number such as 1,234 or 1.234, which may be a fraction or over a thousand.
func IsAmbiguous(cell string) bool { return decimalMark(bare(cell)) == undecided }

// IsNumber reports a decimal number as programs write it.
func IsNumber(text string) bool {
	if strings.Trim(text, "+-0123456789.eE") != "" {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// Plain returns a number with a decimal point and nothing between its thousands. Of other text it makes no number.
// decimalComma decides one that [IsAmbiguous].
func Plain(cell string, decimalComma bool) string {
	text := bare(cell)
	mark := cmp.Or(decimalMark(text), ".")
	if decimalComma && IsAmbiguous(text) {
		mark = ","
	}
	return ungroup(text, mark)
}

// Plain is the function [Plain], where the marks of the cell's neighbours or else the separator decide. If neither does, it fails.
func (t *Table) Plain(cell string, neighbours func() Marks) (string, error) {
	text := bare(cell)
	if mark := decimalMark(text); mark != undecided {
		return ungroup(text, mark), nil
	}
	switch m, hasComma := neighbours(), strings.Contains(text, ","); {
	case m.Comma && !m.Point, hasComma && !m.Point && t.Separator == ';':
		return ungroup(text, ","), nil
	case m.Point && !m.Comma, !hasComma && !m.Comma:
		return ungroup(text, "."), nil
	}
	return "", fmt.Errorf("%q could be a fraction or over a thousand; use one decimal mark throughout, and nothing between thousands", text)
}

// ungroup leaves text as it is if the other mark stands anywhere but between thousands.
func ungroup(text, mark string) string {
	if thousands := other(mark); strings.Contains(text, thousands) {
		if whole, fraction, _ := strings.Cut(text, mark); !grouped(whole, thousands) || strings.Contains(fraction, thousands) {
			return text
		}
		text = strings.ReplaceAll(text, thousands, "")
	}
	return strings.Replace(text, ",", ".", 1)
}

// bare drops the typography of a number: a true minus sign, and spaces or apostrophes between thousands.
func bare(cell string) string {
	if !strings.ContainsAny(cell, "−\u00a0\u202f '’") {
		return cell
	}
	cell = strings.TrimPrefix(strings.Replace(cell, "−", "-", 1), "'")
	whole := cell[:strings.IndexAny(cell+".", ".,")]
	for _, gap := range []string{"\u00a0", "\u202f", " ", "'", "’"} {
		if grouped(whole, gap) {
			return strings.ReplaceAll(cell, gap, "")
		}
	}
	return cell
}

const undecided = ""

func other(mark string) string {
	if mark == "." {
		return ","
	}
	return "."
}

// decimalMark returns the mark that a number uses, or undecided for the likes of 1,234 and 1.234.
func decimalMark(text string) string {
	last := strings.LastIndexAny(text, ".,")
	if last < 0 {
		return "."
	}
	mark := text[last : last+1]
	switch {
	case !grouped(text, mark):
		return mark
	case strings.Count(text, mark) > 1:
		return other(mark)
	}
	return undecided
}

// grouped reports whether text is a whole number with a separator between its thousands.
func grouped(text, separator string) bool {
	head, rest, found := strings.Cut(strings.TrimLeft(text, "+-"), separator)
	if !found || len(head) == 0 || len(head) > 3 || head[0] == '0' || !digits(head) {
		return false
	}
	for group := range strings.SplitSeq(rest, separator) {
		if len(group) != 3 || !digits(group) {
			return false
		}
	}
	return true
}

func digits(text string) bool { return strings.Trim(text, "0123456789") == "" }
