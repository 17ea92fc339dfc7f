package viewer

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/study/score"
	"golang.org/x/sync/errgroup"
)

const (
	indexPage   = "index.html"
	clipsFolder = "clips"
)

// Site is a folder of pages: the scores of a corpus, and a player for each clip.
type Site struct {
	folder  string
	ctx     context.Context
	writers *errgroup.Group

	mutex sync.Mutex
	// pageless says, by clip, why it has no player.
	pageless map[string]error
}

// NewSite starts a site whose players are written up to jobs at a time. It must be closed.
func NewSite(ctx context.Context, folder string, jobs int) *Site {
	s := &Site{folder: folder, pageless: map[string]error{}}
	s.writers, s.ctx = errgroup.WithContext(ctx)
	s.writers.SetLimit(jobs)
	return s
}

func (s *Site) playerPath(name string) string {
	return filepath.Join(s.folder, clipsFolder, name+".html")
}

// Check refuses a site for these clips if a page would replace somebody's work. It returns the players of other clips that are there.
func (s *Site) Check(names []string) (others []string, err error) {
	if err := atomicfile.Check(filepath.Join(s.folder, indexPage)); err != nil {
		return nil, err
	}
	wanted := map[string]bool{}
	for _, name := range names {
		if err := atomicfile.Check(s.playerPath(name)); err != nil {
			return nil, err
		}
		wanted[s.playerPath(name)] = true
	}
	pages, _ := fs.Glob(os.DirFS(s.folder), clipsFolder+"/*.html") // the pattern is valid
	return slices.DeleteFunc(pages, func(page string) bool {
		path := filepath.Join(s.folder, page)
		return wanted[path] || atomicfile.StandingOf(path) == atomicfile.Foreign
	}), nil
}

// Add writes a clip's player in the background. A clip that cannot be loaded is listed without links.
func (s *Site) Add(name string, load func(context.Context) (Clip, error)) {
	s.writers.Go(func() error {
		if s.ctx.Err() != nil {
			return s.ctx.Err()
		}
		clip, err := load(s.ctx)
		if err != nil {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			s.pageless[name] = err
			return s.ctx.Err()
		}
		defer clip.Drawing.Source.Close()
		clip.Back = "../" + indexPage
		return atomicfile.Write(s.playerPath(name), func(w io.Writer) error { return Write(s.ctx, w, clip) })
	})
}

// Close waits for the players, and returns the first failure to write one.
func (s *Site) Close() error { return s.writers.Wait() }

// reportPage is what web/report.html is filled from.
type reportPage struct {
	*score.Report
	Style template.CSS
	site  *Site
	err   error
}

// WriteIndex closes the site, and writes the page of scores.
func (s *Site) WriteIndex(report *score.Report) error {
	if err := s.Close(); err != nil {
		return err
	}
	page := &reportPage{Report: report, Style: template.CSS(Joined(web, "base.css", "report.css")), site: s}
	return atomicfile.Write(filepath.Join(s.folder, indexPage), func(w io.Writer) error {
		return errors.Join(templates().ExecuteTemplate(w, "report.html", page), page.err)
	})
}

type headline struct {
	Name, Meaning string
	Score         score.Figure
	Interval      score.Interval
}

// Headlines returns the summary figures that are shown.
func (p *reportPage) Headlines() []headline {
	meanings := score.Summary[string]{
		Main: "F1 of lift, put-down, throw and drop", Other: "F1 of the other six standard verbs",
		Relations: "lowest F1 of the four relations", Objects: "share of objects found exactly",
		Everyday: "F1 of the eight everyday verbs", Kinds: "mean recall of the kinds of support",
	}
	var list []headline
	for i, name := range score.SummaryNames() {
		list = append(list, headline{name, meanings.List()[i], p.Summary.List()[i], p.SummaryIntervals.List()[i]})
	}
	return score.Shown(p.Report, list)
}

// TagFigures returns a tag's figure for each of the headlines.
func (p *reportPage) TagFigures(tag score.TagRow) []score.Figure {
	return score.Shown(p.Report, tag.List())
}

// Level returns the confidence of the intervals.
func (p *reportPage) Level() string { return fmt.Sprintf("%.0f%%", 100*p.Bootstrap.Level) }

// Confused counts the events that are labelled as one verb and were found as another.
func (p *reportPage) Confused(labelled, found string) int {
	for _, c := range p.Confusion {
		if c.Labelled == labelled && c.Found == found {
			return c.Count
		}
	}
	return 0
}

type listedClip struct {
	score.Clip
	// Page is the address of its player, unless Pageless says why there is none.
	Page     string
	Pageless error
}

// Clips yields the clips one at a time, so that a large corpus is never all in memory.
func (p *reportPage) Clips() func(yield func(listedClip) bool) {
	return func(yield func(listedClip) bool) {
		p.err = errors.Join(p.err, p.EachClip(func(c score.Clip) error {
			listed := listedClip{Clip: c, Pageless: p.site.pageless[c.Name]}
			if listed.Pageless == nil {
				listed.Page = clipsFolder + "/" + url.PathEscape(c.Name) + ".html"
			}
			if !yield(listed) {
				return io.ErrClosedPipe // the template has failed, and says why
			}
			return nil
		}))
	}
}

// Link returns the address at which the player shows one of the clip's disagreements.
func (c listedClip) Link(i int) string {
	return fmt.Sprintf("%s#frame=%d&disagreement=%d", c.Page, c.Disagreements[i].Frame, i)
}
