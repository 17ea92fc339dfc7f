//go:build unix

package folderlock

import (
	"os"
	"path/filepath"
	"testing"
)

func TestALinkInThePlaceOfALockIsNotFollowed(t *testing.T) {
	claim, target := Claim{Dir: t.TempDir(), Kind: "test"}, filepath.Join(t.TempDir(), "new")
	if err := os.Symlink(target, claim.path("")); err != nil {
		t.Fatal(err)
	}
	_, err := claim.Acquire(t.Context())
	if _, missing := os.Stat(target); err == nil || missing == nil {
		t.Errorf("the link was followed (%v)", err)
	}
}
