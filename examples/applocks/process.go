package main

import "time"

// reentrantLock is Java's ReentrantLock, or with lock alone a synchronized block. It lives in one process.
type reentrantLock struct {
	owner string
	holds int
}

func (l *reentrantLock) available(b buyer) bool { return l.holds == 0 || l.owner == b.Name() }

func (l *reentrantLock) lock(b buyer) {
	b.Await("locks", func() bool { return l.available(b) })
	l.owner, l.holds = b.Name(), l.holds+1
}

func (l *reentrantLock) tryLock(b buyer, patience time.Duration) bool {
	if b.Yield("tries the lock"); !l.available(b) {
		b.Sleep(patience)
		b.Yield("tries a last time")
	}
	if !l.available(b) {
		return false
	}
	l.owner, l.holds = b.Name(), l.holds+1
	return true
}

func (l *reentrantLock) unlock(b buyer) {
	b.Yield("unlocks")
	l.holds--
}

func (l *reentrantLock) guardSale(b buyer) {
	if l.tryLock(b, time.Second) {
		l.lock(b) // one guarded method calls another
		b.sell(1)
		l.unlock(b)
		l.unlock(b)
	}
}

var processTrials = []trial{
	{"no lock", "none", func(s *shop) { s.buyers("AB", func(b buyer) { b.sell(1) }) }},
	{"lock in the process", "one instance", func(s *shop) { s.buyers("AB", new(reentrantLock).guardSale) }},
	{"lock in the process", "two instances", func(s *shop) { s.buyers("AB", func(b buyer) { new(reentrantLock).guardSale(b) }) }},
}
