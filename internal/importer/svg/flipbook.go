package svg

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/source"
)

// leaf is a layer that holds one frame of a flip book.
type leaf struct {
	element *source.Element
	number  int
	shown   bool
}

// unnumbered returns a name without the numbers at its end, by which an editor or a person tells copies apart.
func unnumbered(name string) string { return strings.TrimRight(name, digits+" _-.#") }

// readFlipBook returns a frame for each layer, or nil if the picture is no flip book.
func (p *page) readFlipBook(file source.FrameFile, root *source.Element) ([]frame, error) {
	leaves := p.findLeaves(root)
	if leaves == nil {
		return nil, nil
	}
	shapes, err := p.read(root, leaves)
	if err != nil {
		return nil, err
	}
	frames, err := p.turnLeaves(frame{file, shapes}, len(leaves))
	if err != nil {
		return nil, err
	}
	first, last := leaves[0].element, leaves[len(leaves)-1].element
	if hasDefaultNames := userName(first) == ""; hasDefaultNames && !alike(frames) {
		return nil, nil
	}
	if _, err := (&reader{drawing: &drawing.Drawing{}}).match(frames); err != nil {
		p.drawing.Warnf("the layers %s to %s look like a flip book, but their shapes differ and have no names to match them by, so only what shows is drawn", describe(first), describe(last))
		return nil, nil
	}
	p.drawing.Notef("the %d layers %s to %s are taken as the frames of a flip book, from frame 0; --include with a layer's name draws that one", len(leaves), describe(first), describe(last))
	return frames, nil
}

// findLeaves returns the layers that are a flip book's frames, in order, or nil if the picture is none.
// They are the outermost groups that have one name and different numbers. Unless that name is "frame", there are
// at least three, and just one is shown: an ordinary drawing too may have an "arm 1" and an "arm 2".
func (p *page) findLeaves(root *source.Element) []leaf {
	groups := func(e *source.Element) []*source.Element {
		return slices.DeleteFunc(slices.Clone(e.Children), func(child *source.Element) bool { return child.Name != "g" })
	}
	layers := groups(root)
	for len(layers) == 1 {
		layers = groups(layers[0])
	}
	series, names := map[string][]leaf{}, []string{}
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
		series[name] = append(series[name], leaf{e, number, !look{}.of(p.styles.styleOf(e)).hidden()})
	}
	for _, name := range names {
		leaves := series[name]
		slices.SortStableFunc(leaves, func(a, b leaf) int { return cmp.Compare(a.number, b.number) })
		shown := len(slices.DeleteFunc(slices.Clone(leaves), func(l leaf) bool { return !l.shown }))
		distinct := len(slices.CompactFunc(slices.Clone(leaves), func(a, b leaf) bool { return a.number == b.number }))
		calledFrames, shownOneAtATime := name == "frame" && distinct >= 2, distinct >= 3 && shown == 1
		if distinct == len(leaves) && (calledFrames || shownOneAtATime) {
			return leaves
		}
	}
	return nil
}

// turnLeaves makes a frame of each of a flip book's n layers. What is in none of them is in every frame.
func (r *reader) turnLeaves(book frame, n int) ([]frame, error) {
	frames := make([]frame, n)
	var common []shape
	for _, s := range book.shapes {
		if s.leaf == 0 {
			common = append(common, s)
		} else {
			frames[s.leaf-1].shapes = append(frames[s.leaf-1].shapes, s)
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
