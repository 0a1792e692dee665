package flash

import (
	"context"
	"slices"
	"sync"

	"fanout/helpers/say"
)

// ErrOwn refuses a wait that might never end, since only the waiting thread could end it.
var ErrOwn = say.Errorf("a command that this thread left running in the background has the port or probe; wait for it to end, or stop it, first")

// Flash is a flash command that runs, or waits for its turn.
type Flash struct {
	Thread  string `json:"thread"`
	Command string `json:"command"`
	// Devices are its ports and probes, of which one may be Any.
	Devices []string `json:"devices"`
	Running bool     `json:"running"`
	// Lingers is set if it outlasts its call.
	Lingers bool `json:"-"`
}

type ticket struct {
	Flash
	identities []string
	// ahead has the latest count of the commands that it waits for, until that is read.
	ahead chan int
}

func (t *ticket) needs(identity string) bool {
	return identity == Any || slices.Contains(t.identities, Any) || slices.Contains(t.identities, identity)
}

func (t *ticket) conflicts(other *ticket) bool { return slices.ContainsFunc(other.identities, t.needs) }

// Queue lets one command at a time have a device, in the order of asking.
type Queue struct {
	changed func()

	mu      sync.Mutex
	tickets []*ticket
}

// NewQueue returns an empty queue. It calls changed after each change, and starts no command until that has returned.
func NewQueue(changed func()) *Queue { return &Queue{changed: changed} }

// Take returns when the command has its devices. Until then it tells waiting how many commands are ahead.
func (q *Queue) Take(ctx context.Context, flash Flash, waiting func(ahead int)) (release func(), err error) {
	t := &ticket{Flash: flash, ahead: make(chan int, 1)}
	for _, device := range flash.Devices {
		t.identities = append(t.identities, identity(device))
	}
	q.edit(func() {
		if slices.ContainsFunc(q.tickets, func(other *ticket) bool { return other.Thread == t.Thread && other.Lingers && other.conflicts(t) }) {
			err = ErrOwn
		} else {
			q.tickets = append(q.tickets, t)
		}
	})
	if err != nil {
		return nil, err
	}
	release = sync.OnceFunc(func() {
		q.edit(func() { q.tickets = slices.DeleteFunc(q.tickets, func(other *ticket) bool { return other == t }) })
	})
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case ahead := <-t.ahead:
			if ahead > 0 {
				waiting(ahead)
			} else if ctx.Err() == nil {
				// The change that gave it its turn may still be under way.
				q.changed()
				return release, nil
			}
		}
	}
	release()
	return nil, ctx.Err()
}

// edit passes devices on in the same step that frees them, so that they never look free in between.
func (q *Queue) edit(change func()) {
	defer q.changed()
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	for i, t := range q.tickets {
		ahead := len(slices.DeleteFunc(slices.Clone(q.tickets[:i]), func(other *ticket) bool { return !other.conflicts(t) }))
		select {
		case <-t.ahead:
		default:
		}
		t.Running = ahead == 0
		t.ahead <- ahead
	}
}

// List returns the commands in the order of asking.
func (q *Queue) List() []Flash {
	q.mu.Lock()
	defer q.mu.Unlock()
	list := []Flash{}
	for _, t := range q.tickets {
		list = append(list, t.Flash)
	}
	return list
}

// Holds reports whether a running command has, or may have, a port.
func (q *Queue) Holds(port string) bool {
	port = identity(port)
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.ContainsFunc(q.tickets, func(t *ticket) bool { return t.Running && t.needs(port) })
}
