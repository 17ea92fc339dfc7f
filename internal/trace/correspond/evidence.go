package correspond

// share returns the share of the frames with a body for which a test holds, judging by some of them.
func (b *body) share(test func(t int, at motion) bool) (share float64) {
	const samples = 30
	frames := b.seen()
	for _, k := range spread(len(frames), samples) {
		if test(frames[k], b.poses[frames[k]].motion()) {
			share += 1 / float64(min(len(frames), samples))
		}
	}
	return share
}

// explains reports whether some of a body's lines are often on residual ink, so that it is no second account of the same thing.
func (s *search) explains(b *body, lines ink) bool {
	const often, part = 0.3, 0.35 // shares of the frames, and of the lines
	return b.share(func(t int, at motion) bool { return s.residual[t].covers(at.ink(nil, lines)) > part }) > often
}

// keeps reports whether some of a body's lines are nearly always drawn.
func (s *search) keeps(b *body, lines ink) bool {
	const nearlyAlways, part = 0.85, 0.6 // shares of the frames, and of the lines
	return s.explains(b, lines) && b.share(func(t int, at motion) bool { return s.frames[t].covers(at.ink(nil, lines)) > part }) > nearlyAlways
}

// goesWith reports whether residual ink of about the length of some lines nearly always touches a body. It spares following them together.
func (s *search) goesWith(b *body, t int, lines ink) bool {
	const mostly = 0.6 // of the frames
	var reach float64
	for _, l := range lines {
		reach = max(reach, l.A.Sub(b.poses[t].at).Len(), l.B.Sub(b.poses[t].at).Len())
	}
	return b.share(func(t int, at motion) bool {
		near := s.residual[t].around(nil, at.at, reach+snap)
		return near.length() > lines.length()/2 && near.touches(at.ink(nil, b.lines), clusterGap)
	}) > mostly
}

// isLimb reports whether a body is hardly ever well away from other residual lines.
func (s *search) isLimb(b *body) bool {
	const seldom, away = 0.15, 3 * clusterGap // a share of the frames, and a distance
	return seldom > b.share(func(t int, at motion) bool {
		own := at.ink(nil, b.lines)
		rest := s.residual[t].without(own)
		return s.residual[t].covers(own) > 0.5 && !rest.touches(own, away) && !own.touches(rest, away)
	})
}

// isPassing reports whether an outline is only what other things enclose for a while, as an arm does across a box.
func (s *search) isPassing(b *body) bool {
	return len(b.seen()) < len(s.frames)-s.dropout && s.isLimb(b)
}
