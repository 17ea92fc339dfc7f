package workbench

import (
	"context"
	"reflect"
)

func (l *library) basisOf(c *clip) basis { return basis{c.stamps, l.generation} }

// work summarises stale clips until the context ends.
func (l *library) work(ctx context.Context) {
	defer context.AfterFunc(ctx, func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.changed.Broadcast()
	})()
	for {
		c, from := l.claim(ctx)
		if c == nil {
			return
		}
		s, err := l.state(ctx, c)
		if err != nil {
			return
		}
		l.publish(c, from, l.summarise(s))
	}
}

// claim waits for a stale clip. It returns nil when the context ends.
func (l *library) claim(ctx context.Context) (*clip, basis) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for ; ctx.Err() == nil; l.changed.Wait() {
		for range l.clips {
			l.cursor %= len(l.clips)
			c := l.clips[l.cursor]
			if l.cursor++; !c.busy && c.summarised != l.basisOf(c) {
				c.busy = true
				return c, l.basisOf(c)
			}
		}
	}
	return nil, basis{}
}

func (l *library) publish(c *clip, from basis, made summary) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	c.busy, c.summarised = false, from
	if stillListed := l.byPath[c.path] == c; stillListed && !reflect.DeepEqual(made, c.summary) {
		l.countVerbs(c.verbs, made.verbs)
		l.revision++
		c.summary, c.revision = made, l.revision
	}
	l.changed.Broadcast()
}
