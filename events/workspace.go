package events

import (
	"sync"

	"github.com/abigail/abigail/internal/language/zone"
)

// workspace is a matcher's storage: what it has worked out, and its buffers.
type workspace struct {
	facts     map[factQuery][]Fact
	fillMemo  map[fillQuery][]binding
	spansMemo map[memoKey]spans
	zonesMemo map[memoKey]zone.Set
	indexMemo map[memoKey]zone.Index

	// stack holds the bindings of the joins that are under way, and answered those of the last predicate asked.
	stack, answered []binding
}

// workspaces keeps the storage from one clip to the next.
var workspaces = sync.Pool{New: func() any {
	return &workspace{
		facts: map[factQuery][]Fact{}, fillMemo: map[fillQuery][]binding{},
		spansMemo: map[memoKey]spans{}, zonesMemo: map[memoKey]zone.Set{}, indexMemo: map[memoKey]zone.Index{},
	}
}}

// mostKept is the number of entries beyond which a workspace is not used again: each short clip would pay to clear it.
const mostKept = 4000

// clearMemos drops what has been worked out about formulas, and keeps the source's facts.
func (w *workspace) clearMemos() {
	clear(w.fillMemo)
	clear(w.spansMemo)
	clear(w.zonesMemo)
	clear(w.indexMemo)
}

// release offers the workspace to the next matcher.
func (w *workspace) release() {
	if len(w.facts)+len(w.fillMemo)+len(w.spansMemo)+len(w.zonesMemo) <= mostKept {
		w.clearMemos()
		clear(w.facts)
		workspaces.Put(w)
	}
}
