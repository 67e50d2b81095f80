package engine

import "github.com/afterword/afterword/internal/engine/op"

func learningParts() []op.Part { return nil }
