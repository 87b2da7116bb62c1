package lockmgr

// Mode is the strength of a lock. Records take only S and X.
type Mode uint8

// The lock modes.
const (
	IS      Mode = iota // some rows of the table are or will be locked in S
	IX                  // some rows of the table are or will be locked in X
	S                   // shared
	X                   // exclusive
	AutoInc             // the table's counter, held to the end of the statement
	modes
)

func (m Mode) String() string { return [...]string{"IS", "IX", "S", "X", "AUTO_INC"}[m] }

// Compatible reports whether two owners can hold the modes at once.
func (m Mode) Compatible(other Mode) bool {
	return [...]string{
		//       IS IX S X AutoInc
		IS:      "+++-+",
		IX:      "++--+",
		S:       "+-+--",
		X:       "-----",
		AutoInc: "++---",
	}[m][other] == '+'
}

// Covers reports whether an owner that holds m has no need of other.
func (m Mode) Covers(other Mode) bool {
	return m == other || m == X || other == IS && m != AutoInc
}

// Kind is what a lock covers.
type Kind uint8

// The kinds of lock.
const (
	NextKey         Kind = iota // a record and the gap before it
	RecordOnly                  // a record
	Gap                         // the gap before a record
	InsertIntention             // a wish to insert into the gap before a record
	WholeTable                  // a table
)

func (k Kind) String() string {
	return [...]string{"next-key", "record", "gap", "insert intention", "table"}[k]
}

func (k Kind) hasRecord() bool { return k == NextKey || k == RecordOnly }
func (k Kind) hasGap() bool    { return k == NextKey || k == Gap }

// WaitsFor reports whether a request of kind k waits for another owner's lock
// on the same record, if their modes are not compatible.
//
// A gap lock only keeps inserts out. So it waits for nothing, and any number of
// owners can hold one gap, even in X. Nothing waits for an insert intention.
func (k Kind) WaitsFor(held Kind) bool {
	if k == InsertIntention {
		return held.hasGap()
	}
	return k.hasRecord() && held.hasRecord()
}

// Reason is why a lock was taken.
type Reason uint8

// The reasons for a lock.
const (
	Scanned        Reason = iota // a search read the record
	EndOfRange                   // a search stopped here, or began just below going down
	RowOfEntry                   // the row behind a secondary entry that a search read
	DuplicateCheck               // an insert looked for the same unique key
	ForeignKey                   // a check or a cascade of a foreign key
	Inherited                    // the gap was locked on a neighbour that came or went
	MadeExplicit                 // an uncommitted change, which somebody ran into
	Changing                     // the record is about to be changed or delete-marked
	Inserting                    // an insert needs the gap
	Intention                    // announces record locks in the table
	AutoIncrement                // an insert draws ids
	Requested                    // LOCK TABLES or DDL
)

func (r Reason) String() string {
	return [...]string{
		"scanned", "end of range", "row behind a secondary entry", "duplicate check", "foreign key", "inherited",
		"uncommitted change", "about to change", "about to insert", "intention", "auto-increment", "requested",
	}[r]
}
