package control

import (
	"encoding/gob"
	"io"
	"sync"
)

// A Conn sends messages of type Out and receives those of type In. Both ends
// are the same program, so the encoding is no stored format.
type Conn[Out, In any] struct {
	encoder *gob.Encoder
	decoder *gob.Decoder

	mu   sync.Mutex
	sent <-chan struct{} // closed when the last message has left
}

// NewConn returns one end of a control connection.
func NewConn[Out, In any](rw io.ReadWriter) *Conn[Out, In] {
	sent := make(chan struct{})
	close(sent)
	return &Conn[Out, In]{encoder: gob.NewEncoder(rw), decoder: gob.NewDecoder(rw), sent: sent}
}

// Send queues a message behind the earlier ones, and never blocks. The message
// must not change until the returned channel is closed. A failure shows at
// Receive, as the end of the connection.
func (c *Conn[Out, In]) Send(message Out) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	earlier, sent := c.sent, make(chan struct{})
	c.sent = sent
	go func() {
		defer close(sent)
		<-earlier
		_ = c.encoder.Encode(&message)
	}()
	return sent
}

// Receive waits for the next message.
func (c *Conn[Out, In]) Receive() (message In, err error) {
	err = c.decoder.Decode(&message)
	return message, err
}
