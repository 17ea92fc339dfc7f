package workbench

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/textenc"
	"github.com/abigail/abigail/internal/clips/userfile"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/viewer/workbench/folder"
)

// usualVerbsFile differs from the names of the built-in files, which explanations cite too.
const usualVerbsFile = "my-verbs.ev"

// verbsFile is the folder's lexicon, which need not exist yet.
type verbsFile struct {
	folder *folder.Folder
	name   string

	mutex sync.Mutex
	last  *vocabulary
}

// vocabulary is what the lexicon's file held at one time. It never changes.
type vocabulary struct {
	version string
	data    []byte
	text    string
	// If there is an error, there are no files, and the lexicon is the built-in one.
	err     error
	files   []events.File
	lexicon *events.Lexicon
}

// findVerbsFile takes the file that was asked for, or else the only lexicon at the top of the folder, or else the usual one.
func findVerbsFile(f *folder.Folder, asked string) (*verbsFile, error) {
	v := &verbsFile{folder: f, name: usualVerbsFile}
	if asked != "" {
		v.name = path.Clean(filepath.ToSlash(asked))
		if !fs.ValidPath(v.name) || !strings.EqualFold(path.Ext(v.name), ".ev") {
			return nil, fmt.Errorf("%s: the lexicon must be named from within the folder and end in .ev, as %s does", asked, usualVerbsFile)
		}
	} else if found := f.Glob("[^.]*.ev"); len(found) == 1 {
		v.name = found[0]
	}
	return v, nil
}

func (v *verbsFile) parse(text string) (*events.Lexicon, error) {
	return pipeline.Lexicon(events.File{Name: v.name, Text: text})
}

// current reads the file. It returns the same pointer for as long as the content stays.
func (v *verbsFile) current() *vocabulary {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	now := new(vocabulary)
	now.data, now.err = v.folder.Read(v.name, userfile.MaxLexiconFile)
	if now.version = digest(now.data, fmt.Append(nil, now.err)); v.last != nil && v.last.version == now.version {
		return v.last
	}
	if now.err == nil {
		text, _, err := textenc.Decode(now.data)
		if now.text = string(text); err != nil {
			now.err = fmt.Errorf("%s: %w", v.name, err)
		} else if now.lexicon, now.err = v.parse(now.text); now.err == nil {
			now.files = []events.File{{Name: v.name, Text: now.text}}
		}
	}
	if now.err != nil {
		now.lexicon, _ = pipeline.Lexicon() // the built-in verbs are sound
	}
	v.last = now
	return now
}

func (v *verbsFile) history() folder.History {
	return folder.History{Folder: v.folder, Names: []string{v.name}}
}

// draft is text that a tab has not saved, and the version of the file that it began as.
type draft struct {
	ID      string `json:"id"`
	Text    string `json:"text"`
	Version string `json:"version"`
}

func (v *verbsFile) drafts() folder.Store[draft] {
	return folder.Store[draft]{Folder: v.folder, Kind: "drafts"}
}

// savedVerbs is SavedVerbs in web/verbs.js.
type savedVerbs struct {
	Text    string  `json:"text"`
	Version string  `json:"version"`
	Undo    string  `json:"undo"`
	Drafts  []draft `json:"drafts"`
}

func (s *Server) readVerbs(context.Context, none) (savedVerbs, error) {
	now := s.verbs.current()
	saved := savedVerbs{Text: now.text, Version: now.version, Drafts: []draft{}}
	saved.Undo, _ = s.verbs.history().Next()
	for _, id := range s.verbs.drafts().Keys() {
		if d := s.verbs.drafts().Get(id); d.ID == id && d.Text != now.text {
			saved.Drafts = append(saved.Drafts, d)
		}
	}
	return saved, nil
}

type verbsEdit struct {
	Text string `json:"text"`
	// Version is that of the file which the text is to replace.
	Version string `json:"version"`
	Undo    bool   `json:"undo"`
}

// editVerbs saves the whole text, comments and all, with the file's own line ends. It saves none that the commands would refuse.
func (s *Server) editVerbs(ctx context.Context, e verbsEdit) (saved savedVerbs, err error) {
	now := s.verbs.current()
	if e.Version != now.version {
		return saved, folder.Conflict{Name: s.verbs.name}
	}
	defer s.library.touch()
	if e.Undo {
		err = s.verbs.history().Undo(ctx)
	} else if _, err = s.verbs.parse(e.Text); err == nil && e.Text != now.text {
		change := folder.Change{Name: s.verbs.name, Before: now.data, After: append([]byte{}, e.Text...)}
		if before, _ := textenc.UTF8(now.data); bytes.Contains(before, []byte("\r\n")) {
			change.After = []byte(strings.ReplaceAll(e.Text, "\n", "\r\n"))
		}
		err = s.verbs.history().Do(ctx, folder.Step{What: "the last save", Changes: []folder.Change{change}})
	}
	if err != nil {
		return saved, err
	}
	return s.readVerbs(ctx, none{})
}

type draftEdit struct {
	draft
	Discard bool `json:"discard"`
}

var draftID = regexp.MustCompile(`^[0-9a-f-]{1,40}$`)

func (s *Server) keepDraft(ctx context.Context, e draftEdit) (none, error) {
	switch {
	case !draftID.MatchString(e.ID):
		return none{}, fmt.Errorf("%.50q is not the name of a draft", e.ID)
	case e.Discard:
		return none{}, s.verbs.drafts().Delete(e.ID)
	}
	return none{}, s.verbs.drafts().Put(ctx, e.ID, e.draft)
}
