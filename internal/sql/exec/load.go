package exec

import "github.com/nextkey/nextkey/internal/sql/ast"

// discards reports whether an insert only loads rows into a table that is not
// modelled. No statement can get at them, so a dump need not fail for their sake.
func (s *Session) discards(in *ast.Insert) bool {
	if !s.Loading || in.Query != nil {
		return false
	}
	name, err := s.qualify(in.Table)
	t := s.server.tables[name]
	// A view and a trigger lead to other tables.
	return err == nil && t != nil && t.Unmodelled != "" && t.Storage != "" && t.Triggers == nil && s.temporary[name] == nil
}
