// Package usage marks an error as a mistake on the command line, as opposed to one in a file. The two have different exit statuses.
package usage

import (
	"errors"
	"fmt"
)

type mistake struct{ error }

// Errorf formats a mistake on the command line.
func Errorf(format string, args ...any) error { return mistake{fmt.Errorf(format, args...)} }

// Is reports whether an error is, or wraps, one from [Errorf].
func Is(err error) bool { return errors.As(err, new(mistake)) }
