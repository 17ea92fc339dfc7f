package stimuli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/folderlock"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/sim/stage"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/movie"
)

// checkOutputs refuses, before any work is done, an output that would replace an input, a storyboard, somebody's work or another output.
func (r *Request) checkOutputs(sources []string, simulations []simulation) error {
	if r.Out == "-" && r.Log == "-" {
		return usage.Errorf("standard output can take the movie or the log, not both")
	}
	if err := output.Check(sources, r.Picture, r.Log); err != nil {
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
			case output.ReplacesAny(path, sources):
				return output.ErrIsInput(path)
			case named[whole]:
				return usage.Errorf("%s is named for two outputs", path)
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

func (r *Request) perform(ctx context.Context, sources []string, simulations []simulation) error {
	if err := r.checkOutputs(append(sources, r.Conditions), simulations); err != nil {
		return err
	}
	type outcome struct {
		clip *stage.Clip
		err  error
	}
	each := func(done func(simulation, *stage.Clip) error) error {
		return batch.Each(ctx, simulations, r.Jobs, func(ctx context.Context, s simulation) (o outcome) {
			o.clip, o.err = s.play(ctx)
			return o
		}, func(s simulation, o outcome) error {
			if o.err != nil {
				return r.illustrate(o.err)
			}
			return done(s, o.clip)
		})
	}
	if len(simulations) > 1 { // a dry run, so that a fault in a late row leaves no part of the set behind
		if err := each(func(simulation, *stage.Clip) error { return nil }); err != nil {
			return err
		}
	}
	var release func()
	err := each(func(s simulation, clip *stage.Clip) (err error) {
		if release == nil && s.labels != "" { // only now, so that runs can play side by side, and one that fails makes no folder
			if release, err = lockClips(ctx, filepath.Dir(s.labels)); err != nil {
				return err
			}
		}
		return s.write(clip)
	})
	if release != nil {
		release()
	}
	return err
}

// lockClips waits for other runs that write clips to a folder, so that no movie gets the labels of another.
func lockClips(ctx context.Context, folder string) (release func(), err error) {
	return folderlock.Claim{Dir: folder, Kind: "clips", Warn: console.Warn}.Acquire(ctx)
}

// illustrate draws the moment of a refusal if --picture asks for that, and returns the error with a word on the picture.
func (r *Request) illustrate(err error) error {
	refusal, ok := errors.AsType[*stage.Refusal](err)
	switch {
	case !ok:
		return err
	case r.Picture == "":
		return fmt.Errorf("%w (--picture FILE.png shows that moment)", err)
	}
	if failure := output.WriteFigure(r.Picture, refusal.Picture(), output.ScreenScale); failure != nil {
		return errors.Join(err, failure)
	}
	return fmt.Errorf("%w (see %s)", err, r.Picture)
}

// write stores the parts of a clip, and names a movie's file on standard error.
func (s simulation) write(clip *stage.Clip) error {
	if s.log != "" {
		if err := output.Write(s.log, clip.Log.Write); err != nil {
			return err
		}
	}
	switch s.movie {
	case "":
		return nil
	case clips.Stdin:
		return output.Write(s.movie, func(w io.Writer) error { return movie.Write(w, clip.Movie) })
	}
	if err := save(s.movie, clip); err != nil {
		return err
	}
	fmt.Fprintf(console.Stderr, "%s: %d frames\n", s.movie, len(clip.Movie.Frames))
	return nil
}

// save writes a clip's movie and, beside it, its labels.
func save(path string, clip *stage.Clip) error {
	if err := output.WriteMovie(path, clip.Movie); err != nil {
		return err
	}
	return atomicfile.Write(labelsPath(path), clip.Labels.Write)
}
