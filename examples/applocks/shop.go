package main

import (
	"errors"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explore"
)

// Items 1 and 2 have one piece each, and item 3 has two.
const tables = `
CREATE TABLE stock (item INT PRIMARY KEY, supplied INT, remaining INT, token INT DEFAULT 0);
CREATE TABLE sales (buyer CHAR(1) PRIMARY KEY, item INT);
CREATE TABLE locks (name VARCHAR(16) PRIMARY KEY);
INSERT INTO stock (item, supplied, remaining) VALUES (1, 1, 1), (2, 1, 1), (3, 2, 2);`

func nothingOversold(s *nextkey.Session) error {
	over, err := s.Exec("SELECT item FROM stock WHERE supplied < (SELECT COUNT(*) FROM sales WHERE sales.item = stock.item)")
	if len(over.Rows) > 0 {
		return errors.New("oversells")
	}
	return err
}

// shop is one schedule's buyers.
type shop struct {
	*explore.World
	atWork  int
	busiest *int // over all schedules
}

// buyer is one request, in some instance of the application.
type buyer struct {
	*explore.Session
	shop *shop
	// first tells A, on whom the hardships fall.
	first bool
}

// buyers adds a buyer for each letter.
func (s *shop) buyers(names string, buy func(buyer)) {
	for i, name := range names {
		s.Go(string(name), func(session *explore.Session) error {
			buy(buyer{session, s, i == 0})
			return nil
		})
	}
}

// must runs a statement that has no reason to fail. The search reports a panic as a finding.
func (b buyer) must(sql string, args ...any) nextkey.Result {
	result, err := b.Exec(sql, args...)
	if err != nil {
		panic(err)
	}
	return result
}

// work counts the buyers that a guard has let in.
func (b buyer) work(do func()) {
	b.Yield("starts work")
	b.shop.atWork++
	*b.shop.busiest = max(*b.shop.busiest, b.shop.atWork)
	do()
	b.Yield("ends work")
	b.shop.atWork--
}

// sell is the code that needs a guard. For the first buyer, the hardships come between the read and the write.
func (b buyer) sell(item int, hardships ...func()) {
	b.work(func() {
		remaining := b.must("SELECT remaining FROM stock WHERE item = ?", item).Rows[0][0].Int()
		for _, hardship := range hardships {
			if b.first {
				hardship()
			}
		}
		if remaining > 0 {
			b.must("UPDATE stock SET remaining = ? WHERE item = ?", remaining-1, item)
			b.recordSale(item)
		}
	})
}

func (b buyer) recordSale(item int) { b.must("INSERT INTO sales VALUES (?, ?)", b.Name(), item) }

// crashes lets the search choose whether the first buyer's process dies here.
func (b buyer) crashes() bool { return b.first && b.Choose("lives on", "crashes") == "crashes" }
