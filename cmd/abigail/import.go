package main

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/importer"
	"github.com/abigail/abigail/internal/importer/convert"
	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

const importHelp = `Import writes a movie from the output of other programs. It tells the format from the content:

  deeplabcut  a CSV file of predictions, of one animal or several
  sleap       an analysis CSV file
  openpose    a folder with a JSON file for each frame
  keypoints   a table of keypoints, wide or long, as MediaPipe scripts save it
  mot         MOTChallenge rows, or a table of tracked boxes
  yolo        the "labels" folder of Ultralytics YOLO: boxes or poses
  cvat        "CVAT for video" XML, or the ZIP that holds it
  bvh         motion capture, projected on a vertical plane
  table       rows of frame, segment, x1, y1, x2, y2
  svg         a folder with an SVG file for each frame
  video       an animation, a picture or a folder of numbered pictures, which is traced

A movie with "correspondence": false is written again with each segment in its place.

Several inputs are merged into one movie. A mapping file says which keypoints form limbs, balls and boxes,
and adds scenery; flags overrule it:

  {"limbs": [["hip", "knee", "ankle"]],
   "balls": {"ball": {"at": "ball_centre", "radius": 12}},
   "boxes": {"crate": {"corners": ["top_left", "bottom_right"]}},
   "people": {"ann": ["track_0", "track_3"]},
   "scenery": {"shelf": [[400, 300, 520, 300]]}}`

// importFlags are the flags of import, but for those that every command on movies has.
type importFlags struct {
	*movieFlags
	from                     *choice
	options                  importer.Options
	mapping, out, name, task string
	picture                  string
	confidence               float64
	people, shifts           []string
	offsets                  []int
	scales                   []float64
}

func newImportCommand() *cobra.Command {
	f := &importFlags{}
	command := &cobra.Command{
		Use:   "import INPUT...",
		Short: "Make a movie from an animation, tracker output, motion capture, a table or SVG frames",
		Long:  importHelp,
		Example: "  abigail import clip.mp4 --out clip.json\n" +
			"  abigail import walk.bvh --out walk.json\n" +
			"  abigail import poses/ --people 1 --fps 60 --out ann.json\n" +
			"  abigail import poses/ ball.csv --offset 0,12 --map rig.json --out throw.json.gz",
		RunE: f.run,
	}
	f.movieFlags = addMovieFlags(command)
	f.from = addChoice(command, "from", "format of the inputs", append([]string{"auto"}, importer.Formats...)...)
	flags := command.Flags()
	flags.StringVar(&f.out, "out", "", "write the movie to this `file`, gzipped if it ends in .gz")
	flags.StringVar(&f.mapping, "map", "", "mapping `file`: limbs, balls, boxes, people, scenery, agents and inputs")
	flags.StringVar(&f.name, "name", "", "the movie's name")
	flags.Float64Var(&f.confidence, "min-confidence", 0, "points under this confidence count as not seen (DeepLabCut 0.6, OpenPose 0.3, SLEAP 0.2, other keypoints 0.5)")
	flags.StringVar(&f.options.Skeleton, "skeleton", "", "what the keypoints are, in order: "+strings.Join(pose.SkeletonNames(), ", "))
	flags.StringSliceVar(&f.people, "people", nil, "individuals to keep, by number or track; ann=1+3 names one and joins two tracks")
	flags.StringVar(&f.picture, "picture", "", "the video's `WIDTHxHEIGHT`, for coordinates that are scaled to it, as YOLO's and MediaPipe's are")
	flags.StringToStringVar((*map[string]string)(&f.options.Classes), "classes", nil, "names for a detector's classes, as in 0=hand,41=cup; --agent takes a class too")
	flags.StringVar(&f.task, "task", "", "id or name of the video to take from a CVAT project")
	flags.StringVar(&f.options.Plane, "plane", "", "plane to project BVH on, such as xy or zy (default: that of most travel)")
	flags.StringVar(&f.options.Up, "up", "", "the axis that points up in BVH: x, y or z (default y)")
	flags.StringSliceVar(&f.options.Include, "include", nil, "draw only the SVG elements with these ids or labels; * is any text")
	flags.StringSliceVar(&f.options.Exclude, "exclude", nil, "leave out the SVG elements with these ids or labels")
	flags.IntSliceVar(&f.offsets, "offset", nil, "frames to add to each input's frame numbers, one value for each input")
	flags.Float64SliceVar(&f.scales, "scale", nil, "factor for each input's coordinates, one value for each input")
	flags.StringArrayVar(&f.shifts, "shift", nil, "`X,Y` to add to an input's coordinates after scaling; repeat it for each input")
	return command
}

