package timeline

// Span is the frames from Start to End, both included.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Len returns the number of frames in s.
func (s Span) Len() int { return s.End - s.Start + 1 }

// Contains reports whether the frame lies in s.
func (s Span) Contains(frame int) bool { return s.Start <= frame && frame <= s.End }

// Spans is a set of frames, as spans in order that neither overlap nor abut.
type Spans []Span

// Where returns the frames of within at which holds is true.
func Where(within Span, holds func(frame int) bool) Spans {
	var out Spans
	for frame := within.Start; frame <= within.End; frame++ {
		start := frame
		for frame <= within.End && holds(frame) {
			frame++
		}
		if frame > start {
			out = append(out, Span{start, frame - 1})
		}
	}
	return out
}

// Append adds a span that starts no earlier than the last of s. Like the built-in append, it may reuse s.
func (s Spans) Append(next Span) Spans {
	if next.End < next.Start {
		return s
	}
	if n := len(s); n > 0 && next.Start <= s[n-1].End+1 {
		s[n-1].End = max(s[n-1].End, next.End)
		return s
	}
	return append(s, next)
}

// At returns the span of s that holds the frame, if there is one.
func (s Spans) At(frame int) (Span, bool) {
	for len(s) > 0 {
		switch middle := len(s) / 2; {
		case frame < s[middle].Start:
			s = s[:middle]
		case frame > s[middle].End:
			s = s[middle+1:]
		default:
			return s[middle], true
		}
	}
	return Span{}, false
}

// Contains reports whether the frame lies in s.
func (s Spans) Contains(frame int) bool {
	_, ok := s.At(frame)
	return ok
}

// Len returns the number of frames in s.
func (s Spans) Len() int {
	n := 0
	for _, span := range s {
		n += span.Len()
	}
	return n
}

// Union returns the frames that are in s or in t.
func (s Spans) Union(t Spans) Spans {
	var out Spans
	for len(s) > 0 || len(t) > 0 {
		if len(s) == 0 || len(t) > 0 && t[0].Start < s[0].Start {
			s, t = t, s
		}
		out, s = out.Append(s[0]), s[1:]
	}
	return out
}

// Intersect returns the frames that are in both s and t.
func (s Spans) Intersect(t Spans) Spans {
	var out Spans
	for len(s) > 0 && len(t) > 0 {
		out = out.Append(Span{max(s[0].Start, t[0].Start), min(s[0].End, t[0].End)})
		if s[0].End < t[0].End {
			s = s[1:]
		} else {
			t = t[1:]
		}
	}
	return out
}

// Subtract returns the frames of s that are not in t.
func (s Spans) Subtract(t Spans) Spans {
	var out Spans
	for _, span := range s {
		for len(t) > 0 && t[0].End < span.Start {
			t = t[1:]
		}
		for _, cut := range t {
			if cut.Start > span.End {
				break
			}
			out = out.Append(Span{span.Start, cut.Start - 1})
			span.Start = cut.End + 1
		}
		out = out.Append(span)
	}
	return out
}

// Truth says when something is true and when that cannot be known. In every other frame it is false.
// The two sets share no frame.
type Truth struct {
	True, Unknown Spans
}
