// Package heap sets how often garbage is collected.
package heap

import (
	"os"
	"runtime/debug"
)

// Go collects garbage whenever the heap has doubled. For a batch of short clips that is every few clips, which
// stalls all the workers; for an hour-long movie it doubles a gigabyte. So the heap may grow by a share plus a fixed allowance.
const (
	growthPercent = 25
	heapAllowance = 32 << 20 // bytes
)

// Pace applies that rule, unless GOGC asks for another. The allowance comes from a ballast, which the
// caller keeps alive. It counts as heap, but nothing touches it, so it takes up addresses and no memory.
func Pace() (ballast []byte) {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	debug.SetGCPercent(growthPercent)
	return make([]byte, heapAllowance*100/growthPercent)
}
