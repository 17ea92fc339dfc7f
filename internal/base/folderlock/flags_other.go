//go:build !unix

package folderlock

import "os"

const openFlags = os.O_CREATE | os.O_RDONLY
