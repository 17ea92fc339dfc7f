package atomicfile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pkg/xattr"
)

func TestAMarkInHexadecimalDigitsIsRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "result")
	if err := os.WriteFile(path, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	if !hasAttributes || xattr.Set(path, markAttribute, []byte(SumOf(path))) != nil {
		t.Skip("the temporary folder has no extended attributes")
	}
	if err := WriteBytes(path, []byte("new")); err != nil {
		t.Error(err)
	}
}
