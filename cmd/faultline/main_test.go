package main

import (
	"testing"

	"github.com/mcp-faultline/faultline/internal/stacktest"
)

func TestMain(m *testing.M) { stacktest.Main(m) }
