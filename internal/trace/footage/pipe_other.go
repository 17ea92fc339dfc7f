//go:build !linux

package footage

import "os"

func widen(*os.File) {}
