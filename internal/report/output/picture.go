package output

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/draw"
)

// ScreenScale is the number of pixels to each unit of a canvas, in a PNG that is not meant for print.
const ScreenScale = 2

// CheckPictureName refuses a --picture that is neither an SVG nor a PNG file.
func CheckPictureName(path string) error {
	if kind := strings.ToLower(filepath.Ext(path)); path != "" && kind != ".svg" && kind != ".png" {
		return usage.Errorf("--picture %s: the name must end in .svg or .png", path)
	}
	return nil
}

// WriteFigure writes a canvas in the form that the path's extension names. Only .png uses the scale.
func WriteFigure(path string, canvas *draw.Canvas, scale float64) error {
	kind := strings.ToLower(filepath.Ext(path))
	if kind != ".svg" {
		labels := canvas.Labels()
		if i := slices.IndexFunc(labels, func(l draw.Label) bool { return !draw.Drawable(l.Text) }); i >= 0 {
			WarnOfLetters(labels[i].Text)
		}
	}
	return Write(path, canvas.Writer(kind, scale))
}

// WarnOfLetters says that a text cannot be drawn in the installed typefaces.
func WarnOfLetters(text string) {
	console.Warn(fmt.Sprintf("no installed typeface has all the letters of %q, so they are drawn as boxes; install one, or write an .svg", text))
}
