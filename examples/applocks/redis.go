package main

import (
	"time"

	"github.com/nextkey/nextkey/explore"
)

const leaseTime = 30 * time.Second

// redis is one server. It runs each command, and each script, as a whole.
type redis map[string]*lease

type lease struct {
	owner   string
	expires time.Time // zero for never
	// abandoned is not Redis's: it tells the model that only time can free the key.
	abandoned bool
}

func (r redis) get(key string, now time.Time) *lease {
	if l := r[key]; l != nil && (l.expires.IsZero() || now.Before(l.expires)) {
		return l
	}
	return nil
}

// take repeats a command until it has set the key. Time passes only while the
// holder is dead, so that here a lease outlasts the work unless a trial says otherwise.
func (r redis) take(b buyer, command, key string) *lease {
	for {
		b.Await(command+" "+key, func() bool {
			l := r.get(key, b.Now())
			return l == nil || l.abandoned && !l.expires.IsZero()
		})
		l := r.get(key, b.Now())
		if l == nil {
			r[key] = &lease{owner: b.Name()}
			return r[key]
		}
		b.Sleep(l.expires.Sub(b.Now()))
	}
}

// acquire is SET key owner NX EX 30.
func (r redis) acquire(b buyer, key string) *lease {
	l := r.take(b, "SET NX EX", key)
	l.expires = b.Now().Add(leaseTime)
	return l
}

// release is the script that deletes the key only if it still has the buyer's value.
func (r redis) release(b buyer, key string) {
	if b.Yield("DEL if still mine " + key); r[key] != nil && r[key].owner == b.Name() {
		delete(r, key)
	}
}

// renew is what a watchdog such as Redisson's does after each third of the lease.
func (r redis) renew(b buyer, key string) {
	b.Yield("EXPIRE if still mine " + key)
	if l := r.get(key, b.Now()); l != nil && l.owner == b.Name() {
		l.expires = b.Now().Add(leaseTime)
	}
}

func withRedis(names string, buy func(redis, buyer)) func(*shop) {
	return func(s *shop) {
		r := redis{}
		s.buyers(names, func(b buyer) { buy(r, b) })
	}
}

func (r redis) guardSale(b buyer, key string, item int, hardships ...func()) {
	r.acquire(b, key)
	b.sell(item, hardships...)
	r.release(b, key)
}

// stall is a pause of the whole process, as for garbage collection, that outlasts a lease.
func (b buyer) stall() { b.Sleep(leaseTime + time.Second) }

// ownItem gives each of two buyers another item.
func (b buyer) ownItem() int {
	if b.first {
		return 1
	}
	return 2
}

func stallBeforeRelease(release func(redis, buyer, string)) func(*shop) {
	return withRedis("ABC", func(r redis, b buyer) {
		r.acquire(b, "stock")
		if b.sell(3); b.first {
			b.stall()
		}
		release(r, b, "stock")
	})
}

var redisTrials = []trial{
	{"Redis SETNX, then EXPIRE", "crash between", withRedis("AB", func(r redis, b buyer) {
		l := r.take(b, "SETNX", "stock")
		if b.crashes() {
			l.abandoned = true
			return
		}
		b.Yield("EXPIRE stock")
		l.expires = b.Now().Add(leaseTime)
		b.sell(1)
		r.release(b, "stock")
	})},
	{"Redis SET NX EX", "crash after it", withRedis("AB", func(r redis, b buyer) {
		if l := r.acquire(b, "stock"); b.crashes() {
			l.abandoned = true
			return
		}
		b.sell(1)
		r.release(b, "stock")
	})},
	{"Redis, plain DEL", "stall before release", stallBeforeRelease(func(r redis, b buyer, key string) {
		b.Yield("DEL " + key)
		delete(r, key)
	})},
	{"Redis, DEL if still mine", "stall before release", stallBeforeRelease(redis.release)},
	{"Redis lease", "work outlasts it", withRedis("AB", func(r redis, b buyer) { r.guardSale(b, "stock", 1, b.stall) })},
	{"Redis with a watchdog", "work outlasts the lease", withRedis("AB", func(r redis, b buyer) {
		r.guardSale(b, "stock", 1, func() {
			for range 4 {
				b.Sleep(leaseTime / 3)
				r.renew(b, "stock")
			}
		})
	})},
	{"Redis with a watchdog", "stall, of the watchdog too", withRedis("AB", func(r redis, b buyer) {
		r.guardSale(b, "stock", 1, b.stall, func() { r.renew(b, "stock") })
	})},
	{"Redis lease", "failover", func(s *shop) {
		r := redis{}
		s.buyers("AB", func(b buyer) { r.guardSale(b, "stock", 1) })
		s.Go("Redis", func(server *explore.Session) error {
			server.Yield("promotes a replica that has not had the key yet")
			clear(r)
			return nil
		})
	}},
	{"Redis, one key for all", "two items", withRedis("AB", func(r redis, b buyer) { r.guardSale(b, "stock", b.ownItem()) })},
	{"Redis, a key for each row", "two items, or segments", withRedis("AB", func(r redis, b buyer) { r.guardSale(b, "row of "+b.Name(), b.ownItem()) })},
	{"Redis, a key for each segment", "one row for both", withRedis("AB", func(r redis, b buyer) { r.guardSale(b, "segment of "+b.Name(), 1) })},
}
