package events

import "github.com/abigail/abigail/internal/language/zone"

// Matches lists every match of the verb as the entities in its first two roles, its first frame, its key and its last frame.
func (l *Lexicon) Matches(source Source, verb string, possibly bool) map[[5]int]bool {
	picked, m, _ := l.newMatcher(source, []string{verb})
	v, q := picked[0], m.sure()
	q.possibly = possibly
	matches := map[[5]int]bool{}
	for _, cast := range m.roleBindings(v, v.body, possibly) {
		set := m.zones(v.body, &cast, q)
		for start := range m.Frames + 1 {
			for end := range m.Frames + 1 {
				for _, z := range set.At(zone.Start, start).At(zone.End, end) {
					for key := z.Range(zone.Key).Min; key <= z.Range(zone.Key).Max; key++ {
						matches[[5]int{int(cast[0]), int(cast[1]), start, key, end - 1}] = true
					}
				}
			}
		}
	}
	return matches
}
