package lockmgr

import (
	"iter"
	"slices"
)

// queue holds the lock objects of one page: the granted and then the waiting, each oldest first.
type queue struct {
	objects []*object
	grants  int
}

func (q *queue) granted() []*object { return q.objects[:q.grants] }
func (q *queue) waiting() []*object { return q.objects[q.grants:] }

// addGranted puts an object at a position among the granted.
func (q *queue) addGranted(at int, l *object) {
	q.objects = slices.Insert(q.objects, at, l)
	q.grants++
}

// promote makes a waiting object the newest of the granted.
func (q *queue) promote(l *object) {
	waiting := q.waiting()
	copy(waiting[1:], waiting[:slices.Index(waiting, l)])
	waiting[0] = l
	q.grants++
}

func (q *queue) remove(l *object) {
	if slices.Contains(q.granted(), l) {
		q.grants--
	}
	q.objects = without(q.objects, l)
}

// on yields the locks on a slot in InnoDB's order: the granted from the newest, then the waiting from the oldest.
func (q *queue) on(slot uint32) iter.Seq[*object] {
	return func(yield func(*object) bool) {
		if q == nil {
			return
		}
		for _, l := range slices.Backward(q.granted()) {
			if l.slots.has(slot) && !yield(l) {
				return
			}
		}
		for _, l := range q.waiting() {
			if l.slots.has(slot) && !yield(l) {
				return
			}
		}
	}
}
