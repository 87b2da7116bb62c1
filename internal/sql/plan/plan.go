// Package plan chooses how a statement reads its tables, as MySQL's optimizer
// does. The access path decides the locks, so the aim is MySQL's plan, not the
// best one: the costs and the rules of thumb are the server's, as its
// optimizer trace shows them for tables that are in memory.
package plan

import (
	"math"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/resolve"
	"github.com/nextkey/nextkey/internal/version"
	"github.com/nextkey/nextkey/txn"
)

// Host is the running statement. Planning can read rows, and so lock them.
type Host interface {
	// Stored returns a source's table and its statistics, or nil if its rows are made up on the spot.
	Stored(*resolve.Source) (*txn.Table, *Statistics)
	// Expect returns how many rows such a made-up source will have, and whether it has one at most.
	Expect(*resolve.Source) (rows float64, single bool, _ error)
	// ReadFirst puts the first row of a step into the environment, or nil if it has none.
	ReadFirst(*Step) (found bool, _ error)
	// Explaining reports whether the plan is to be shown, and so needs its Keys.
	Explaining() bool
	Version() *version.Version
	// Locks reports whether reading a source takes locks.
	Locks(*resolve.Source) bool
	// PushesConditions reports whether the statement is of a kind that uses index condition pushdown.
	PushesConditions() bool
}

// Plan is how one query block is run.
type Plan struct {
	// Empty, if set, says why no row can match.
	Empty string
	// Read are the steps that were run during planning.
	Read []*Step
	// Aggregates, if set, are the results, which planning found in an index.
	Aggregates index.Row
	// Steps are nested loops, from the outermost.
	Steps []*Step
	Sort  Sort
	// OrderBy is what is left of ORDER BY without its constants.
	OrderBy []expr.Order
	// GroupsInOrder tells that the rows of each group come together, and OneGroup that there is no other.
	GroupsInOrder, OneGroup bool
	// Rows and Cost are estimates.
	Rows, Cost float64
}

// Sort is when rows are sorted.
type Sort uint8

// The times to sort.
const (
	Never      Sort = iota
	FirstTable      // all its rows, before any is joined
	Last
)

// Step is one loop of a join: a table, or the tables of a semi-join.
type Step struct {
	Source *resolve.Source
	Path
	// Covering and Pushed are as in txn.Search, and Filter is its Where.
	Covering       bool
	Pushed, Filter []*expr.Expr
	// After is checked once an outer join has found a row or made one of NULLs.
	After []*expr.Expr
	// NotExists tells that no row of an outer join is wanted, so that finding one settles it.
	NotExists bool
	// Hash, if set, has the table read only once, and joined through a hash table.
	Hash *Hash
	Semi *Semi
	// Correlated tells that its rows can differ each time that the block is run.
	Correlated bool
	// Estimated tells that the choice rests on an estimate of pages.
	Estimated bool
	// Keys are the indexes that could have been used.
	Keys []string
	// Filtered is the estimated share of the rows read that go on.
	Filtered float64
}

// Inevitable reports whether the path is one that no count of rows could change.
func (s *Step) Inevitable() bool {
	return s.Access == Const || len(s.Ranges) == 1 && s.Ranges[0].IsUnique(s.Index)
}

// Hash is a join of rows where Outer[i] = Inner[i] and all of Rest holds.
type Hash struct {
	Outer, Inner, Rest []*expr.Expr
}

// Semi is a semi-join.
type Semi struct {
	*resolve.SemiJoin
	Strategy Strategy
	Steps    []*Step
}

// Strategy is how a semi-join keeps from multiplying rows.
type Strategy uint8

// The strategies.
const (
	FirstMatch  Strategy = iota // stop at the first row for each outer row
	Materialize                 // read all rows once, by themselves
	Weedout                     // go first, and skip repeated values
)

// Path is a way to read one table.
type Path struct {
	Access Access
	Index  *txn.Index
	Ranges []txn.Range
	// Ref gives the values to look up in Index, from the rows so far.
	Ref []KeyValue
	// Backward is for Ref; Ranges have their own direction.
	Backward bool
	// Parts are what an index merge consists of.
	Parts []*Path
	// Rows is the estimate for one read.
	Rows float64

	key      *key
	cost     float64
	keyParts int
	rowOrder bool    // its rows come in the order of the clustered key
	keysCost float64 // of an intersection, without fetching the rows
}

// KeyValue is the value for one field of an index.
type KeyValue struct {
	*expr.Expr
	// NullSafe tells that NULL is a value to look for, as with IS NULL and <=>.
	NullSafe bool
}

// Access is a kind of path.
type Access uint8

// The kinds of path.
const (
	Scan Access = iota
	IndexScan
	Range
	Ref
	EqRef
	Const
	Intersect
	Union
	SortUnion
)

// String returns the type that EXPLAIN shows.
func (a Access) String() string {
	return [...]string{"ALL", "index", "range", "ref", "eq_ref", "const", "index_merge", "index_merge", "index_merge"}[a]
}

// KeyParts returns how many fields of its index the path uses.
func (p *Path) KeyParts() int { return p.keyParts }

// NoLimit is the limit of a block without LIMIT.
const NoLimit = math.MaxInt64

// planner plans one block.
type planner struct {
	Host
	*Plan
	env    *expr.Env
	block  *resolve.Block
	limit  float64
	tables []*table
	where  conditions
	// known are the slots whose rows are settled, and outer those of enclosing queries.
	known, outer expr.Set
	change       *resolve.Change
}

func newPlanner(host Host, env *expr.Env, b *resolve.Block, outer expr.Set, limit int64) *planner {
	p := &planner{Host: host, Plan: &Plan{}, env: env, block: b, outer: outer, limit: float64(limit)}
	if limit == NoLimit {
		p.limit = math.Inf(1)
	}
	return p
}

// Select plans a block that reads the outer slots, and of which at most limit rows are wanted.
func Select(host Host, env *expr.Env, b *resolve.Block, outer expr.Set, limit int64) (*Plan, error) {
	p := newPlanner(host, env, b, outer, limit)
	return p.run(p.planJoin)
}

// Change plans how UPDATE or DELETE finds its rows.
func Change(host Host, env *expr.Env, c *resolve.Change, limit int64) (*Plan, error) {
	p := newPlanner(host, env, c.Block, 0, limit)
	if p.change = c; c.Joined {
		return p.run(p.planJoin)
	}
	return p.run(p.planChange)
}

func (p *planner) run(plan func() error) (*Plan, error) {
	if p.limit == 0 {
		return &Plan{Empty: "Zero limit"}, nil
	}
	for _, source := range p.block.Sources {
		t, err := p.newTable(source)
		if err != nil {
			return nil, err
		}
		p.tables = append(p.tables, t)
	}
	if p.where = p.simplify(p.block.Where); p.where.impossible {
		p.Empty = "Impossible WHERE"
	} else if err := plan(); err != nil {
		return nil, err
	}
	return p.Plan, p.env.Err
}

func (p *planner) table(slot int) *table {
	for _, t := range p.tables {
		if t.Slot == slot {
			return t
		}
	}
	return nil
}

// Leaves returns the paths through single indexes that the path consists of. A table scan has none.
func (p *Path) Leaves() (leaves []*Path) {
	if p.Index != nil && p.Access != Scan {
		return []*Path{p}
	}
	for _, part := range p.Parts {
		leaves = append(leaves, part.Leaves()...)
	}
	return leaves
}

// IndexNames returns the names of the indexes of Leaves.
func (p *Path) IndexNames() (names []string) {
	for _, leaf := range p.Leaves() {
		names = append(names, leaf.Index.Name())
	}
	return names
}
