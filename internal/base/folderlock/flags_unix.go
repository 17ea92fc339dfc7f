//go:build unix

package folderlock

import (
	"os"
	"syscall"
)

// openFlags keep a link in the place of a lock from making a file wherever it leads.
const openFlags = os.O_CREATE | os.O_RDONLY | syscall.O_NOFOLLOW
