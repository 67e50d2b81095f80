//go:build !purego

#include "textflag.h"

// func dotRowsNEON(dst []int32, query []int8, rows []byte, stride int)
TEXT ·dotRowsNEON(SB), NOSPLIT, $0-80
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD rows_base+48(FP), R2
	MOVD stride+72(FP), R3

row:
	MOVD  query_base+24(FP), R4
	MOVD  query_len+32(FP), R5
	MOVD  R2, R6
	VMOVI $0, V3.B16

block:
	VLD1.P 16(R4), [V0.B16]
	VLD1.P 16(R6), [V1.B16]
	WORD   $0x0e21c002      // SMULL  V2.8H, V0.8B, V1.8B
	WORD   $0x4e218002      // SMLAL2 V2.8H, V0.16B, V1.16B
	WORD   $0x4e606843      // SADALP V3.4S, V2.8H
	SUBS   $16, R5
	BNE    block

	VADDV   V3.S4, V3
	FMOVS.P F3, 4(R0)
	ADD     R3, R2
	SUBS    $1, R1
	BNE     row
	RET
