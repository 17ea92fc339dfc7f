package envision

import (
	"embed"
	"io/fs"
)

//go:embed examples
var examples embed.FS

// Examples returns the built-in devices, each a file NAME.json.
func Examples() fs.FS {
	folder, _ := fs.Sub(examples, "examples") // the path is valid
	return folder
}
