// Package secret supplies the secret that admits a host or a standby to a job.
package secret

import (
	"bytes"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
)

// Variable names the environment variable that names the secret's file.
const Variable = "GUAGUA_SECRET_FILE"

const (
	minLength, maxLength = 16, 4096
	howToMake            = "make one with `(umask 077; openssl rand -hex 32 > FILE)`"
)

// Shared reads the secret that several commands have in common.
func Shared() ([]byte, error) {
	path := os.Getenv(Variable)
	if path == "" {
		return nil, fmt.Errorf("set %s to a file that holds the job's secret; %s", Variable, howToMake)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; %s", Variable, err, howToMake)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxLength+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Variable, err)
	}
	if secret := bytes.TrimSpace(text); len(secret) >= minLength && len(text) <= maxLength {
		return secret, nil
	}
	return nil, fmt.Errorf("%s: %s must hold %d to %d bytes; %s", Variable, path, minLength, maxLength, howToMake)
}

// ForJob returns the shared secret if there is one, and else a new one.
func ForJob() ([]byte, error) {
	if os.Getenv(Variable) != "" {
		return Shared()
	}
	return []byte(rand.Text()), nil
}

// Derive returns a key for one purpose, which reveals nothing of other keys.
func Derive(secret []byte, purpose string) [32]byte {
	key, err := hkdf.Key(sha256.New, secret, nil, "guagua "+purpose, 32)
	if err != nil {
		panic(err) // only for a length that is not constant
	}
	return [32]byte(key)
}
