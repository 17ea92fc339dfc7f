package corrections

import (
	"slices"

	"github.com/abigail/abigail/movie"
)

// tracksAmong returns the objects of a movie that make up some segments, if they are tracks of one thing that a tracker lost and
// found again: they have equally many segments, and no frame shows two of them. Otherwise it returns nil.
func tracksAmong(m *movie.Movie, segments []int) (tracks []movie.Object) {
	among := func(s int) bool { _, found := slices.BinarySearch(segments, s); return found }
	for _, o := range m.Objects {
		if slices.ContainsFunc(o.Segments, among) {
			tracks = append(tracks, o)
		}
	}
	isEqualShare := func(o movie.Object) bool {
		return len(o.Segments)*len(tracks) == len(segments) && !slices.ContainsFunc(o.Segments, func(s int) bool { return !among(s) })
	}
	if len(tracks) < 2 || m.Model != nil || slices.ContainsFunc(tracks, func(o movie.Object) bool { return !isEqualShare(o) }) {
		return nil
	}
	for _, frame := range m.Frames {
		shown := func(o movie.Object) bool { return shows(frame, o) }
		if first := slices.IndexFunc(tracks, shown); first >= 0 && slices.ContainsFunc(tracks[first+1:], shown) {
			return nil
		}
	}
	return tracks
}

func shows(frame movie.Frame, o movie.Object) bool {
	return slices.ContainsFunc(o.Segments, func(s int) bool { return frame[s].Seen() })
}

// splice moves the later of some tracks into the segments of the first, and returns those that it has emptied.
// It copies the frames that it changes.
func splice(m *movie.Movie, tracks []movie.Object) (emptied []int) {
	m.Frames = slices.Clone(m.Frames)
	for _, track := range tracks[1:] {
		for t, frame := range m.Frames {
			if !shows(frame, track) {
				continue
			}
			m.Frames[t] = slices.Clone(frame)
			for k, s := range track.Segments {
				m.Frames[t][tracks[0].Segments[k]], m.Frames[t][s] = frame[s], movie.Missing()
			}
		}
		emptied = append(emptied, track.Segments...)
	}
	return emptied
}
