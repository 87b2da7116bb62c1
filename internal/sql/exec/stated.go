package exec

import "github.com/nextkey/nextkey/internal/sql/catalog"

// StatedRows returns the row count that a stored table is planned for, or 0 if it is planned for as it is.
func (s *Server) StatedRows(t *catalog.Table) int { return s.stored[t.Storage].Stated }
