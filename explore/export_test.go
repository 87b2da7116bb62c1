package explore

import (
	"github.com/nextkey/nextkey/scenario"
)

// Unreduced plays orders with no reduction at all, and returns the causes of what they find.
// Given pick it plays so many, and else all if there are at most so many, which it reports.
func Unreduced(setup *scenario.Scenario, start func(*World), options Options, most int, pick func(n int) int) (causes map[string]bool, all bool, _ error) {
	db, err := setup.Open(options.DB)
	if err != nil {
		return nil, false, err
	}
	defer db.Close()
	s, err := newSearch(db, setup, start, options)
	if err != nil {
		return nil, false, err
	}
	if s.by, s.facts.purgeShows = options.By, true; pick != nil {
		s.facts.contested = 0xff
	}
	causes = map[string]bool{}
	// The moves that are left to try at each depth; the first of each is the present order.
	var stack [][]move
	for range most {
		p, err := s.newPlay(s.workers[0])
		if err != nil {
			return nil, false, err
		}
		for depth := 0; p.movable != 0 && p.err == nil; depth++ {
			if depth == len(stack) {
				stack = append(stack, p.possibleMoves())
			}
			if pick != nil {
				stack[depth] = stack[depth][pick(len(stack[depth])):]
			}
			p.make(stack[depth][0])
		}
		p.judge()
		if p.close(); p.err != nil {
			return nil, false, p.err
		}
		for _, t := range p.trouble {
			causes[t.Cause] = true
		}
		for len(stack) > 0 && (pick != nil || len(stack[len(stack)-1]) == 1) {
			stack = stack[:len(stack)-1]
		}
		if len(stack) > 0 {
			stack[len(stack)-1] = stack[len(stack)-1][1:]
		} else if pick == nil {
			return causes, true, nil
		}
	}
	return causes, false, nil
}

func (p *play) possibleMoves() (moves []move) {
	for actor := range p.enabler {
		for variant := 0; p.movable.has(actor) && variant < p.variants(actor); variant++ {
			moves = append(moves, move{actor, variant})
		}
	}
	return moves
}
