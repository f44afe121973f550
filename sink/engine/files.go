package engine

import (
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

var (
	//go:embed config.xml
	serverConfig string
	//go:embed users.xml
	usersConfig string
)

// urlFile tells other commands where the engine of a directory is listening.
const urlFile = "url"

// writeFiles prepares the directory and the engine's URLs. The password is kept
// across starts, so that a URL which was handed out stays good.
func (e *Engine) writeFiles() error {
	path := filepath.Join(e.dir, "password")
	stored, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	admin := string(stored)
	if admin == "" {
		admin = rand.Text()
		if err := os.WriteFile(path, []byte(admin), 0o600); err != nil {
			return err
		}
	}
	reader := digest("reader " + admin)[:32]
	e.passwords = map[string]string{"faultline": admin, "reader": reader}
	address := func(user string) string {
		return (&url.URL{Scheme: "clickhouse", User: url.UserPassword(user, e.passwords[user]), Host: e.listener.Addr().String()}).String()
	}
	e.URL, e.ReaderURL = address("faultline"), address("reader")
	users := strings.NewReplacer("{{admin}}", digest(admin), "{{reader}}", digest(reader)).Replace(usersConfig)
	return errors.Join(
		os.WriteFile(filepath.Join(e.dir, "config.xml"), []byte(serverConfig), 0o600),
		os.WriteFile(filepath.Join(e.dir, "users.xml"), []byte(users), 0o600),
		os.WriteFile(filepath.Join(e.dir, urlFile), []byte(e.URL), 0o600),
	)
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])
}
