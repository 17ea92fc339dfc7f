package suggest

import "testing"

func TestSome(t *testing.T) {
	for _, c := range []struct {
		format string
		names  []string
		want   string
	}{
		{"%s", nil, ""},
		{"%s", []string{"cup", "100%"}, "cup, 100%"},
		{"%s", []string{"cup", "box", "lid"}, "cup, box and 1 more"},
		{"%.3q", []string{"table", "cup", "box", "lid"}, `"tab", "cup" and 2 more`},
	} {
		if got := Some(c.format, c.names, 2); got != c.want {
			t.Errorf("%q as %s: got %s, want %s", c.names, c.format, got, c.want)
		}
	}
}
