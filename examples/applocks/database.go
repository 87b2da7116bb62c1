package main

import (
	"errors"

	"github.com/nextkey/nextkey"
)

// sellFenced has the row itself turn away whoever has held the lock before its latest holder.
func (b buyer) sellFenced(token int, hardship func()) {
	b.work(func() {
		b.must("UPDATE stock SET token = GREATEST(token, ?) WHERE item = 1", token)
		remaining := b.must("SELECT remaining FROM stock WHERE item = 1").Rows[0][0].Int()
		if b.first {
			hardship()
		}
		if remaining > 0 && b.must("UPDATE stock SET remaining = ? WHERE item = 1 AND token = ?", remaining-1, token).Affected == 1 {
			b.recordSale(1)
		}
	})
}

func twoBuyers(buy func(buyer)) func(*shop) { return func(s *shop) { s.buyers("AB", buy) } }

var databaseTrials = []trial{
	{"a unique row", "stall", twoBuyers(func(b buyer) {
		if _, err := b.Exec("INSERT INTO locks VALUES ('stock')"); !errors.Is(err, nextkey.ErrDuplicateKey) {
			b.sell(1, b.stall)
			b.must("DELETE FROM locks WHERE name = 'stock'")
		}
	})},
	{"FOR UPDATE", "stall", twoBuyers(func(b buyer) {
		b.must("BEGIN")
		b.must("SELECT 1 FROM stock WHERE item = 1 FOR UPDATE")
		b.sell(1, b.stall)
		b.must("COMMIT")
	})},
	{"GET_LOCK", "stall", twoBuyers(func(b buyer) {
		if b.must("SELECT GET_LOCK('stock', 10)").Rows[0][0].Int() == 1 {
			b.sell(1, b.stall)
			b.must("DO RELEASE_LOCK('stock')")
		}
	})},
	{"one atomic UPDATE", "none", twoBuyers(func(b buyer) {
		b.work(func() {
			if b.must("UPDATE stock SET remaining = remaining - 1 WHERE item = 1 AND remaining > 0").Affected == 1 {
				b.recordSale(1)
			}
		})
	})},
}
