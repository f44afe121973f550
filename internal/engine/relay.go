package engine

import (
	"context"
	"errors"
	"io"
	"net"
	"time"
)

// relay passes connections on to the engine until the listener is closed. Unlike a
// ClickHouse server, the engine aborts when a connection is reset between queries,
// which any cancelled query or killed client can cause. The relay never resets one.
func (e *Engine) relay() {
	for {
		client, err := e.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(100 * time.Millisecond) // Out of file descriptors.
			continue
		}
		go e.relayOne(client)
	}
}

func (e *Engine) relayOne(client net.Conn) {
	defer client.Close()
	engine, err := net.Dial("tcp", *e.innerAddr.Load())
	if err != nil {
		return
	}
	defer engine.Close()
	// An open connection would hold up the engine's clean stop.
	defer context.AfterFunc(e.hangUp, func() { client.Close() })()
	go func() {
		_, _ = io.Copy(engine, client)
		_ = engine.(*net.TCPConn).CloseWrite()
	}()
	_, _ = io.Copy(client, engine)
	client.Close()
	// Closing with anything unread is what sends a reset.
	_, _ = io.Copy(io.Discard, engine)
}
