package wire

// ConventionKeyPrefix starts the key of every mined convention.
const ConventionKeyPrefix = "convention:"
