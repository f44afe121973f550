package main

import (
	"context"
	"log/slog"
	"os"

	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/server/config"
)

// reloadRules reads the rules again at each hang-up, until ctx ends. A file with a mistake changes nothing.
func reloadRules(ctx context.Context, s *server.Server, file string, hangUps <-chan os.Signal) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-hangUps:
		}
		if file == "" {
			slog.Info("SIGHUP reads the rules again, but there is no --config")
			continue
		}
		loaded, err := config.Load(file)
		if err == nil {
			err = s.ReplaceRules(ctx, loaded)
		}
		if err != nil {
			slog.Error("the rules were not reloaded, and stay as they were", "error", err)
		} else {
			slog.Info("the rules were reloaded; the file's other sections need a restart", "rules", len(loaded.Classify.Rules))
		}
	}
}
