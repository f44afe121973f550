package sink

import (
	"context"
	"encoding/json"

	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/sink/columnar"
)

// SettingsCopy returns the store's copy of the installation's settings.
func (s *Store) SettingsCopy(ctx context.Context) (merged queue.Settings, err error) {
	var text string
	err = s.Each(ctx, "SELECT settings FROM settings_copies", []any{&text}, func() error {
		var copied queue.Settings
		err := json.Unmarshal([]byte(text), &copied)
		merged = merged.Merge(copied)
		return err
	})
	return merged, err
}

// CopySettings keeps a copy, but not of the pseudonym key: that must not lie beside the pseudonyms.
func (s *Store) CopySettings(ctx context.Context, settings queue.Settings) error {
	settings.PseudonymKey = queue.Dated[string]{}
	text, err := json.Marshal(settings)
	if err != nil || string(text) == "{}" {
		return err
	}
	return s.Insert(ctx, "settings_copies", 1, columnar.Constant("settings", string(text)))
}
