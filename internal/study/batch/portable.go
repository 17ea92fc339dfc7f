package batch

import (
	"path/filepath"
	"strings"
)

// Portable shortens an absolute path to its last folder and name, since a result holds nobody's home directory.
func Portable(path string) string {
	if filepath.IsAbs(path) {
		path = filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path))
	}
	return filepath.ToSlash(path)
}

// PortableError words an error with the [Portable] form of the paths in it. It gives "" for nil.
func PortableError(err error, paths ...string) string {
	if err == nil {
		return ""
	}
	message := err.Error()
	for _, path := range paths {
		message = strings.ReplaceAll(message, path, Portable(path))
	}
	return message
}
