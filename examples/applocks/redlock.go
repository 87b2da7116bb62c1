package main

import (
	"fmt"

	"github.com/nextkey/nextkey/explore"
)

// redlock is three independent servers. One that is down is nil.
type redlock [3]redis

// guardSale sells if it gets the key on a majority before the lease is over, and then releases it on all.
func (servers *redlock) guardSale(b buyer, hardships ...func()) {
	b.Yield("notes the time")
	votes, began := 0, b.Now()
	for i := range servers {
		if b.Yield(fmt.Sprint("SET NX EX on server ", i+1)); servers[i] != nil && servers[i].get("stock", b.Now()) == nil {
			servers[i]["stock"] = &lease{owner: b.Name(), expires: b.Now().Add(leaseTime)}
			votes++
		}
	}
	if votes > len(servers)/2 && b.Now().Sub(began) < leaseTime {
		b.sell(1, hardships...)
	}
	b.Yield("DEL if still mine, on all servers")
	for _, r := range servers {
		if l := r["stock"]; l != nil && l.owner == b.Name() {
			delete(r, "stock")
		}
	}
}

func serverBecomes(label string, after func() redis) func(*shop) {
	return func(s *shop) {
		servers := &redlock{{}, {}, {}}
		s.buyers("AB", func(b buyer) { servers.guardSale(b) })
		s.Go("Redis", func(server *explore.Session) error {
			server.Yield("server 1 " + label)
			servers[0] = after()
			return nil
		})
	}
}

var redlockTrials = []trial{
	{"Redlock", "a server goes down", serverBecomes("goes down", func() redis { return nil })},
	{"Redlock", "a server restarts empty", serverBecomes("restarts without its keys", func() redis { return redis{} })},
	{"Redlock", "stall", func(s *shop) {
		servers := &redlock{{}, {}, {}}
		s.buyers("AB", func(b buyer) { servers.guardSale(b, b.stall) })
	}},
}
