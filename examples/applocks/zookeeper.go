package main

import "slices"

// zooKeeper has the ephemeral sequential nodes under one path. The lowest holds the lock.
type zooKeeper struct {
	created int
	nodes   []int
}

// acquire returns the node's sequence number, which only ever grows.
func (z *zooKeeper) acquire(b buyer) int {
	b.Yield("creates its node")
	z.created++
	node := z.created
	z.nodes = append(z.nodes, node)
	b.Await("has the lowest node", func() bool { return z.nodes[0] == node })
	return node
}

func (z *zooKeeper) remove(b buyer, node int, why string) {
	b.Yield(why)
	z.nodes = slices.DeleteFunc(z.nodes, func(n int) bool { return n == node })
}

// expire is a silence longer than the session timeout. The server cannot tell a stall from a crash.
func (z *zooKeeper) expire(b buyer, node int) {
	b.stall()
	z.remove(b, node, "loses its session, and so its node")
}

func withZooKeeper(buy func(z *zooKeeper, b buyer, node int)) func(*shop) {
	return func(s *shop) {
		z := &zooKeeper{}
		s.buyers("AB", func(b buyer) { buy(z, b, z.acquire(b)) })
	}
}

var zooKeeperTrials = []trial{
	{"ZooKeeper", "crash", withZooKeeper(func(z *zooKeeper, b buyer, node int) {
		if b.crashes() {
			z.expire(b, node)
			return
		}
		b.sell(1)
		z.remove(b, node, "deletes its node")
	})},
	{"ZooKeeper", "stall", withZooKeeper(func(z *zooKeeper, b buyer, node int) {
		b.sell(1, func() { z.expire(b, node) })
		z.remove(b, node, "deletes its node")
	})},
	{"ZooKeeper, with a fencing token", "stall", withZooKeeper(func(z *zooKeeper, b buyer, node int) {
		b.sellFenced(node, func() { z.expire(b, node) })
		z.remove(b, node, "deletes its node")
	})},
}
