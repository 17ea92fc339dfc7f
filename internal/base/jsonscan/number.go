package jsonscan

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
)

// ParseNumber reads a decimal number with blanks around it. Too large a number is infinite, as is "inf".
// The usual ways to write "no value" (nothing, NaN, -nan, NA, N/A, null) give NaN.
func ParseNumber(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	if text == "" {
		return math.NaN(), true
	}
	if last := text[len(text)-1]; last > '9' {
		for _, none := range [...]string{"nan", "-nan", "+nan", "na", "n/a", "#n/a", "null"} {
			if strings.EqualFold(text, none) {
				return math.NaN(), true
			}
		}
	}
	for i := range len(text) {
		if c := text[i]; c == '_' || c == 'x' || c == 'X' { // Go's own forms, 1_0 and 0x1p2
			return 0, false
		}
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil || errors.Is(err, strconv.ErrRange)
}

// quadWindow is how many bytes [Scanner.Quad] wants at hand: enough for four long numbers on indented lines.
const quadWindow = 512

// Quad reads a list of four plain numbers, or a null, which gives four NaNs. Otherwise it reads nothing and returns false.
// It is a short cut for the commonest items of a movie, and never fails on its own.
func (s *Scanner) Quad(into *[4]float64) bool {
	if len(s.buffer)-s.at < quadWindow {
		s.fill(quadWindow)
	}
	text := s.buffer[s.at:]
	if len(text) <= len(null) {
		return false
	}
	if text[0] != '[' {
		if string(text[:len(null)]) != null || isWordByte(text[len(null)]) {
			return false
		}
		*into = [4]float64{math.NaN(), math.NaN(), math.NaN(), math.NaN()}
		s.at += len(null)
		return true
	}
	length, spaced := fourNumbers(text, into)
	if spaced {
		s.countLines(text[:length])
	}
	s.at += length
	return length > 0
}

const null = "null"

// countLines takes note of the line ends in the text that comes next.
func (s *Scanner) countLines(text []byte) {
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		s.line += bytes.Count(text, []byte{'\n'})
		s.lineStart = s.dropped + int64(s.at+last+1)
	}
}

// fourNumbers reads the list with which the text begins. It returns its length, or 0 unless it is of four finite numbers,
// and whether it has blanks. A number of few digits and its power of ten are both exact, so one division rounds correctly.
func fourNumbers(text []byte, into *[4]float64) (length int, spaced bool) {
	i, end := uint(1), uint(len(text)) // unsigned, so that comparing the two spares the checks of bounds
	for k := range into {
		for ; i < end && isBlank(text[i]); i++ {
			spaced = true
		}
		start, sign := i, 1.0
		if i < end && text[i] == '-' {
			i, sign = i+1, -1
		}
		first, whole := i, int64(0)
		for ; i < end && text[i]-'0' <= 9; i++ {
			whole = whole*10 + int64(text[i]-'0')
		}
		digits, decimals := i-first, uint(0)
		if i < end && text[i] == '.' {
			point := i
			for i++; i < end && text[i]-'0' <= 9; i++ {
				whole = whole*10 + int64(text[i]-'0')
			}
			decimals = i - point - 1
		}
		switch {
		case digits == 0 || i >= end:
			return 0, false
		case digits+decimals <= exactDigits && text[i]|0x20 != 'e':
			into[k] = sign * float64(whole) / powersOfTen[decimals]
		default:
			if into[k], i = longNumber(text, start, i); i == 0 {
				return 0, false
			}
		}
		for ; i < end && isBlank(text[i]); i++ {
			spaced = true
		}
		if i >= end || text[i] != ",,,]"[k] {
			return 0, false
		}
		i++
	}
	return int(i), spaced
}

func isBlank(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

// exactDigits is how many decimal digits always fit a float64's 53 bits.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// longNumber reads a number that has many digits or an exponent, of which text[start:end] is known. It returns where it ends, or 0.
func longNumber(text []byte, start, end uint) (float64, uint) {
	for end < uint(len(text)) && (text[end]-'0' <= 9 || text[end]|0x20 == 'e' || text[end] == '-' || text[end] == '+') {
		end++
	}
	number, err := strconv.ParseFloat(string(text[start:end]), 64)
	if err != nil || end-start > maxWord {
		return 0, 0
	}
	return number, end
}
