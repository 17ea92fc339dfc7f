package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/figure"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/report/text"
	"github.com/abigail/abigail/internal/study/naming"
	"github.com/spf13/cobra"
)

type mapRun struct {
	naming namingFlags
	format *choice
	out    string
	words  []string
	axes   []int
	share  float64
	width  int
}

func newMapCommand() *cobra.Command {
	run := &mapRun{}
	command := &cobra.Command{
		Use:   "map TABLE [--out FIGURE]",
		Short: "Draw a semantic map of what speakers called some clips",
		Long: "Place the clips of a naming table by correspondence analysis, so that those which were named alike lie together,\n" +
			"and draw a line round the clips of each word. Without --out, or with --format, print the coordinates.",
		Example: `  abigail map examples/study/answers.csv --out map.svg
  abigail map examples/study/answers.csv --language Dutch --format json`,
		Args: cobra.ExactArgs(1),
		RunE: run.draw,
	}
	run.format = addFormat(command)
	run.naming.addLanguages(command)
	flags := command.Flags()
	flags.StringVar(&run.out, "out", "", "write the figure to this `file`: .svg, .pdf or .png")
	flags.StringArrayVar(&run.words, "word", nil, "draw the extent of only this `word` (repeatable)")
	flags.IntSliceVar(&run.axes, "axes", []int{1, 2}, "the two axes to draw")
	flags.Float64Var(&run.share, "share", 0.5, "a clip is in a word's extent if at least this `share` of the speakers used it")
	flags.IntVar(&run.width, "width", 2*figure.ColumnWidth, "the figure's width, at 96 to the inch")
	return command
}

func (r *mapRun) draw(command *cobra.Command, args []string) error {
	kind := strings.ToLower(filepath.Ext(r.out))
	switch {
	case r.out != "" && !draw.IsFigureFile(kind):
		return usage.Errorf("--out must name a file that ends in .svg, .pdf or .png")
	case len(r.axes) != 2 || slices.Min(r.axes) < 1 || r.axes[0] == r.axes[1]:
		return usage.Errorf("--axes takes two different numbers from 1, such as 1,3")
	case !(r.share > 0 && r.share <= 1):
		return usage.Errorf("--share is above 0 and at most 1, such as 0.5")
	case r.width < renderNarrowest || r.width > renderWidest:
		return usage.Errorf("--width must be from %d to %d", renderNarrowest, renderWidest)
	}
	r.naming.path = args[0]
	if err := output.Spare(r.out, r.naming.path); err != nil {
		return err
	}
	table, err := r.naming.read()
	if err != nil {
		return err
	}
	if uneven := table.Uneven(); len(uneven) > 0 {
		console.Warn(fmt.Sprintf("%s: not named in every language, and so set apart on the map: %s", r.naming.path, naming.Some(uneven)))
	}
	space, err := table.Space(r.share)
	if err != nil {
		return r.naming.located(err)
	}
	if r.out != "" {
		if err := r.plot(table, space); err != nil || !command.Flags().Changed("format") {
			return err
		}
	}
	return writeResult(r.format, "", space, func(w io.Writer) error {
		text.Space(w, space)
		return nil
	})
}

func (r *mapRun) plot(table naming.Table, space *naming.Space) error {
	if most := slices.Max(r.axes); most > max(len(space.Axes), 2) {
		return usage.Errorf("--axes: there is no axis %d; this map has %d", most, len(space.Axes))
	}
	words, err := table.Spelt(r.words...)
	if err != nil {
		return r.naming.located(err)
	}
	if warning := space.OutlineWarning(words, r.share); warning != "" {
		console.Warn(warning)
	}
	chart := space.Chart([2]int(r.axes), words)
	chart.Width = float64(r.width)
	return output.WriteFigure(r.out, chart.Canvas(), min(draw.PrintScale, renderWidest/chart.Width))
}
