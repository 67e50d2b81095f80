package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/afterword/afterword/internal/textfile"
)

// drainTimeout is how long the calls in progress may take once the input has ended.
const drainTimeout = 3 * time.Second

// stream carries one message a line. It stands in for the SDK's own transport, which ends the session at the first
// malformed line, and at the end of the input drops the calls in progress, writes included.
type stream struct {
	in        io.Reader
	incoming  chan jsonrpc.Message
	readError error // set before incoming is closed
	closed    chan struct{}
	closeOnce sync.Once

	mu       sync.Mutex
	out      io.Writer
	pending  map[jsonrpc.ID]bool
	answered chan struct{}
}

func newStream(in io.Reader, out io.Writer) *stream {
	return &stream{
		in: in, out: out, pending: map[jsonrpc.ID]bool{},
		incoming: make(chan jsonrpc.Message), closed: make(chan struct{}), answered: make(chan struct{}, 1),
	}
}

func (s *stream) Connect(context.Context) (sdk.Connection, error) {
	go func() {
		defer close(s.incoming)
		s.readError = s.readLines()
		s.drain()
	}()
	return s, nil
}

func (s *stream) readLines() error {
	lines := bufio.NewScanner(s.in)
	tooLong := fmt.Errorf("a message is over the limit of %s", textfile.Size(maxMessage))
	lines.Buffer(nil, maxMessage+len("\r\n"))
	for lines.Scan() {
		if len(lines.Bytes()) > maxMessage {
			return tooLong
		}
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		message, err := jsonrpc.DecodeMessage(bytes.Clone(line))
		if err != nil {
			if err := s.reject(line); err != nil {
				return err
			}
			continue
		}
		s.expectAnswer(message)
		select {
		case s.incoming <- message:
		case <-s.closed:
			return nil
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return tooLong
	}
	return lines.Err()
}

func (s *stream) reject(line []byte) error {
	code := jsonrpc.CodeInvalidRequest
	if !json.Valid(line) {
		code = jsonrpc.CodeParseError
	}
	return s.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"each line must be one JSON-RPC 2.0 message"}}`, code))
}

func (s *stream) expectAnswer(message jsonrpc.Message) {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.pending[request.ID] = true
	}
}

// drain waits for the answers that are still owed.
func (s *stream) drain() {
	timeout := time.After(drainTimeout)
	for s.owesAnswers() {
		select {
		case <-s.answered:
		case <-s.closed:
			return
		case <-timeout:
			return
		}
	}
}

func (s *stream) owesAnswers() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.pending) > 0
}

func (s *stream) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-s.incoming:
		if !ok {
			return nil, cmp.Or(s.readError, io.EOF)
		}
		return message, nil
	case <-s.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *stream) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if response, ok := message.(*jsonrpc.Response); ok {
		defer s.settle(response.ID)
	}
	return s.send(line)
}

func (s *stream) send(line []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.out.Write(append(line, '\n'))
	return err
}

func (s *stream) settle(id jsonrpc.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.pending, id)
	select {
	case s.answered <- struct{}{}:
	default:
	}
}

func (s *stream) Close() error {
	s.closeOnce.Do(func() { close(s.closed) })
	return nil
}

func (s *stream) SessionID() string { return "" }
