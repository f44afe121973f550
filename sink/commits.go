package sink

import (
	"context"
	"errors"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/columnar"
)

// What a round must know before it reads, as SQL expressions.
const (
	// NextVersion comes from ClickHouse's clock, which all processes share. The latest commit keeps it rising if that clock is set back.
	NextVersion = `assumeNotNull(greatest(toUInt64(toUnixTimestamp64Micro(now64(6))), (SELECT intDiv(max(version), 1024) + 1 FROM commits))) * 1024 + rand() % 1024`
	// Seal is the bucket before which detail is gone.
	Seal = `assumeNotNull((SELECT toUInt32(max(sealed_before)) FROM seals))`
)

// Commit makes a version of the periods, which are in order, visible.
func (s *Store) Commit(ctx context.Context, grain uint16, version uint64, periods []bucket, extentOf func(bucket) Extent) error {
	// Partitions are dropped after the seal has moved. So if it has not, nothing
	// that this round read was half gone.
	sealed, err := s.SealedBefore(ctx)
	if err != nil {
		return err
	}
	if observation.BucketAt(sealed) > periods[0] {
		return errors.New("retention overtook this round")
	}
	return s.Insert(ctx, "commits", len(periods),
		columnar.Constant("grain", grain), columnar.Constant("version", version),
		columnar.Of("bucket", periods, func(b *bucket) int64 { return int64(*b) }),
		columnar.Of("cost", periods, func(b *bucket) uint64 { return extentOf(*b).Cost }),
		columnar.Of("reach", periods, func(b *bucket) int64 { return int64(max(extentOf(*b).Reach, uint32(*b))) }),
		columnar.Of("has_lines", periods, func(b *bucket) bool { return extentOf(*b).HasLines }))
}
