package atomicfile

import (
	"fmt"
	"os"

	"github.com/abigail/abigail/internal/base/filetree"
)

// Standing says whose work is at a path.
type Standing int

const (
	// Vacant is a path with nothing to lose: no file, an empty one, a device or a pipe.
	Vacant Standing = iota
	// Untouched is a file as abigail wrote it.
	Untouched
	// Unmarked looks like abigail's output but has no mark, as a copy or an earlier release's file has none. It may have been edited.
	Unmarked
	// Edited was written by abigail, and has changed since.
	Edited
	// Foreign is any other file.
	Foreign
)

// StandingOf looks at the file at path.
func StandingOf(path string) Standing { return StandingIn(filetree.Tree{}, path) }

// StandingIn is [StandingOf] for a path in a tree.
func StandingIn(tree filetree.Tree, path string) Standing {
	if info, err := tree.Stat(path); err != nil || isStream(path, info) || info.Size() == 0 {
		return Vacant // writing will report any other cause of the error
	}
	file, err := tree.Open(path)
	if err != nil {
		return Foreign
	}
	defer file.Close()
	switch mark := markOf(file); {
	case mark != "" && mark == sumOf(file):
		return Untouched
	case mark != "":
		return Edited
	case looksLikeOutput(file):
		return Unmarked
	}
	return Foreign
}

// Refusal says why a file of this standing is not replaced, and what to do. It is nil if writing may go ahead.
func (s Standing) Refusal(path string) error {
	const wayOut = "and will not be overwritten; move or delete it, or send the output elsewhere"
	switch s {
	case Edited:
		return fmt.Errorf("%s has been changed since abigail wrote it, %s", path, wayOut)
	case Foreign:
		return fmt.Errorf("%s was not written by abigail, %s", path, wayOut)
	}
	return nil
}

// Check returns the refusal that [Write] would give, so that a command can stop before it does any work.
func Check(path string) error { return StandingOf(path).Refusal(path) }

// Warn is told of each file that [Write] or [Create] sets aside.
var Warn = func(message string) {}

// SetAside renames a file of the given standing to the first free name that ends in .bak, and words a warning of that.
func SetAside(path string, s Standing) (warning string, err error) {
	backup := path + ".bak"
	for n := 2; ; n++ {
		if _, err := os.Lstat(backup); err != nil {
			break
		}
		backup = fmt.Sprintf("%s.%d.bak", path, n)
	}
	if err := os.Rename(path, backup); err != nil {
		return "", Failure(backup, err)
	}
	reason := "was edited, or made by something else"
	if s == Unmarked {
		reason = "is a copy or an earlier release's, and may have been edited"
	}
	return fmt.Sprintf("%s %s; it is kept as %s", path, reason, backup), nil
}

// makeWay sees to it that nobody's work is lost when content with the given SHA-256 goes to target, which the user knows as path.
func makeWay(path, target, sum string) error {
	standing := StandingOf(target)
	if standing == Vacant || standing == Untouched || SumOf(target) == sum {
		return nil
	}
	if err := standing.Refusal(path); err != nil {
		return err
	}
	warning, err := SetAside(target, standing)
	if err == nil {
		Warn(warning)
	}
	return err
}
