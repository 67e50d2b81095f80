package engine

import (
	"github.com/afterword/afterword/internal/engine/mirror"
	"github.com/afterword/afterword/internal/engine/op"
)

func memoryFileParts() []op.Part { return []op.Part{mirror.Part()} }
