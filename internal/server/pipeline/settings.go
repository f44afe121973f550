package pipeline

import (
	"cmp"
	"context"
	"log/slog"
	"reflect"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/internal/redact"
)

// keepQueue follows the installation's settings, and makes the streams again if NATS loses them.
func (p *Pipeline) keepQueue(context.Context) error {
	if roles := p.options.Roles; roles.Ingest || roles.Worker {
		if p.Queue.Settings().NoText.Value && !p.options.NoText {
			slog.Info("this installation stores no message text; --keep-text changes that")
		}
		p.Go(func(ctx context.Context) { p.Queue.Keep(ctx, p.applySettings) })
	}
	return nil
}

// applySettings has ingest go by the installation's settings and this process's latest rules.
func (p *Pipeline) applySettings() {
	if p.Receiver == nil {
		return
	}
	p.applying.Lock()
	defer p.applying.Unlock()
	settings := p.Queue.Settings()
	policy := ingest.Policy{Redactor: p.redactor(settings), Forgotten: settings.Forgotten}
	if settings.NoText.Value {
		policy.Classifier = p.rules.Load().classifier
	}
	p.Receiver.Follow(policy)
}

func (p *Pipeline) redactor(settings *queue.Settings) *redact.Redactor {
	return redact.New([]byte(cmp.Or(p.options.PseudonymKey, settings.PseudonymKey.Value)))
}

// StoredName reads the settings anew, and returns a tenant's or user's name as it is stored, which may be a pseudonym.
func (p *Pipeline) StoredName(ctx context.Context, name string) (string, error) {
	settings, err := p.Queue.Share(ctx)
	return ingest.StoredName(p.redactor(settings), name), err
}

// copySettings brings the queue's settings and the store's copy of them into step.
func (p *Pipeline) copySettings(ctx context.Context) error {
	copied, err := p.writer.SettingsCopy(ctx)
	if err != nil {
		return err
	}
	ours := p.Queue.Settings()
	if copied.NoText.Set.Equal(ours.NoText.Set) && reflect.DeepEqual(copied.Erasures, ours.Erasures) {
		return nil
	}
	if ours, err = p.Queue.Share(ctx, copied); err != nil {
		return err
	}
	return p.writer.CopySettings(ctx, *ours)
}
