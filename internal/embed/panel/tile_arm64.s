//go:build !purego

#include "textflag.h"

// V0 and V1 hold the two rows of a pair for 8 tokens, V2 to V7 each output's next 8 weights,
// and V8 to V31 the sums, four registers to an output.

// Go's assembler lacks SMLAL and SMLAL2 Vsum.4S, Vx, Vw.H[i].
#define SMLAL(upper, sum, x, w, i) \
	WORD $(0x0f402000 | (upper)<<30 | ((i)&3)<<20 | (w)<<16 | ((i)>>2)<<11 | (x)<<5 | (sum))

#define OUTPUT(r, half, x, i) \
	SMLAL(0, 8+4*r+2*half, x, 2+r, i) \
	SMLAL(1, 9+4*r+2*half, x, 2+r, i)

#define ROW(half, x, i) \
	OUTPUT(0, half, x, i) \
	OUTPUT(1, half, x, i) \
	OUTPUT(2, half, x, i) \
	OUTPUT(3, half, x, i) \
	OUTPUT(4, half, x, i) \
	OUTPUT(5, half, x, i)

#define PAIR(p) \
	VLD2.P 32(R7), [V0.H8, V1.H8] \
	ROW(0, 0, 2*p)                \
	ROW(0, 1, 2*p+1)              \
	VLD2.P 32(R7), [V0.H8, V1.H8] \
	ROW(1, 0, 2*p)                \
	ROW(1, 1, 2*p+1)

#define CLEAR(a, b, c, d) \
	VMOVI $0, a.B16 \
	VMOVI $0, b.B16 \
	VMOVI $0, c.B16 \
	VMOVI $0, d.B16

// func multiplyNEON(dst *sums, weights []int16, x []pair)
TEXT ·multiplyNEON(SB), NOSPLIT, $0-56
	MOVD dst+0(FP), R0
	MOVD weights_base+8(FP), R1
	MOVD x_base+32(FP), R7
	MOVD x_len+40(FP), R8
	ADD  R8<<2, R1, R2
	ADD  R8<<2, R2, R3
	ADD  R8<<2, R3, R4
	ADD  R8<<2, R4, R5
	ADD  R8<<2, R5, R6
	CLEAR(V8, V9, V10, V11)
	CLEAR(V12, V13, V14, V15)
	CLEAR(V16, V17, V18, V19)
	CLEAR(V20, V21, V22, V23)
	CLEAR(V24, V25, V26, V27)
	CLEAR(V28, V29, V30, V31)

loop:
	VLD1.P 16(R1), [V2.H8]
	VLD1.P 16(R2), [V3.H8]
	VLD1.P 16(R3), [V4.H8]
	VLD1.P 16(R4), [V5.H8]
	VLD1.P 16(R5), [V6.H8]
	VLD1.P 16(R6), [V7.H8]
	PAIR(0)
	PAIR(1)
	PAIR(2)
	PAIR(3)
	SUBS   $4, R8
	BNE    loop

	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R0)
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], 64(R0)
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], 64(R0)
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], 64(R0)
	VST1.P [V24.S4, V25.S4, V26.S4, V27.S4], 64(R0)
	VST1.P [V28.S4, V29.S4, V30.S4, V31.S4], 64(R0)
	RET
