package importer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/importer/bvh"
	"github.com/abigail/abigail/internal/importer/cvat"
	"github.com/abigail/abigail/internal/importer/openpose"
	"github.com/abigail/abigail/internal/importer/sheet"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/abigail/abigail/internal/importer/svg"
	"github.com/abigail/abigail/internal/importer/yolo"
)

// read reads a folder or a file. Its errors start with the path of the file at fault.
func (in *input) read(ctx context.Context, stdin io.Reader, givenFPS float64) (err error) {
	in.drawing.Stored = source.Size(in.Path)
	if in.needsTracing() {
		return in.readTraced(ctx)
	}
	if in.Format == "" && in.Path != Stdin {
		if in.Format, err = frameFormat(in.Path); err != nil {
			return err
		}
	}
	var text []byte
	switch {
	case in.Format == formatOpenPose:
		options := openpose.Options{Skeleton: in.Skeleton, Picture: in.picture()}
		in.recording, err = openpose.Read(ctx, in.Path, options, &in.drawing)
		return err
	case in.Format == formatYOLO:
		in.recording, err = yolo.Read(ctx, in.Path, yolo.Options{Options: in.boxOptions(), Picture: in.picture(), HasSkeleton: in.Skeleton != ""}, &in.drawing)
		return err
	case in.Format == formatSVG:
		return svg.Read(ctx, in.Path, svg.Options{Include: in.Include, Exclude: in.Exclude, FPS: cmp.Or(in.FPS, givenFPS)}, &in.drawing)
	case in.Path == Stdin:
		text, in.drawing.Stored, err = source.Read(stdin, source.MaxFile)
	default:
		if text, err = source.ReadFile(in.Path, source.MaxFile); err != nil {
			return err
		}
	}
	if err == nil {
		err = in.readText(ctx, text, givenFPS != 0)
	}
	return source.Failure(in.name(), err)
}

// frameFormat recognises the formats that have a file for each frame. It returns "" for any other file.
func frameFormat(path string) (string, error) {
	info, err := os.Stat(path)
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case err != nil:
		return "", source.Failure(path, err)
	case !info.IsDir() && extension == ".svg":
		return formatSVG, nil
	case !info.IsDir() && strings.HasSuffix(path, "_keypoints.json"):
		return formatOpenPose, nil
	case !info.IsDir():
		return "", nil
	}
	drawings, err := source.List(path, ".svg")
	poses, _ := source.List(path, ".json")
	rows, _ := source.List(path, ".txt")
	switch {
	case err != nil:
		return "", err
	case len(drawings)+len(poses) == 0 && slices.ContainsFunc(rows, func(name string) bool { return strings.ContainsAny(name, "0123456789") }):
		return formatYOLO, nil
	case len(drawings)+len(poses) == 0:
		return "", source.Failure(path, errors.New("this folder has neither OpenPose JSON files nor SVG frames nor numbered pictures nor YOLO's labels; name the folder that has them, or for other formats the file"))
	case len(drawings) >= len(poses):
		return formatSVG, nil
	}
	return formatOpenPose, nil
}

// readText reads a format that is one file, which is told by its content if no format is given.
func (in *input) readText(ctx context.Context, text []byte, rateGiven bool) error {
	start := bytes.TrimSpace(text)
	starts := func(word string) bool { return bytes.EqualFold(start[:min(len(start), len(word))], []byte(word)) }
	switch {
	case in.Format == formatBVH || in.Format == "" && starts("hierarchy"):
		in.Format = formatBVH
		return bvh.Read(text, bvh.Options{Plane: in.Plane, Up: in.Up, RateGiven: rateGiven || in.FPS != 0}, &in.drawing)
	case in.Format == formatCVAT || in.Format == "" && starts("<"):
		root, err := source.ParseXML(text, &in.drawing.Allowance)
		in.Format = formatCVAT
		if err == nil {
			in.recording, err = cvat.Read(ctx, root, string(in.Task), &in.drawing)
		}
		return err
	case in.Format == "" && (starts("{") || starts("[")):
		return errors.New("this is JSON: for OpenPose name the folder, for a mapping use --map, and a movie needs no import")
	}
	table, err := sheet.Open(text, sheet.Kind(in.Format), &in.drawing)
	if err != nil {
		return err
	}
	in.Format = string(table.Kind)
	switch table.Kind {
	case sheet.DeepLabCut:
		in.recording, err = table.ReadDeepLabCut(ctx)
	case sheet.SLEAP:
		in.recording, err = table.ReadSLEAP(ctx)
	case sheet.Keypoints:
		in.recording, err = table.ReadKeypoints(ctx, in.picture(), in.Skeleton != "")
	case sheet.Boxes:
		err = table.ReadBoxes(ctx, in.boxOptions(), in.picture())
	default:
		if err = table.ReadSegments(ctx, in.cutoff(tableCutoff)); err == nil && in.YAxis == "" {
			in.drawing.Notef("y is taken to point down, as in pixels; if it points up, give --y-axis up")
		}
	}
	return err
}
