package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/folderlock"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/sim/stage"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/sim/thesis"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

type simulateFlags struct {
	out, log, conditions, picture string
	examples                      *reasonerExamples
	jobs                          *jobsFlag
}

func newSimulateCommand() *cobra.Command {
	var f simulateFlags
	command := &cobra.Command{
		Use:   "simulate STORYBOARD.json|FOLDER",
		Short: "Make a labelled movie from a storyboard",
		Long: "Simulate plays a storyboard: agents take their steps, and physics moves what they let go.\n" +
			"It writes MOVIE.json and, beside it, MOVIE.labels.json. A table of conditions gives one clip for each row,\n" +
			"and a folder gives the clips of every storyboard in it.",
		Example: "  abigail simulate --example pass --out pass.json\n" +
			"  abigail simulate --example lift --save .\n" +
			"  abigail simulate lift.json --out clips\n" +
			"  abigail simulate --example placement --out kit\n" +
			"  abigail simulate boards --out clips --picture trouble.png\n" +
			"  abigail simulate --example cannon --out cannon.json --log cannon-log.json",
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	command.Flags().StringVar(&f.out, "out", "", "write the movie to this .json or .json.gz `path`, or else into this folder (default: standard output, without labels)")
	command.Flags().StringVar(&f.log, "log", "", "write the simulator's events and energy balance to this JSON `file`")
	command.Flags().StringVar(&f.conditions, "conditions", "", "take the table of conditions from this CSV `file`")
	command.Flags().StringVar(&f.picture, "picture", "", "if a storyboard cannot be played, draw that moment in this .svg or .png `file`")
	f.examples = addReasonerExamples(command, storyboard.Examples(), thesis.Names()...)
	f.jobs = addJobsFlag(command)
	return command
}

// simulation is one clip to make, and where its parts go. An empty path means that a part is not written.
type simulation struct {
	play               func(context.Context) (*stage.Clip, error)
	movie, labels, log string
}

func (f *simulateFlags) run(command *cobra.Command, args []string) error {
	if (len(args) == 1) == (f.examples.name != "") {
		return usagef("give either a storyboard file, a folder or --example")
	}
	if err := cmp.Or(f.examples.check(), checkPictureName(f.picture)); err != nil {
		return err
	}
	if slices.Contains(thesis.Names(), f.examples.name) {
		return f.runModel(command, f.examples.name)
	}
	if len(args) == 1 {
		if info, err := os.Stat(args[0]); err == nil && info.IsDir() {
			return f.runFolder(command, args[0])
		}
	}
	file, err := f.examples.read(command, args)
	if err != nil {
		return err
	}
	if f.examples.save != "" {
		return f.examples.saveFiles(command, file)
	}
	simulations, err := f.plan(command, file)
	if err != nil {
		return err
	}
	return f.perform(command, args, simulations)
}

// runFolder plays every storyboard in a folder. It passes over JSON files that say they are something else.
func (f *simulateFlags) runFolder(command *cobra.Command, folder string) error {
	if f.out == "" || f.out == "-" || namesMovie(f.out) || f.log != "" {
		return usagef("%s is a folder, so give --out FOLDER for its clips, and no --log", folder)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return clips.Located(folder, err)
	}
	var paths []string
	var simulations []simulation
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || !strings.EqualFold(filepath.Ext(path), ".json") {
			continue
		}
		if kind := clips.KindOf(path); kind != clips.Unstated && kind != "storyboard" {
			continue
		}
		file, err := f.examples.read(command, []string{path})
		if err != nil {
			return err
		}
		more, err := f.plan(command, file)
		if err != nil {
			return err
		}
		paths, simulations = append(paths, path), append(simulations, more...)
	}
	if paths == nil {
		return fmt.Errorf("%s: no storyboards (NAME.json) in this folder", folder)
	}
	return f.perform(command, paths, simulations)
}

func namesMovie(path string) bool {
	lower := strings.ToLower(path)
	return strings.HasSuffix(lower, ".json") || strings.HasSuffix(lower, ".gz")
}

// runModel films one of the thesis's models.
func (f *simulateFlags) runModel(command *cobra.Command, model string) error {
	if f.examples.save != "" || f.conditions != "" {
		return usagef("%s is a built-in model and has no storyboard, so it takes neither --save nor --conditions", model)
	}
	s, title := f.paths(model, "")
	s.play = func(ctx context.Context) (*stage.Clip, error) { return thesis.Film(ctx, model, title) }
	return f.perform(command, nil, []simulation{s})
}

// plan reads a storyboard, and returns a simulation for each of its conditions.
func (f *simulateFlags) plan(command *cobra.Command, file reasonerFile) ([]simulation, error) {
	var table []storyboard.Condition
	if f.conditions != "" {
		sheet, err := new(reasonerExamples).read(command, []string{f.conditions})
		if err == nil {
			table, err = storyboard.ReadTable(sheet.name, sheet.data)
		}
		if err != nil {
			return nil, err
		}
	}
	variants, err := storyboard.Read(file.name, file.data, table)
	if err != nil {
		return nil, err
	}
	if len(variants) > 1 && (f.out == "" || f.out == "-" || f.log == "-") {
		return nil, usagef("%s makes %d clips, which standard output cannot hold; give --out FOLDER", file.name, len(variants))
	}
	var simulations []simulation
	for _, v := range variants {
		stem := cmp.Or(v.Name, movie.NameOf(file.name))
		if v.Name == "" && file.name == stdinName {
			stem = "clip"
		}
		if err := storyboard.CheckFileName(v.Name); err != nil {
			return nil, v.Locate(file.name, err)
		}
		var s simulation
		s, v.Name = f.paths(stem, v.Condition)
		s.play = func(ctx context.Context) (*stage.Clip, error) {
			clip, err := stage.Play(ctx, v.Storyboard)
			if err != nil {
				return nil, v.Locate(file.name, err)
			}
			return clip, nil
		}
		simulations = append(simulations, s)
	}
	return simulations, nil
}

