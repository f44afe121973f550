package sink

import "context"

// MigrateTo stops at an earlier schema version.
func (s *Store) MigrateTo(ctx context.Context, version int) error { return s.migrateTo(ctx, version) }

// LatestVersion is the schema version that this release writes.
func LatestVersion() int { return len(migrationFiles) }
