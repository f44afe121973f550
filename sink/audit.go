package sink

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/sink/columnar"
)

// insertReceipts records that the messages have been dealt with. It comes before their acknowledgement.
func (s *Store) insertReceipts(ctx context.Context, messages []jetstream.Msg) error {
	var ids []uint64
	for _, m := range messages {
		if id := queue.ClaimOf(m); id != 0 {
			ids = append(ids, id)
		}
	}
	return s.Insert(ctx, "receipts", len(ids), columnar.Of("id", ids, func(id *uint64) uint64 { return *id }))
}

// latestReceipt is where the queue remembers a receipt that the store had.
const latestReceipt = "latest-receipt"

// Audit checks each store against the other, and records what either has lost.
func (s *Store) Audit(ctx context.Context, q *queue.Queue) error {
	if err := s.checkLatestReceipt(ctx, q); err != nil {
		return err
	}
	return q.CheckClaims(ctx, func(claims []queue.Claim) error {
		ids := make([]uint64, len(claims))
		for i, c := range claims {
			ids[i] = c.ID
		}
		received := map[uint64]bool{}
		var id, latest uint64
		err := s.Each(ctx, "SELECT id FROM receipts WHERE id IN "+List(ids), []any{&id}, func() error {
			received[id], latest = true, max(latest, id)
			return nil
		})
		if err != nil {
			return err
		}
		var losses []Loss
		for _, c := range claims {
			if received[c.ID] {
				continue
			}
			received[c.ID] = true // It may have been filed twice.
			losses = append(losses, Loss{
				ID: c.ID, Since: time.Unix(c.First, 0), Until: time.Unix(c.Last, 0), Records: c.Records,
				Cause: cmp.Or(c.Dropped, "it was acknowledged, and is now neither in the queue nor in the store"),
			})
		}
		if err := s.RecordLosses(ctx, losses...); err != nil || latest == 0 {
			return err
		}
		return q.Value(latestReceipt).Set(ctx, strconv.FormatUint(latest, 10))
	})
}

// checkLatestReceipt finds that ClickHouse has come back empty, or from a backup.
func (s *Store) checkLatestReceipt(ctx context.Context, q *queue.Queue) error {
	text, _, err := q.Value(latestReceipt).Load(ctx)
	id, _ := strconv.ParseInt(string(text), 10, 64)
	if err != nil || time.Since(time.Unix(0, id)) > queue.ClaimLife {
		return err
	}
	var kept uint64
	if err := s.Conn.QueryRow(s.Pinned(ctx), fmt.Sprint("SELECT count() FROM receipts WHERE id = ", id)).Scan(&kept); err != nil || kept > 0 {
		return err
	}
	// Nothing is missing if it was only the receipts that were damaged.
	var stops time.Time
	var damaged uint64
	err = s.Conn.QueryRow(s.Pinned(ctx), fmt.Sprintf(`
		SELECT assumeNotNull((SELECT toDateTime(maxIf(committed, committed < fromUnixTimestamp64Nano(toInt64(%d)))) FROM commits)),
			assumeNotNull((SELECT count() FROM losses WHERE cause = '%s' AND noticed >= %d))`, id, damageTo("receipts"), id/1e9)).Scan(&stops, &damaged)
	if err == nil && damaged == 0 {
		err = s.RecordLosses(ctx, Loss{ID: uint64(id) + 1, Since: stops, Until: time.Unix(0, id), Cause: "ClickHouse came back empty, or from a backup"})
	}
	if err != nil {
		return err
	}
	return q.Value(latestReceipt).Set(ctx, "0")
}
