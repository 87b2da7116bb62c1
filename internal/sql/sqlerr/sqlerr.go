// Package sqlerr has MySQL's errors, and the refusal of what is not modelled.
package sqlerr

import (
	"errors"
	"fmt"
	"strings"
)

// Error is an error as a MySQL server sends it.
type Error struct {
	Number  int
	State   string
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("ERROR %d (%s): %s", e.Number, e.State, e.Message) }

// Refusal names something that a real server would run and the model cannot vouch for.
type Refusal struct{ What string }

func (r *Refusal) Error() string { return r.What + " is not modelled" }

// Refuse returns a Refusal.
func Refuse(format string, args ...any) error { return &Refusal{message(format, args)} }

// message cuts off where MySQL does, however long the values in it are.
func message(format string, args []any) string {
	const longest = 511
	text := fmt.Sprintf(format, args...)
	if len(text) > longest {
		return strings.Clone(strings.ToValidUTF8(text[:longest], ""))
	}
	return text
}

// Code is one of MySQL's errors, before its details are filled in.
type Code struct {
	number        int
	state, format string
}

// New returns the error with its details.
func (c Code) New(args ...any) error {
	return &Error{c.number, c.state, message(c.format, args)}
}

// Is reports whether err has the code.
func (c Code) Is(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Number == c.number
}