// paths returns where one clip goes, and its name. A condition's name is added to that of each file.
func (f *simulateFlags) paths(stem, condition string) (s simulation, name string) {
	marked := func(path string) string {
		if condition == "" || path == "" || path == "-" {
			return path
		}
		folder, base := filepath.Split(path)
		name := movie.NameOf(base)
		return folder + name + "-" + condition + base[len(name):]
	}
	s.movie, s.log = f.out, marked(f.log)
	switch {
	case f.out == "" && f.log != "":
		return s, stem
	case f.out == "" || f.out == "-":
		s.movie = "-"
		return s, stem
	case !namesMovie(f.out):
		s.movie = filepath.Join(f.out, stem+".json")
	}
	s.movie = marked(s.movie)
	s.labels = simulateLabelsPath(s.movie)
	return s, movie.NameOf(s.movie)
}

func simulateLabelsPath(moviePath string) string {
	return filepath.Join(filepath.Dir(moviePath), movie.NameOf(moviePath)+".labels.json")
}

// checkOutputs refuses, before any work is done, an output that would replace an input, a storyboard, somebody's work or another output.
func (f *simulateFlags) checkOutputs(sources []string, simulations []simulation) error {
	if f.out == "-" && f.log == "-" {
		return usagef("standard output can take the movie or the log, not both")
	}
	if err := checkOutputs(sources, f.picture, f.log); err != nil {
		return err
	}
	named := map[string]bool{}
	for _, s := range simulations {
		for _, path := range []string{s.movie, s.labels, s.log} {
			whole, err := filepath.Abs(path)
			switch {
			case path == "" || path == "-":
				continue
			case err != nil:
				return err
			case replacesAny(path, sources):
				return errIsInput(path)
			case named[whole]:
				return usagef("%s is named for two outputs", path)
			case storyboard.IsFile(path):
				return fmt.Errorf("%s is a storyboard, and will not be overwritten; choose another name or folder for the output", path)
			}
			if err := atomicfile.Check(path); err != nil {
				return err
			}
			named[whole] = true
		}
	}
	return nil
}

func (f *simulateFlags) perform(command *cobra.Command, args []string, simulations []simulation) error {
	if err := f.checkOutputs(append(args, f.conditions), simulations); err != nil {
		return err
	}
	type outcome struct {
		clip *stage.Clip
		err  error
	}
	each := func(done func(simulation, *stage.Clip) error) error {
		return batch.Each(command.Context(), simulations, f.jobs.count(), func(ctx context.Context, s simulation) (o outcome) {
			o.clip, o.err = s.play(ctx)
			return o
		}, func(s simulation, o outcome) error {
			if o.err != nil {
				return f.illustrate(o.err)
			}
			return done(s, o.clip)
		})
	}
	if len(simulations) > 1 { // a rehearsal, so that a fault in a late row leaves no part of the set behind
		if err := each(func(simulation, *stage.Clip) error { return nil }); err != nil {
			return err
		}
	}
	var release func()
	err := each(func(s simulation, clip *stage.Clip) (err error) {
		if release == nil && s.labels != "" { // only now, so that runs can play side by side, and one that fails makes no folder
			if release, err = lockClips(command, filepath.Dir(s.labels)); err != nil {
				return err
			}
		}
		return s.write(command, clip)
	})
	if release != nil {
		release()
	}
	return err
}

// lockClips waits for other runs that write clips to a folder, so that no movie gets the labels of another.
func lockClips(command *cobra.Command, folder string) (release func(), err error) {
	return folderlock.Claim{Dir: folder, Kind: "clips", Warn: warner(command)}.Acquire(command.Context())
}

// illustrate draws the moment of a refusal if --picture asks for that, and returns the error with a word on the picture.
func (f *simulateFlags) illustrate(err error) error {
	refusal, ok := errors.AsType[*stage.Refusal](err)
	switch {
	case !ok:
		return err
	case f.picture == "":
		return fmt.Errorf("%w (--picture FILE.png shows that moment)", err)
	}
	if failure := writePicture(f.picture, refusal.Picture()); failure != nil {
		return errors.Join(err, failure)
	}
	return fmt.Errorf("%w (see %s)", err, f.picture)
}

// write stores the parts of a clip, and names a movie's file on standard error.
func (s simulation) write(command *cobra.Command, clip *stage.Clip) error {
	if s.log != "" {
		if err := writeOut(command, s.log, clip.Log.Write); err != nil {
			return err
		}
	}
	switch s.movie {
	case "":
		return nil
	case clips.Stdin:
		return writeOut(command, s.movie, func(w io.Writer) error { return movie.Write(w, clip.Movie) })
	}
	if err := simulateSave(s.movie, clip); err != nil {
		return err
	}
	fmt.Fprintf(command.ErrOrStderr(), "%s: %d frames\n", s.movie, len(clip.Movie.Frames))
	return nil
}

// simulateSave writes a clip's movie and, beside it, its labels.
func simulateSave(path string, clip *stage.Clip) error {
	if err := writeMovie(path, clip.Movie); err != nil {
		return err
	}
	return atomicfile.Write(simulateLabelsPath(path), clip.Labels.Write)
}
