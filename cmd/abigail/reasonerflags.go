package main

import (
	"cmp"
	"io"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/spf13/cobra"
)

// reasonerOutputs are the flags that say where imagine, envision and process put their results.
type reasonerOutputs struct {
	*reportFlags
	picture string
}

func addReasonerOutputs(command *cobra.Command, pictured string, formats ...string) *reasonerOutputs {
	o := &reasonerOutputs{reportFlags: addReportFlags(command, formats...)}
	command.Flags().StringVar(&o.picture, "picture", "", "draw "+pictured+" in this .svg or .png `file`")
	return o
}

// check refuses, before any work is done, an output that would replace an input or another output.
func (o *reasonerOutputs) check(sources []string, more ...string) error {
	return cmp.Or(output.CheckPictureName(o.picture), output.Check(sources, append([]string{o.out, o.picture}, more...)...))
}

// reasonerWrite draws the picture, if one was asked for, and then writes the result: as JSON, or else by calling text.
func reasonerWrite[T any](o *reasonerOutputs, result T, picture func() *draw.Canvas, text func(io.Writer) error) error {
	if o.picture != "" {
		if err := output.WriteFigure(o.picture, picture(), output.ScreenScale); err != nil {
			return err
		}
	}
	if o.format.value == "dot" {
		return output.WriteData(o.out, text)
	}
	return writeResult(o.format, o.out, result, text)
}