// The codes, with MySQL's numbers, states and texts.
var (
	DatabaseExists     = Code{1007, "HY000", "Can't create database '%s'; database exists"}
	NoDatabaseToDrop   = Code{1008, "HY000", "Can't drop database '%s'; database doesn't exist"}
	KeyNotFound        = Code{1032, "HY000", "Can't find record in '%s'"}
	NoDatabaseSelected = Code{1046, "3D000", "No database selected"}
	NotNull            = Code{1048, "23000", "Column '%s' cannot be null"}
	UnknownDatabase    = Code{1049, "42000", "Unknown database '%s'"}
	TableExists        = Code{1050, "42S01", "Table '%s' already exists"}
	UnknownTable       = Code{1051, "42S02", "Unknown table '%s'"}
	Ambiguous          = Code{1052, "23000", "Column '%s' in %s is ambiguous"}
	UnknownColumn      = Code{1054, "42S22", "Unknown column '%s' in '%s'"}
	NotGrouped         = Code{1055, "42000", "Expression #%d of %s is not in GROUP BY clause and contains nonaggregated column '%s' which is not functionally dependent on columns in GROUP BY clause; this is incompatible with sql_mode=only_full_group_by"}
	DuplicateColumn    = Code{1060, "42S21", "Duplicate column name '%s'"}
	DuplicateKeyName   = Code{1061, "42000", "Duplicate key name '%s'"}
	DuplicateEntry     = Code{1062, "23000", "Duplicate entry '%s' for key '%s'"}
	BadColumnSpecifier = Code{1063, "42000", "Incorrect column specifier for column '%s'"}
	Syntax             = Code{1064, "42000", "You have an error in your SQL syntax; check the manual that corresponds to your MySQL server version for the right syntax to use near '%s' at line %d"}
	EmptyQuery         = Code{1065, "42000", "Query was empty"}
	DuplicateAlias     = Code{1066, "42000", "Not unique table/alias: '%s'"}
	InvalidDefault     = Code{1067, "42000", "Invalid default value for '%s'"}
	TwoPrimaryKeys     = Code{1068, "42000", "Multiple primary key defined"}
	KeyTooLong         = Code{1071, "42000", "Specified key was too long; max key length is 3072 bytes"}
	NoKeyColumn        = Code{1072, "42000", "Key column '%s' doesn't exist in table"}
	ColumnTooLong      = Code{1074, "42000", "Column length too big for column '%s' (max = %d); use BLOB or TEXT instead"}
	BadAutoIncrement   = Code{1075, "42000", "Incorrect table definition; there can be only one auto column and it must be defined as a key"}
	BadPrefix          = Code{1089, "HY000", "Incorrect prefix key; the used key part isn't a string, the used length is longer than the key part, or the storage engine doesn't support unique prefix keys"}
	CannotDrop         = Code{1091, "42000", "Can't DROP '%s'; check that column/key exists"}
	TargetInSubquery   = Code{1093, "HY000", "You can't specify target table '%s' for update in FROM clause"}
	UnknownThread      = Code{1094, "HY000", "Unknown thread id: %d"}
	NoTablesUsed       = Code{1096, "HY000", "No tables used"}
	LockedForReading   = Code{1099, "HY000", "Table '%s' was locked with a READ lock and can't be updated"}
	NotLocked          = Code{1100, "HY000", "Table '%s' was not locked with LOCK TABLES"}
	UnknownTableIn     = Code{1109, "42S02", "Unknown table '%s' in %s"}
	ColumnTwice        = Code{1110, "42000", "Column '%s' specified twice"}
	MisplacedAggregate = Code{1111, "HY000", "Invalid use of group function"}
	NoColumns          = Code{1113, "42000", "A table must have at least 1 column"}
	ColumnCount        = Code{1136, "21S01", "Column count doesn't match value count at row %d"}
	NullInData         = Code{1138, "22004", "Invalid use of NULL value"}
	MixedAggregate     = Code{1140, "42000", "In aggregated query without GROUP BY, expression #%d of %s contains nonaggregated column '%s'; this is incompatible with sql_mode=only_full_group_by"}
	NoSuchTable        = Code{1146, "42S02", "Table '%s.%s' doesn't exist"}
	PacketTooLarge     = Code{1153, "08S01", "Got a packet bigger than 'max_allowed_packet' bytes"}
	EmptyKeyColumn     = Code{1167, "42000", "The used storage engine can't index column '%s'"}
	BlobKey            = Code{1170, "42000", "BLOB/TEXT column '%s' used in key specification without a key length"}
	NullablePrimaryKey = Code{1171, "42000", "All parts of a PRIMARY KEY must be NOT NULL; if you need NULL in a key, use UNIQUE instead"}
	TooManyRows        = Code{1172, "42000", "Result consisted of more than one row"}
	UnknownKey         = Code{1176, "42000", "Key '%s' doesn't exist in table '%s'"}
	LockedOrInTxn      = Code{1192, "HY000", "Can't execute the given command because you have active locked tables or an active transaction"}
	LockWaitTimeout    = Code{1205, "HY000", "Lock wait timeout exceeded; try restarting transaction"}
	WrongArguments     = Code{1210, "HY000", "Incorrect arguments to %s"}
	Deadlock           = Code{1213, "40001", "Deadlock found when trying to get lock; try restarting transaction"}
	WrongUsage         = Code{1221, "HY000", "Incorrect usage of %s and %s"}
	UnionColumnCount   = Code{1222, "21000", "The used SELECT statements have a different number of columns"}
	ConflictsReadLock  = Code{1223, "HY000", "Can't execute the query because you have a conflicting read lock"}
	GlobalVariable     = Code{1229, "HY000", "Variable '%s' is a GLOBAL variable and should be set with SET GLOBAL"}
	BadVariableValue   = Code{1231, "42000", "Variable '%s' can't be set to the value of '%s'"}
	NotSupportedYet    = Code{1235, "42000", "This version of MySQL doesn't yet support '%s'"}
	ReadOnlyVariable   = Code{1238, "HY000", "Variable '%s' is a read only variable"}
	BadForeignKey      = Code{1239, "42000", "Incorrect foreign key definition for '%s': Key reference and table reference don't match"}
	OperandColumns     = Code{1241, "21000", "Operand should contain %d column(s)"}
	SubqueryRows       = Code{1242, "21000", "Subquery returns more than 1 row"}
	DerivedAlias       = Code{1248, "42000", "Every derived table must have its own alias"}
	OutOfRange         = Code{1264, "22003", "Out of range value for column '%s' at row %d"}
	Truncated          = Code{1265, "01000", "Data truncated for column '%s' at row %d"}
	MixedCollations    = Code{1267, "HY000", "Illegal mix of collations (%s,IMPLICIT) and (%s,IMPLICIT) for operation '%s'"}
	NotUpdatable       = Code{1288, "HY000", "The target table %s of the %s is not updatable"}
	TruncatedValue     = Code{1292, "22007", "Truncated incorrect %s value: '%s'"}
	BadTemporal        = Code{1292, "22007", "Incorrect %s value: '%s' for column '%s' at row %d"}
	UnknownSavepoint   = Code{1305, "42000", "SAVEPOINT %s does not exist"}
	Interrupted        = Code{1317, "70100", "Query execution was interrupted"}
	NoDefault          = Code{1364, "HY000", "Field '%s' doesn't have a default value"}
	DivisionByZero     = Code{1365, "22012", "Division by 0"}
	BadValue           = Code{1366, "HY000", "Incorrect %s value: '%s' for column '%s' at row %d"}
	TooLong            = Code{1406, "22001", "Data too long for column '%s' at row %d"}
	BadArgument        = Code{1411, "HY000", "Incorrect %s value: '%s' for function %s"}
	DefinitionChanged  = Code{1412, "HY000", "Table definition has changed, please retry transaction"}
	TooPrecise         = Code{1426, "42000", "Too-big precision %d specified for '%s'. Maximum is %d."}
	RowIsReferenced    = Code{1451, "23000", "Cannot delete or update a parent row: a foreign key constraint fails (%s)"}
	NoReferencedRow    = Code{1452, "23000", "Cannot add or update a child row: a foreign key constraint fails (%s)"}
	WrongValue         = Code{1525, "HY000", "Incorrect %s value: '%s'"}
	IndexNeeded        = Code{1553, "HY000", "Cannot drop index '%s': needed in a foreign key constraint"}
	InTransaction      = Code{1568, "25001", "Transaction characteristics can't be changed while a transaction is in progress"}
	ArgumentCount      = Code{1582, "42000", "Incorrect parameter count in the call to native function '%s'"}
	Overflow           = Code{1690, "22003", "%s value is out of range in '%s'"}
	TruncateReferenced = Code{1701, "42000", "Cannot truncate a table referenced in a foreign key constraint (%s)"}
	ReadOnlyTxn        = Code{1792, "25006", "Cannot execute statement in a READ ONLY transaction."}
	NoParentIndex      = Code{1822, "HY000", "Failed to add the foreign key constraint. Missing index for constraint '%s' in the referenced table '%s'"}
	NoParentTable      = Code{1824, "HY000", "Failed to open the referenced table '%s'"}
	ColumnInForeignKey = Code{1828, "HY000", "Cannot drop column '%s': needed in a foreign key constraint '%s'"}
	SetNullOnNotNull   = Code{1830, "HY000", "Column '%s' cannot be NOT NULL: needed in a foreign key constraint '%s' SET NULL"}
	AlterUnsupported   = Code{1845, "0A000", "%s is not supported for this operation. Try %s."}
	AlterUnsupportedAs = Code{1846, "0A000", "%s is not supported. Reason: %s. Try %s."}
	ConnectionLost     = Code{2013, "HY000", "Lost connection to MySQL server during query"}
	CascadeTooDeep     = Code{3008, "HY000", "Foreign key cascade delete/update exceeds max depth of 15."}
	BadLockName        = Code{3057, "42000", "Incorrect user-level lock name '%s'."}
	UserLockDeadlock   = Code{3058, "HY000", "Deadlock found when trying to get user-level lock; try rolling back transaction/releasing locks and restarting lock acquisition."}
	GeneratedValue     = Code{3105, "HY000", "The value specified for generated column '%s' in table '%s' is not allowed."}
	BadJSON            = Code{3140, "22032", "Invalid JSON text: %q"}
	BadJSONArgument    = Code{3141, "22032", "Invalid JSON text in argument to function %s: %q"}
	BadJSONPath        = Code{3143, "42000", "Invalid JSON path expression: %q"}
	JSONKey            = Code{3152, "42000", "JSON column '%s' supports indexing only via generated columns on a specified JSON path."}
	UnresolvedLock     = Code{3568, "HY000", "Unresolved table name `%s` in locking clause."}
	NoWait             = Code{3572, "HY000", "Statement aborted because lock(s) could not be acquired immediately and NOWAIT is set."}
	DropReferenced     = Code{3730, "HY000", "Cannot drop table '%s' referenced by a foreign key constraint '%s' on table '%s'."}
	NoParentColumn     = Code{3734, "HY000", "Failed to add the foreign key constraint. Missing column '%s' for constraint '%s' in the referenced table '%s'"}
	IncompatibleKey    = Code{3780, "HY000", "Referencing column '%s' and referenced column '%s' in foreign key constraint '%s' are incompatible."}
	CheckViolated      = Code{3819, "HY000", "Check constraint '%s' is violated."}
	NoUniqueParentKey  = Code{6125, "HY000", "Failed to add the foreign key constraint. Missing unique key for constraint '%s' in the referenced table '%s'"}
)
