package svg

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/source"
)

// frameLayer holds one frame of a flip book.
type frameLayer struct {
	element *source.Element
	number  int
	shown   bool
}

// unnumbered returns a name without the numbers at its end, by which an editor or a person tells copies apart.
func unnumbered(name string) string { return strings.TrimRight(name, digits+" _-.#") }

// readFlipBook returns a frame for each layer, or nil if the picture is no flip book.
func (p *page) readFlipBook(file source.FrameFile, root *source.Element) ([]frame, error) {
	frameLayers := p.findFrameLayers(root)
	if frameLayers == nil {
		return nil, nil
	}
	shapes, err := p.read(root, frameLayers)
	if err != nil {
		return nil, err
	}
	frames, err := p.splitLayers(frame{file, shapes}, len(frameLayers))
	if err != nil {
		return nil, err
	}
	first, last := frameLayers[0].element, frameLayers[len(frameLayers)-1].element
	if hasDefaultNames := userName(first) == ""; hasDefaultNames && !alike(frames) {
		return nil, nil
	}
	if _, err := (&reader{drawing: &drawing.Drawing{}}).match(frames); err != nil {
		p.drawing.Warnf("the layers %s to %s look like a flip book, but their shapes differ and have no names to match them by, so only what shows is drawn", describe(first), describe(last))
		return nil, nil
	}
	p.drawing.Notef("the %d layers %s to %s are taken as the frames of a flip book, from frame 0; --include with a layer's name draws that one", len(frameLayers), describe(first), describe(last))
	return frames, nil
}

// findFrameLayers returns the layers that are a flip book's frames, in order, or nil if the picture is none.
// They are the outermost groups that have one name and different numbers. Unless that name is "frame", there are
// at least three, and just one is shown: an ordinary drawing too may have an "arm 1" and an "arm 2".
func (p *page) findFrameLayers(root *source.Element) []frameLayer {
	groups := func(e *source.Element) []*source.Element {
		return slices.DeleteFunc(slices.Clone(e.Children), func(child *source.Element) bool { return child.Name != "g" })
	}
	layers := groups(root)
	for len(layers) == 1 {
		layers = groups(layers[0])
	}
	series, names := map[string][]frameLayer{}, []string{}
	for _, e := range layers {
		title := cmp.Or(e.Get("label"), e.Get("data-name"), e.Get("id"))
		name := strings.TrimRight(title, digits)
		number, err := strconv.Atoi(title[len(name):])
		if chosen := []string{e.Get("id"), userName(e)}; p.matches(p.Include, chosen) {
			return nil
		} else if err != nil || serialID().MatchString(title) || p.matches(p.Exclude, chosen) {
			continue
		}
		if name = strings.ToLower(unnumbered(name)); series[name] == nil {
			names = append(names, name)
		}
		series[name] = append(series[name], frameLayer{e, number, !look{}.of(p.styles.styleOf(e)).hidden()})
	}
	for _, name := range names {
		frameLayers := series[name]
		slices.SortStableFunc(frameLayers, func(a, b frameLayer) int { return cmp.Compare(a.number, b.number) })
		shown := len(slices.DeleteFunc(slices.Clone(frameLayers), func(l frameLayer) bool { return !l.shown }))
		distinct := len(slices.CompactFunc(slices.Clone(frameLayers), func(a, b frameLayer) bool { return a.number == b.number }))
		calledFrames, shownOneAtATime := name == "frame" && distinct >= 2, distinct >= 3 && shown == 1
		if distinct == len(frameLayers) && (calledFrames || shownOneAtATime) {
			return frameLayers
		}
	}
	return nil
}

// splitLayers makes a frame of each of a flip book's n layers. What is in none of them is in every frame.
func (r *reader) splitLayers(book frame, n int) ([]frame, error) {
	frames := make([]frame, n)
	var common []shape
	for _, s := range book.shapes {
		if s.layer == 0 {
			common = append(common, s)
		} else {
			frames[s.layer-1].shapes = append(frames[s.layer-1].shapes, s)
		}
	}
	if err := r.drawing.Reserve(n * len(common) * shapeCost); err != nil {
		return nil, err
	}
	nameCopiesAlike(frames)
	for i := range frames {
		frames[i].FrameFile = source.FrameFile{Path: book.Path, Frame: i}
		frames[i].shapes = slices.Concat(common, frames[i].shapes)
	}
	return frames, nil
}

// nameCopiesAlike calls ball, ball-1 and ball-2 all ball, where no layer has two of them. One file cannot use an id twice.
func nameCopiesAlike(frames []frame) {
	ambiguous := map[string]bool{"": true}
	for _, f := range frames {
		full := map[string]string{}
		for _, s := range f.shapes {
			for _, name := range append(slices.Clip(s.groups), s.owner) {
				stem := unnumbered(name)
				ambiguous[stem] = ambiguous[stem] || cmp.Or(full[stem], name) != name
				full[stem] = name
			}
		}
	}
	rename := func(name string) string {
		if stem := unnumbered(name); !ambiguous[stem] {
			return stem
		}
		return name
	}
	for _, f := range frames {
		for i, s := range f.shapes {
			f.shapes[i].owner, f.shapes[i].groups = rename(s.owner), nil
			for _, group := range s.groups {
				f.shapes[i].groups = append(f.shapes[i].groups, rename(group))
			}
		}
	}
}

// alike reports whether frames all hold the same kinds of shape in the same order, as copies of one drawing do.
func alike(frames []frame) bool {
	return !slices.ContainsFunc(frames, func(f frame) bool { return !slices.EqualFunc(f.shapes, frames[0].shapes, sameTag) })
}

// unwrap drops the group that Figma puts around all of a file, which is named after the frame and so differs from file to file.
// That it is no thing of its own shows by its number, or by its holding something that another file's wrapper holds too.
func unwrap(frames []frame) {
	wrappers, stems, holder, shared := map[string]bool{}, map[string]bool{}, map[string]string{}, false
	for _, f := range frames {
		for _, s := range f.shapes {
			if s.wrapper == "" || s.wrapper != f.shapes[0].wrapper {
				return
			}
			wrappers[s.wrapper], stems[unnumbered(s.wrapper)] = true, true
			shared = shared || cmp.Or(holder[s.owner], s.wrapper) != s.wrapper
			holder[s.owner] = s.wrapper
		}
	}
	if len(wrappers) < 2 || len(stems) > 1 && !shared {
		return
	}
	for _, f := range frames {
		for i := range f.shapes {
			s := &f.shapes[i]
			if len(s.groups) > 0 && s.groups[0] == s.wrapper {
				s.groups = s.groups[1:]
			}
			if s.owner == s.wrapper {
				s.owner = ""
			}
		}
	}
}
