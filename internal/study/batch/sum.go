package batch

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/trace/footage"
)

// listing has a line for each frame in a folder of pictures, as sha256sum prints it. It stands for the folder's content.
func listing(tree filetree.Tree, folder string) (lines []byte) {
	frames, _, _ := footage.Frames(tree, folder) // opening the folder gives the cause
	for _, path := range frames {
		lines = fmt.Appendf(lines, "%s  %s\n", atomicfile.SumIn(tree, path), filepath.Base(path))
	}
	return lines
}

// SumOf returns the SHA-256 of a regular file or of a folder's [listing], or "" for anything that cannot be read twice.
func SumOf(path string) string {
	if path == clips.Stdin {
		return ""
	}
	return SumIn(filetree.Tree{}, path)
}

// SumIn is [SumOf] for a path in a tree.
func SumIn(tree filetree.Tree, path string) string {
	if tree.IsFolder(path) && footage.IsIn(tree, path) {
		return SumOfData(listing(tree, path))
	}
	return atomicfile.SumIn(tree, path)
}

// SumOfData returns the SHA-256 of data.
func SumOfData(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
