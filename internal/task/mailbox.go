package task

// A mailbox holds the latest value that the supervisor sent. One goroutine
// puts, and another awaits.
type mailbox[T any] struct {
	latest T
	news   chan T
}

func newMailbox[T any](first T) *mailbox[T] {
	return &mailbox[T]{latest: first, news: make(chan T, 1)}
}

func (m *mailbox[T]) put(value T) {
	select {
	case <-m.news:
	default:
	}
	m.news <- value
}

// await returns the latest value once it is the one wanted. The time is not
// held against t.
func (m *mailbox[T]) await(t *task, wanted func(T) bool) (T, error) {
	t.board.Wait()
	defer t.board.Wake()
	for !wanted(m.latest) {
		select {
		case m.latest = <-m.news:
			t.board.Moved()
		case <-t.over.Done():
			return m.latest, errStopped
		}
	}
	return m.latest, nil
}
