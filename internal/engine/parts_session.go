package engine

import (
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/session"
)

func sessionParts() []op.Part { return []op.Part{session.Part()} }
