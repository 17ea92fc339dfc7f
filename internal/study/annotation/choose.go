package annotation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
)

// anyVerb is the kind of a tier that holds events of any verb.
const anyVerb = "event"

// chosen is a tier and what its name says.
type chosen struct {
	*Tier
	// name is the tier's name after mapping, kind its part before the @, and object the part after.
	name, kind, object string
	// use is "" where the name says nothing.
	use Use
	// of is, for roles, the mapped name of the tier whose events they belong to, if that is known.
	of string
	// asked marks a tier that the user named, and unwanted one that is read only then.
	asked, unwanted bool
}

// choose returns the tiers to read: those that the scheme names, with their roles; or else those with
// mapped or conventional names; or else those that hold a known verb; or, if any label goes, all.
func (s *Scheme) choose(d *Document) ([]chosen, error) {
	tiers, err := s.classify(d)
	if err != nil {
		return nil, err
	}
	for _, wanted := range s.Tiers {
		i, err := findTier(d, wanted)
		if err != nil {
			return nil, err
		}
		if i < 0 {
			return nil, fmt.Errorf("there is no tier %q%s; the tiers are %s", wanted, suggest.Hint(wanted, tierNames(d)), listTiers(d))
		}
		tiers[i].asked = true
	}
	rules := []func(chosen) bool{
		func(t chosen) bool { return t.asked },
		func(t chosen) bool { return t.use == ForEvents || t.use == ForStates },
		func(t chosen) bool { return s.AnyLabel && !t.unwanted && t.Err == nil },
		func(t chosen) bool { return t.use == "" && !t.unwanted && s.holdsVerb(t.Tier) },
	}
	for _, rule := range rules {
		if slices.ContainsFunc(tiers, rule) {
			return withRoles(tiers, rule), nil
		}
	}
	if len(tiers) > 0 && !slices.ContainsFunc(tiers, func(t chosen) bool { return len(t.Annotations) > 0 || t.Err != nil }) {
		return tiers[:1], nil // the coder saw nothing happen
	}
	if len(tiers) > 0 && !slices.ContainsFunc(tiers, func(t chosen) bool { return t.Err == nil }) {
		return tiers, nil // reading them will give the cause
	}
	return nil, fmt.Errorf("no tier holds a verb of the lexicon; the tiers are %s. Pick one with --tier, and translate its labels with --map", listTiers(d))
}

// withRoles returns the tiers that pass a rule, and the role tiers that belong to those.
func withRoles(tiers []chosen, rule func(chosen) bool) []chosen {
	passed := slices.DeleteFunc(slices.Clone(tiers), func(t chosen) bool { return !rule(t) })
	kept := passed
	for _, t := range tiers {
		if !rule(t) && t.use == ForRoles && slices.ContainsFunc(passed, t.serves) {
			kept = append(kept, t)
		}
	}
	return kept
}

// serves reports whether t gives a role to the events of another tier.
func (t chosen) serves(events chosen) bool {
	switch {
	case t.use != ForRoles || events.use == ForRoles || events.use == ForStates:
		return false
	case t.of != "":
		return t.of == events.name
	}
	return t.object == "" || t.object == events.object
}

func (s *Scheme) classify(d *Document) ([]chosen, error) {
	tiers := make([]chosen, len(d.Tiers))
	for i := range tiers {
		tiers[i] = chosen{Tier: &d.Tiers[i], name: Clean(d.Tiers[i].Name)}
	}
	mapped := map[int]bool{}
	for _, from := range slices.Sorted(maps.Keys(s.Mapping.Tiers)) {
		i, err := findTier(d, from)
		if err != nil {
			return nil, err
		}
		if i >= 0 { // one mapping serves many files, and not each has every tier
			tiers[i].name, mapped[i] = s.Mapping.Tiers[from], true
		}
	}
	for i := range tiers {
		t := &tiers[i]
		s.parseName(t)
		if t.Use == ForEvents && t.use == ForRoles && !mapped[i] { // a subject in BORIS may be called "agent"
			*t = chosen{Tier: t.Tier, name: t.name}
		}
		t.unwanted = t.name == keyTier || mapped[i] && t.name == ""
		if mapped[i] && t.use == "" && !t.unwanted {
			t.use = ForEvents
		}
		if t.use == ForRoles && t.of == "" && t.Parent != "" {
			t.of = translate(s.Mapping.Tiers, t.Parent)
		}
	}
	return tiers, nil
}

func (s *Scheme) parseName(t *chosen) {
	kind, object, _ := strings.Cut(t.name, "@")
	if role, verb, ok := strings.Cut(kind, ":"); ok && role != "" && object != "" {
		t.use, t.kind, t.of = ForRoles, role, verb+"@"+object
		return
	}
	if role, events, _ := strings.Cut(kind, ":"); role != "" && strings.TrimRight(events, ".0123456789") == anyVerb {
		t.use, t.kind, t.of = ForRoles, role, events
		return
	}
	if stem, number, ok := strings.Cut(kind, "."); ok && strings.Trim(number, "0123456789") == "" {
		kind = stem
	}
	var roles []string
	for _, v := range s.Lexicon {
		roles = append(roles, v.Roles...)
	}
	kind = respell(kind, slices.Concat(Relations(), s.verbNames(), roles))
	namesItsLabels := object != "" && slices.ContainsFunc(t.Annotations, func(a Annotation) bool { return Clean(a.Label) == kind })
	switch {
	case slices.Contains(Relations(), kind) && object != "":
		t.use = ForStates
	case strings.EqualFold(strings.TrimSuffix(kind, "s"), anyVerb):
		t.use, kind = ForEvents, anyVerb
	case indexOfVerb(s.Lexicon, kind) >= 0 || namesItsLabels:
		t.use = ForEvents
	case slices.Contains(roles, kind):
		t.use = ForRoles
	default:
		return
	}
	t.kind, t.object = kind, translate(s.Mapping.Objects, object)
}

func (s *Scheme) holdsVerb(t *Tier) bool {
	return slices.ContainsFunc(t.Annotations, func(a Annotation) bool {
		return indexOfVerb(s.Lexicon, s.verbOf(a.Label)) >= 0
	})
}

// findTier returns the index of the tier with a name or, failing that, with a number from 1. It is -1 if there is none.
func findTier(d *Document, wanted string) (int, error) {
	var numbers []string
	found := -1
	for i, t := range d.Tiers {
		if Clean(t.Name) == Clean(wanted) {
			found = i
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	if len(numbers) > 1 {
		return -1, fmt.Errorf("tiers %s are all called %q; give the number of the one you mean", strings.Join(numbers, ", "), wanted)
	}
	if number, err := strconv.Atoi(wanted); found < 0 && err == nil && number >= 1 && number <= len(d.Tiers) {
		return number - 1, nil
	}
	return found, nil
}

func tierNames(d *Document) []string {
	names := make([]string, len(d.Tiers))
	for i, t := range d.Tiers {
		names[i] = t.Name
	}
	return names
}

func listTiers(d *Document) string {
	const most = 20
	numbered := make([]string, len(d.Tiers))
	for i, t := range d.Tiers {
		numbered[i] = fmt.Sprintf("%d %q", i+1, t.Name)
	}
	return cmp.Or(suggest.Some("%s", numbered, most), "none")
}
