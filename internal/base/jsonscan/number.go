package jsonscan

import (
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

// Quad reads a list of four plain numbers, or else reads nothing and returns false.
// It is a short cut for the commonest item of a movie, and never fails on its own.
func (s *Scanner) Quad(into *[4]float64) bool {
	if len(s.buffer)-s.at < quadWindow {
		s.fill(quadWindow)
	}
	text := s.buffer[s.at:]
	if len(text) == 0 || text[0] != '[' {
		return false
	}
	i, lines, lineStart := 1, 0, 0
	for k, after := range [4]byte{',', ',', ',', ']'} {
		for ; i < len(text) && isBlank(text[i]); i++ {
			if text[i] == '\n' {
				lines, lineStart = lines+1, i+1
			}
		}
		if into[k], i = plainNumber(text, i); i < 0 {
			return false
		}
		for ; i < len(text) && isBlank(text[i]); i++ {
			if text[i] == '\n' {
				lines, lineStart = lines+1, i+1
			}
		}
		if i >= len(text) || text[i] != after {
			return false
		}
		i++
	}
	if lines > 0 {
		s.line += lines
		s.lineStart = s.dropped + int64(s.at+lineStart)
	}
	s.at += i
	return true
}

func isBlank(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

// exactDigits is how many decimal digits always fit a float64's 53 bits.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// plainNumber reads the finite number at text[start:], and returns where it ends, or -1.
// With few digits, both the digits and the power of ten are exact, so one division rounds correctly.
func plainNumber(text []byte, start int) (float64, int) {
	i := start
	negative := i < len(text) && text[i] == '-'
	if negative {
		i++
	}
	var whole int64
	first := i
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		whole = whole*10 + int64(text[i]-'0')
	}
	digits, decimals := i-first, 0
	if i < len(text) && text[i] == '.' {
		i++
		first = i
		for ; i < len(text) && text[i]-'0' <= 9; i++ {
			whole = whole*10 + int64(text[i]-'0')
		}
		decimals = i - first
	}
	if digits == 0 || i == len(text) {
		return 0, -1
	}
	if digits+decimals > exactDigits || text[i]|0x20 == 'e' {
		return longNumber(text, start, i)
	}
	number := float64(whole) / powersOfTen[decimals]
	if negative {
		number = -number
	}
	return number, i
}

func longNumber(text []byte, start, end int) (float64, int) {
	for end < len(text) && (text[end]-'0' <= 9 || text[end]|0x20 == 'e' || text[end] == '-' || text[end] == '+') {
		end++
	}
	number, err := strconv.ParseFloat(string(text[start:end]), 64)
	if err != nil || end-start > maxWord {
		return 0, -1
	}
	return number, end
}
