package footage

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen lets a pipe hold much of a frame, so that its two ends take turns less often.
func widen(pipe *os.File) {
	_, _ = unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, 1<<20) // a narrow pipe works too
}
