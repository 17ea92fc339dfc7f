package ontology

import (
	"testing"

	"github.com/abigail/abigail/lp"
)

// wholeProgram returns a scene's program, not split into components.
func wholeProgram(t testing.TB, s *Scene) *lp.Program {
	t.Helper()
	var e Engine
	if err := e.prepare(s); err != nil {
		t.Fatal(err)
	}
	if err := e.selectAll(); err != nil {
		t.Fatal(err)
	}
	e.buildProgram()
	return &e.program
}

// BenchmarkSupportOfAFrame asks about a frame such as perception meets: a table, a stack, a ball and a cup with a block in it.
func BenchmarkSupportOfAFrame(b *testing.B) {
	s := newSketch().table("table", 0, 4, 1).box("lower", 1, 1, 1, 0.5).box("upper", 1.2, 1.5, 0.5, 0.5).ball("ball", 3, 1, 0.3, 12).
		lines("cup", 5, 1, 5, 0, 5, 0, 6, 0, 6, 0, 6, 1).box("block", 5.3, 0, 0.4, 0.4).
		rough(0.3).guessed().shaken(seeded(1), 0.02, 0.3)
	var e Engine
	b.ReportAllocs()
	for b.Loop() {
		must(e.Support(&s.Scene))(b, 0)
	}
}
