package envision

import "slices"

// force is one half of a contact: what one body does to the other, projected on the other's axis.
type force struct {
	curve    int
	from, to int
	// direction is that of the force on to.
	direction sign
	// constrained marks a force that imposes a motion, where a compliant one has a given strength.
	constrained bool
}

// reactionTo returns the index of the other half of a contact. The two are neighbours in a list.
func reactionTo(force int) int { return force ^ 1 }

// network is the forces among the bodies in one state.
type network struct {
	device *Device
	forces []force
	// acting lists, for each body, the contact forces on it that have a direction.
	acting [][]int
	// applied holds, for each body, the kinds of force from its drives. An actuator counts as a constrained force.
	applied []kinds
	// actuators lists the actuators that are on.
	actuators []command
}

// command is the motion that an actuator imposes.
type command struct {
	name   string
	body   int
	motion sign
}

func newNetwork(d *Device, positions []span, drives, contacts []int) *network {
	n := &network{device: d, acting: make([][]int, len(d.bodies)), applied: make([]kinds, len(d.bodies))}
	for _, index := range drives {
		drive := d.drives[index]
		push := drive.push(positions[drive.body])
		if drive.kind == actuator {
			n.actuators = append(n.actuators, command{drive.name, drive.body, push})
			n.applied[drive.body] |= bySign(push, mnA, mpS|mnS, mpA)
		} else {
			n.applied[drive.body] |= bySign(push, fn, 0, fp)
		}
	}
	for _, index := range contacts {
		c := &d.curves[index]
		for half, to := range c.bodies {
			if c.normal[half] != 0 {
				n.acting[to] = append(n.acting[to], len(n.forces))
			}
			n.forces = append(n.forces, force{curve: index, from: c.bodies[1-half], to: to, direction: c.normal[half]})
		}
	}
	n.findConstrained()
	return n
}

func (n *network) actuated(body int) bool { return n.applied[body]&^(fp|fn) != 0 }

// pressing returns the way in which the source of a force must move to press on the contact.
// It is 0 for the frame, and for a body whose bearing takes the reaction.
func (n *network) pressing(i int) sign { return -n.forces[reactionTo(i)].direction }

// spread marks the forces for which seed holds, and then each force whose source is pressed toward
// its contact by another marked force. It passes over the forces that are not eligible.
func (n *network) spread(seed, eligible func(i int) bool) []bool {
	marked := make([]bool, len(n.forces))
	var queue []int
	mark := func(i int) {
		if !marked[i] && eligible(i) {
			marked[i] = true
			queue = append(queue, i)
		}
	}
	for i := range n.forces {
		if seed(i) {
			mark(i)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		f := n.forces[queue[0]]
		for _, reaction := range n.acting[f.to] {
			if n.forces[reaction].direction == -f.direction {
				mark(reactionTo(reaction))
			}
		}
	}
	return marked
}

// findConstrained is the first propagation: a body's force is motion-constrained when the reaction
// to it is resisted by a bearing, an actuator or another such force.
func (n *network) findConstrained() {
	obvious := func(i int) bool { return n.pressing(i) == 0 || n.actuated(n.forces[i].from) }
	for i, constrained := range n.spread(obvious, func(i int) bool { return n.forces[i].direction != 0 }) {
		n.forces[i].constrained = constrained
	}
}

// urges reports whether a spring, an external force or an advancing actuator urges a body in a direction.
func (n *network) urges(body int, direction sign) bool {
	return n.applied[body]&bySign(direction, fn|mnA, 0, fp|mpA) != 0
}

func (n *network) driven(i int) bool { return n.urges(n.forces[i].from, n.pressing(i)) }

func (n *network) closed(i int, motion []sign) bool {
	return motion == nil || n.device.curves[n.forces[i].curve].keepsContact(motion)
}

// loads tells which forces a drive stands behind, through contacts that the motion keeps closed.
// Given no motion, it tells which could be loaded under some motion.
func (n *network) loads(motion []sign) []bool {
	return n.spread(n.driven, func(i int) bool { return n.closed(i, motion) })
}

// certainLoads is loads without those that something else may take: a body that rests against a stop
// need not press on whatever else it touches.
func (n *network) certainLoads(motion []sign) []bool {
	resists := n.spread(func(i int) bool {
		return n.pressing(i) == 0 || n.driven(i) || n.applied[n.forces[i].from]&mpS != 0
	}, func(i int) bool { return n.closed(i, motion) })
	relieved := func(i int) bool {
		source, against := n.forces[i].from, -n.pressing(i)
		return motion[source] == 0 && (n.urges(source, against) || slices.ContainsFunc(n.acting[source], func(j int) bool {
			return j != reactionTo(i) && resists[j] && n.forces[j].direction == against
		}))
	}
	return n.spread(n.driven, func(i int) bool { return n.closed(i, motion) && !relieved(i) })
}

// advance returns a force's interface motion: + for advancing, 0 for stationary and - for retreating.
func (n *network) advance(i int, motion []sign) sign { return motion[n.forces[i].from] * n.pressing(i) }

// kindsOn returns the forces on a body: those whose magnitude does not matter, and those together with the loaded compliant ones.
func (n *network) kindsOn(body int, motion []sign, loaded []bool) (firm, all kinds) {
	firm = n.applied[body]
	for _, i := range n.acting[body] {
		f := n.forces[i]
		kind := contactKind(f.constrained, f.direction, n.advance(i, motion))
		if f.constrained {
			firm |= kind
		} else if loaded[i] && n.closed(i, motion) {
			all |= kind
		}
	}
	return firm, firm | all
}

// rows returns each body's row of the table, or nil if the motion does not fit the forces.
func (n *network) rows(motion []sign) []int {
	loaded := n.loads(motion)
	for i := range n.forces {
		if n.advance(i, motion) > 0 && !loaded[i] {
			return nil // bodies in a ring cannot keep each other moving
		}
	}
	rows, surely := make([]int, n.device.frame()), n.certainLoads(motion)
	for body := range rows {
		_, certain := n.kindsOn(body, motion, surely)
		_, possible := n.kindsOn(body, motion, loaded)
		if rows[body] = lookUp(motion[body], certain, possible); rows[body] == 0 {
			return nil
		}
	}
	return rows
}
