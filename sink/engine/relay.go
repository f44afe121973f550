package engine

import (
	"bufio"
	"bytes"
	"context"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/ClickHouse/ch-go/proto"
	"github.com/ClickHouse/clickhouse-go/v2"
)

// relay passes connections on to the engine until the listener is closed. Unlike a
// ClickHouse server, the engine aborts on a login that fails, by its password or its
// database, and on a connection that is reset between queries, as a cancelled
// query's is. The relay lets neither reach it.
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
	hello, ok := e.admit(client)
	if !ok {
		return
	}
	engine, err := net.Dial("tcp", *e.innerAddr.Load())
	if err != nil {
		return
	}
	defer engine.Close()
	// An open connection would hold up the engine's clean stop.
	defer context.AfterFunc(e.hangUp, func() { client.Close() })()
	go func() {
		_, _ = engine.Write(hello)
		_, _ = io.Copy(engine, client)
		_ = engine.(*net.TCPConn).CloseWrite()
	}()
	_, _ = io.Copy(client, engine)
	client.Close()
	// Closing with anything unread is what sends a reset.
	_, _ = io.Copy(io.Discard, engine)
}

// admit checks the login in a client's hello, and returns the bytes that it read.
func (e *Engine) admit(client net.Conn) (hello []byte, ok bool) {
	const maxHello = 4096
	var read bytes.Buffer
	_ = client.SetReadDeadline(time.Now().Add(10 * time.Second))
	defer func() { _ = client.SetReadDeadline(time.Time{}) }()
	in := bufio.NewReader(io.TeeReader(io.LimitReader(client, maxHello), &read))
	// A hello is the packet type 0, the client's name, three version numbers, the
	// database, the user and the password.
	var texts []string
	for i, isText := range []bool{false, true, false, false, false, true, true, true} {
		n, err := binary.ReadUvarint(in)
		if err != nil || i == 0 && n != 0 || isText && n > maxHello {
			return nil, false
		}
		if isText {
			text := make([]byte, n)
			if _, err := io.ReadFull(in, text); err != nil {
				return nil, false
			}
			texts = append(texts, string(text))
		}
	}
	refuse := func(code proto.Error, message string) ([]byte, bool) {
		var refusal proto.Buffer
		proto.ServerCodeException.Encode(&refusal)
		(&proto.Exception{Code: code, Name: "DB::Exception", Message: message}).EncodeAware(&refusal, 0)
		_, _ = client.Write(refusal.Buf)
		return nil, false
	}
	database, user, password := texts[1], texts[2], texts[3]
	if want, known := e.passwords[user]; !known || subtle.ConstantTimeCompare([]byte(want), []byte(password)) != 1 {
		return refuse(proto.ErrAuthenticationFailed, "Authentication failed: wrong user or password")
	}
	if database != "" {
		err := e.exec(e.hangUp, fmt.Sprintf("SELECT throwIf(count() = 0) FROM system.databases WHERE name = unhex('%x')", database))
		if thrown, ok := errors.AsType[*clickhouse.Exception](err); ok && thrown.Code == int32(proto.ErrFunctionThrowIfValueIsNonZero) {
			return refuse(proto.ErrUnknownDatabase, fmt.Sprintf("Database %q does not exist", database))
		} else if err != nil {
			return nil, false
		}
	}
	return read.Bytes(), true
}