func (f *importFlags) run(command *cobra.Command, paths []string) (err error) {
	var mapping importer.Mapping
	if f.mapping != "" {
		if mapping, err = importer.ReadMapping(f.mapping); err != nil {
			return err
		}
	}
	if err := f.overrule(&mapping, paths, command.Flags().Changed("min-confidence")); err != nil {
		return usage.Errorf("%w", err)
	}
	job := convert.Job{Mapping: mapping, MappingPath: f.mapping, Overrides: f.overrides(), Out: f.out, Stdin: command.InOrStdin()}
	return job.Run(command.Context())
}

// overrule puts the command line into the mapping.
func (f *importFlags) overrule(m *importer.Mapping, paths []string, confidenceGiven bool) error {
	if err := m.AddPaths(paths); err != nil {
		return err
	}
	o := f.overrides()
	m.Name = cmp.Or(f.name, m.Name)
	m.OverruleSettings(o)
	if o.Cast != nil {
		m.Recast(*o.Cast)
	}
	given, err := f.givenOptions(confidenceGiven)
	if err != nil {
		return err
	}
	m.Overrule(given)
	return cmp.Or(f.placeInputs(m.Inputs), m.Check())
}

func (f *importFlags) givenOptions(confidenceGiven bool) (importer.Options, error) {
	o := f.options
	o.Task = importer.Name(f.task)
	if f.from.value != "auto" {
		o.Format = f.from.value
	}
	if confidenceGiven {
		o.MinConfidence = &f.confidence
	}
	for _, person := range f.people {
		name, tracks, named := strings.Cut(person, "=")
		if !named {
			name, tracks = "", person
		}
		o.People = append(o.People, pose.Pick{Name: name, Tracks: strings.Split(tracks, "+")})
	}
	var ok bool
	if o.Picture, ok = importPair(f.picture, "x"); f.picture != "" && !ok {
		return o, fmt.Errorf("--picture takes a size such as 1920x1080, not %q", f.picture)
	}
	return o, nil
}

func (f *importFlags) placeInputs(inputs []importer.Input) error {
	for _, n := range []int{len(f.offsets), len(f.scales), len(f.shifts)} {
		if n != 0 && n != len(inputs) {
			return fmt.Errorf("--offset, --scale and --shift each need one value for each input: %d, not %d", len(inputs), n)
		}
	}
	for i := range f.offsets {
		inputs[i].Offset = &f.offsets[i]
	}
	for i := range f.scales {
		inputs[i].Scale = &f.scales[i]
	}
	for i, text := range f.shifts {
		shift, ok := importPair(text, ",")
		inputs[i].Shift = &shift
		if !ok {
			return fmt.Errorf("--shift takes X,Y, not %q", text)
		}
	}
	return nil
}

func importPair(text, separator string) ([2]float64, bool) {
	first, second, _ := strings.Cut(text, separator)
	x, errX := strconv.ParseFloat(strings.TrimSpace(first), 64)
	y, errY := strconv.ParseFloat(strings.TrimSpace(second), 64)
	return [2]float64{x, y}, errX == nil && errY == nil && math.Abs(x)+math.Abs(y) <= movie.MaxCoordinate
}
