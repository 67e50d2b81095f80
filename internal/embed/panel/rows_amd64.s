//go:build !purego

#include "textflag.h"

// A Row is 64 bytes: two registers, worked on alike.

#define CONSTANT(name, value) \
	DATA name<>(SB)/4, $value \
	GLOBL name<>(SB), RODATA|NOPTR, $4

CONSTANT(one, 1.0)
CONSTANT(half, 0.5)

// func addNormAVX2(x, addend []Row, weight, bias []float32, epsilon float32)
TEXT ·addNormAVX2(SB), NOSPLIT, $0-100
	MOVQ x_base+0(FP), DI
	MOVQ x_len+8(FP), CX
	MOVQ addend_base+24(FP), SI
	MOVQ weight_base+48(FP), R8
	MOVQ bias_base+72(FP), R9
	VZEROALL
	VCVTSI2SSQ   CX, X8, X8
	VBROADCASTSS X8, Y8
	SHLQ         $6, CX
	XORQ         AX, AX

#define ADD(offset, sum) \
	VMOVUPS offset(DI)(AX*1), Y4     \
	VADDPS  offset(SI)(AX*1), Y4, Y4 \
	VMOVUPS Y4, offset(DI)(AX*1)     \
	VADDPS  Y4, sum, sum

add:
	ADD(0, Y0)
	ADD(32, Y1)
	ADDQ $64, AX
	CMPQ AX, CX
	JB   add

	VDIVPS Y8, Y0, Y0
	VDIVPS Y8, Y1, Y1
	XORQ   AX, AX

#define CENTER(offset, mean, squares) \
	VMOVUPS     offset(DI)(AX*1), Y4 \
	VSUBPS      mean, Y4, Y4         \
	VMOVUPS     Y4, offset(DI)(AX*1) \
	VFMADD231PS Y4, Y4, squares

center:
	CENTER(0, Y0, Y2)
	CENTER(32, Y1, Y3)
	ADDQ $64, AX
	CMPQ AX, CX
	JB   center

#define INVERT(squares) \
	VDIVPS  Y8, squares, squares \
	VADDPS  Y9, squares, squares \
	VSQRTPS squares, squares     \
	VDIVPS  squares, Y10, squares

	LEAQ         epsilon+96(FP), AX
	VBROADCASTSS (AX), Y9
	VBROADCASTSS one<>(SB), Y10
	INVERT(Y2)
	INVERT(Y3)
	XORQ         AX, AX

#define SCALE(offset, inverse) \
	VMULPS      offset(DI)(AX*1), inverse, Y4 \
	VFMADD213PS Y6, Y5, Y4                    \
	VMOVUPS     Y4, offset(DI)(AX*1)

scale:
	VBROADCASTSS (R8), Y5
	VBROADCASTSS (R9), Y6
	SCALE(0, Y2)
	SCALE(32, Y3)
	ADDQ         $4, R8
	ADDQ         $4, R9
	ADDQ         $64, AX
	CMPQ         AX, CX
	JB           scale
	VZEROUPPER
	RET

CONSTANT(magnitude, 0x7fffffff)
CONSTANT(erfLimit, 8.0)
CONSTANT(erf1, 0.049867347)
CONSTANT(erf2, 0.0211410061)
CONSTANT(erf3, 0.0032776263)
CONSTANT(erf4, 0.0000380036)
CONSTANT(erf5, 0.0000488906)
CONSTANT(erf6, 0.000005383)

#define GELU(offset) \
	VANDPS      offset(DI), Y6, Y0 \
	VMINPS      Y7, Y0, Y1         \
	VADDPS      offset(DI), Y0, Y0 \
	VMOVAPS     Y15, Y2            \
	VFMADD213PS Y14, Y1, Y2        \
	VFMADD213PS Y13, Y1, Y2        \
	VFMADD213PS Y12, Y1, Y2        \
	VFMADD213PS Y11, Y1, Y2        \
	VFMADD213PS Y10, Y1, Y2        \
	VFMADD213PS Y9, Y1, Y2         \
	VMULPS      Y2, Y2, Y2         \
	VMULPS      Y2, Y2, Y2         \
	VMULPS      Y2, Y2, Y2         \
	VMULPS      Y2, Y2, Y2         \
	VDIVPS      Y2, Y1, Y1         \
	VSUBPS      Y1, Y0, Y0         \
	VMULPS      Y8, Y0, Y0         \
	VMOVUPS     Y0, offset(DI)

// func geluAVX2(rows []Row)
TEXT ·geluAVX2(SB), NOSPLIT, $0-24
	MOVQ         rows_base+0(FP), DI
	MOVQ         rows_len+8(FP), CX
	VBROADCASTSS magnitude<>(SB), Y6
	VBROADCASTSS erfLimit<>(SB), Y7
	VBROADCASTSS half<>(SB), Y8
	VBROADCASTSS one<>(SB), Y9
	VBROADCASTSS erf1<>(SB), Y10
	VBROADCASTSS erf2<>(SB), Y11
	VBROADCASTSS erf3<>(SB), Y12
	VBROADCASTSS erf4<>(SB), Y13
	VBROADCASTSS erf5<>(SB), Y14
	VBROADCASTSS erf6<>(SB), Y15

loop:
	GELU(0)
	GELU(32)
	ADDQ $64, DI
	DECQ CX
	JNZ  loop
	VZEROUPPER
	RET

