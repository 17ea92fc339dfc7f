package atomicfile

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"

	"github.com/pkg/xattr"
	"github.com/abigail/abigail/internal/base/filetree"
)

// markAttribute is the extended attribute in which a file carries the SHA-256 that it had when it was written.
// It moves and goes with its file, and leaves nothing to see in the folder. The sum is stored as bytes, which fit
// beside the file's other metadata, whereas hexadecimal digits would take a disk block of their own. Both are read.
const markAttribute = "user.abigail.sha256"

// hasAttributes is false on Windows.
var hasAttributes = xattr.XATTR_SUPPORTED

// Publish marks a draft, whose SHA-256 is sum, as abigail's, and renames it to path, whatever is there.
// A mark that cannot be stored is no failure: the file is then only treated with more care than it needs.
func Publish(draft, path, sum string) error {
	digest, _ := hex.DecodeString(sum) // what is no sum makes no mark
	marked := hasAttributes && xattr.Set(draft, markAttribute, digest) == nil
	if err := rename(draft, path); err != nil || marked {
		return err
	}
	if note := notePath(path); note != "" && os.MkdirAll(filepath.Dir(note), 0o700) == nil {
		os.WriteFile(note, []byte(sum), 0o600)
	}
	return nil
}

// markOf returns the SHA-256 with which a file was published, or "".
func markOf(file *os.File) string {
	sum, _ := xattr.FGet(file, markAttribute) // to have none is the usual failure
	switch len(sum) {
	case sha256.Size:
		return hex.EncodeToString(sum)
	case 0:
		sum, _ = os.ReadFile(notePath(file.Name()))
	}
	return string(sum)
}

// notePath returns the place in the user's cache for the mark of a file that cannot carry one, or "" if there is none.
func notePath(path string) string {
	cache, errCache := os.UserCacheDir()
	whole, errPath := filepath.Abs(resolved(path))
	if errCache != nil || errPath != nil {
		return ""
	}
	name := sha256.Sum256([]byte(whole))
	return filepath.Join(cache, "abigail", "written", hex.EncodeToString(name[:]))
}

// sumOf returns the SHA-256 of what is left to read, or "" if that fails.
func sumOf(r io.Reader) string {
	hash := sha256.New()
	if _, err := io.Copy(hash, r); err != nil {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// SumOf returns the SHA-256 of a regular file, or "" for anything else.
func SumOf(path string) string { return SumIn(filetree.Tree{}, path) }

// SumIn is [SumOf] for a path in a tree.
func SumIn(tree filetree.Tree, path string) string {
	file, err := tree.OpenRegular(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	return sumOf(file)
}
