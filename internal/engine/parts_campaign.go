package engine

import "github.com/afterword/afterword/internal/engine/op"

func campaignParts() []op.Part { return nil }