// e^x is 2^n times 2^f, where n is the integer nearest to x/ln 2; a Taylor series gives 2^f.
CONSTANT(log2e, 1.44269504)
CONSTANT(expFloor, -57.7)
CONSTANT(exp1, 0.693147181)
CONSTANT(exp2, 0.240226507)
CONSTANT(exp3, 0.0555041087)
CONSTANT(exp4, 0.00961812911)
CONSTANT(exp5, 0.00133335581)

#define EXP(offset, largest, sum) \
	VMOVUPS     offset(AX), Y4  \
	VSUBPS      largest, Y4, Y4 \
	VMULPS      Y8, Y4, Y4      \
	VMAXPS      Y4, Y9, Y4      \
	VCVTPS2DQ   Y4, Y5          \
	VCVTDQ2PS   Y5, Y6          \
	VSUBPS      Y6, Y4, Y4      \
	VMOVAPS     Y15, Y6         \
	VFMADD213PS Y14, Y4, Y6     \
	VFMADD213PS Y13, Y4, Y6     \
	VFMADD213PS Y12, Y4, Y6     \
	VFMADD213PS Y11, Y4, Y6     \
	VFMADD213PS Y10, Y4, Y6     \
	VPSLLD      $23, Y5, Y5     \
	VPADDD      Y5, Y6, Y6      \
	VMOVUPS     Y6, offset(AX)  \
	VADDPS      Y6, sum, sum

// func softmaxAVX2(rows []Row, scale float32)
TEXT ·softmaxAVX2(SB), NOSPLIT, $0-28
	MOVQ    rows_base+0(FP), DI
	MOVQ    rows_len+8(FP), CX
	SHLQ    $6, CX
	ADDQ    DI, CX
	MOVQ    DI, AX
	VMOVUPS (DI), Y0
	VMOVUPS 32(DI), Y1

largest:
	VMAXPS (AX), Y0, Y0
	VMAXPS 32(AX), Y1, Y1
	ADDQ   $64, AX
	CMPQ   AX, CX
	JB     largest

	LEAQ         scale+24(FP), AX
	VBROADCASTSS (AX), Y8
	VBROADCASTSS log2e<>(SB), Y9
	VMULPS       Y9, Y8, Y8
	VBROADCASTSS expFloor<>(SB), Y9
	VBROADCASTSS one<>(SB), Y10
	VBROADCASTSS exp1<>(SB), Y11
	VBROADCASTSS exp2<>(SB), Y12
	VBROADCASTSS exp3<>(SB), Y13
	VBROADCASTSS exp4<>(SB), Y14
	VBROADCASTSS exp5<>(SB), Y15
	VXORPS       Y2, Y2, Y2
	VXORPS       Y3, Y3, Y3
	MOVQ         DI, AX

raise:
	EXP(0, Y0, Y2)
	EXP(32, Y1, Y3)
	ADDQ $64, AX
	CMPQ AX, CX
	JB   raise

	VDIVPS Y2, Y10, Y2
	VDIVPS Y3, Y10, Y3

share:
	VMULPS  (DI), Y2, Y4
	VMULPS  32(DI), Y3, Y5
	VMOVUPS Y4, (DI)
	VMOVUPS Y5, 32(DI)
	ADDQ    $64, DI
	CMPQ    DI, CX
	JB      share
	VZEROUPPER
	RET

#define MIX(factor, low, high) \
	VBROADCASTSS factor, Y10  \
	VFMADD231PS  Y8, Y10, low \
	VFMADD231PS  Y9, Y10, high

#define LOAD(i, low, high) \
	VMOVUPS (i*64)(DI), low \
	VMOVUPS (i*64+32)(DI), high

#define STORE(i, low, high) \
	VMOVUPS low, (i*64)(DI) \
	VMOVUPS high, (i*64+32)(DI)

// func mixAVX2(dst []Row, factors *float32, dstStep, srcStep int, src []Row)
TEXT ·mixAVX2(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), BX
	MOVQ factors+24(FP), SI
	MOVQ dstStep+32(FP), R8
	MOVQ srcStep+40(FP), R9
	SHLQ $2, R8
	SHLQ $2, R9
	LEAQ (R8)(R8*2), R10

fourRows:
	LOAD(0, Y0, Y1)
	LOAD(1, Y2, Y3)
	LOAD(2, Y4, Y5)
	LOAD(3, Y6, Y7)
	MOVQ SI, AX
	MOVQ src_base+48(FP), DX
	MOVQ src_len+56(FP), CX

source:
	VMOVUPS (DX), Y8
	VMOVUPS 32(DX), Y9
	MIX((AX), Y0, Y1)
	MIX((AX)(R8*1), Y2, Y3)
	MIX((AX)(R8*2), Y4, Y5)
	MIX((AX)(R10*1), Y6, Y7)
	ADDQ    R9, AX
	ADDQ    $64, DX
	DECQ    CX
	JNZ     source

	STORE(0, Y0, Y1)
	STORE(1, Y2, Y3)
	STORE(2, Y4, Y5)
	STORE(3, Y6, Y7)
	LEAQ (SI)(R8*4), SI
	ADDQ $256, DI
	SUBQ $4, BX
	JNZ  fourRows
	VZEROUPPER
	RET
