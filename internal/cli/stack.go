package cli

// growStack makes the runtime enlarge the stack once, while it is shallow. SQLite would otherwise have it doubled several
// times, each of which walks every frame and pages in the tables that describe them: 4% of a short command's time.
// Its frame alone does that, so call it with false, and none of the frame is written.
//
//go:noinline
func growStack(fill bool) byte {
	if !fill {
		return 0
	}
	var frame [48 << 10]byte
	return first(frame[:])
}

// first keeps the compiler from doing without the frame.
//
//go:noinline
func first(frame []byte) byte { return frame[0] }
