package suggest

import (
	"fmt"
	"strings"
)

// Some lists the first few names, each in a format such as "%s" or "%.60q", and counts the rest.
func Some(format string, names []string, most int) string {
	shown := make([]string, min(len(names), most))
	for i := range shown {
		shown[i] = fmt.Sprintf(format, names[i])
	}
	list := strings.Join(shown, ", ")
	if more := len(names) - most; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}
