package workbench

import (
	"os/exec"
	"runtime"
)

// OpenBrowser shows an address in the user's browser.
func OpenBrowser(address string) error { return browserCommand(address).Run() }

func browserCommand(address string) *exec.Cmd {
	switch runtime.GOOS {
	case "darwin":
		return exec.Command("open", address)
	case "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", address)
	}
	return exec.Command("xdg-open", address)
}
