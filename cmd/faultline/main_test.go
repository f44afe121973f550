package main

import (
	"testing"

	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestMain(m *testing.M) { stacktest.Main(m) }
