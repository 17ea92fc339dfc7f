package bounded

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheLimitIsTheLargestSizeThatIsRead(t *testing.T) {
	const limit, refusal = 1 << 20, "larger than the limit of 1 MiB"
	path := filepath.Join(t.TempDir(), "f")
	for size, fits := range map[int]bool{limit: true, limit + 1: false} {
		if err := os.WriteFile(path, make([]byte, size), 0o600); err != nil {
			t.Fatal(err)
		}
		data, err := ReadFile(path, limit)
		if fits && len(data) != size || !fits && (err == nil || !strings.Contains(err.Error(), refusal)) {
			t.Errorf("%d bytes: read %d, %v", size, len(data), err)
		}
	}
	if _, err := ReadAll("endless", rand.Reader, limit); err == nil || !strings.Contains(err.Error(), refusal) {
		t.Errorf("an endless stream: %v", err)
	}
}
