//go:build !purego

#include "textflag.h"

DATA tiny<>(SB)/4, $1e-20
GLOBL tiny<>(SB), RODATA|NOPTR, $4
DATA fullScale<>(SB)/4, $32767.0
GLOBL fullScale<>(SB), RODATA|NOPTR, $4

// SCALES turns sums of squares into the scale and its inverse. It uses Y14 and Y15.
#define SCALES(squares, inverse) \
	VBROADCASTSS tiny<>(SB), Y14      \
	VBROADCASTSS fullScale<>(SB), Y15 \
	VADDPS       Y14, squares, squares \
	VSQRTPS      squares, squares      \
	VDIVPS       squares, Y15, inverse \
	VDIVPS       Y15, squares, squares

#define SQUARE(offset, sum) \
	VMOVUPS     offset(AX), Y4 \
	VFMADD231PS Y4, Y4, sum

#define ROUND(offset, inverse, result) \
	VMULPS    offset(SI), inverse, result \
	VCVTPS2DQ result, result

#define NARROW(from, to) \
	ROUND(from, Y1, Y2)     \
	ROUND(from+32, Y1, Y3)  \
	VPACKSSDW Y3, Y2, Y2    \
	VPERMQ    $0xd8, Y2, Y2 \
	VMOVDQU   Y2, to(DI)

// func quantizeWeightsAVX2(dst []int16, src []float32) float32
TEXT ·quantizeWeightsAVX2(SB), NOSPLIT, $0-52
	MOVQ   dst_base+0(FP), DI
	MOVQ   src_base+24(FP), SI
	MOVQ   src_len+32(FP), CX
	LEAQ   (SI)(CX*4), CX
	MOVQ   SI, AX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3

measure:
	SQUARE(0, Y0)
	SQUARE(32, Y1)
	SQUARE(64, Y2)
	SQUARE(96, Y3)
	ADDQ $128, AX
	CMPQ AX, CX
	JB   measure

	VADDPS     Y1, Y0, Y0
	VADDPS     Y3, Y2, Y2
	VADDPS     Y2, Y0, Y0
	VPERM2F128 $1, Y0, Y0, Y1
	VADDPS     Y1, Y0, Y0
	VHADDPS    Y0, Y0, Y0
	VHADDPS    Y0, Y0, Y0
	SCALES(Y0, Y1)
	VMOVSS     X0, ret+48(FP)

convert:
	NARROW(0, 0)
	NARROW(64, 32)
	ADDQ $128, SI
	ADDQ $64, DI
	CMPQ SI, CX
	JB   convert
	VZEROUPPER
	RET

#define INTERLEAVE(offset, inverse) \
	ROUND(offset, inverse, Y4)    \
	ROUND(offset+64, inverse, Y5) \
	VPSLLD   $16, Y5, Y5          \
	VPBLENDW $0xaa, Y5, Y4, Y4    \
	VMOVDQU  Y4, offset(DI)

// func quantizePanelAVX2(dst []pair, scale *Row, src []Row)
TEXT ·quantizePanelAVX2(SB), NOSPLIT, $0-56
	MOVQ dst_base+0(FP), DI
	MOVQ scale+24(FP), DX
	MOVQ src_base+32(FP), SI
	MOVQ src_len+40(FP), CX
	SHLQ $6, CX
	ADDQ SI, CX
	MOVQ SI, AX
	VZEROALL

measure:
	SQUARE(0, Y0)
	SQUARE(32, Y1)
	SQUARE(64, Y2)
	SQUARE(96, Y3)
	ADDQ $128, AX
	CMPQ AX, CX
	JB   measure

	VADDPS  Y2, Y0, Y0
	VADDPS  Y3, Y1, Y1
	SCALES(Y0, Y2)
	SCALES(Y1, Y3)
	VMOVUPS Y0, (DX)
	VMOVUPS Y1, 32(DX)

convert:
	INTERLEAVE(0, Y2)
	INTERLEAVE(32, Y3)
	ADDQ $128, SI
	ADDQ $64, DI
	CMPQ SI, CX
	JB   convert
	VZEROUPPER
	RET

// OUTPUT adds one output's share of the pair of rows in Y12 and Y13 to its sums.
#define OUTPUT(weights, low, high) \
	VPBROADCASTD weights, Y14  \
	VPMADDWD     Y12, Y14, Y15 \
	VPMADDWD     Y13, Y14, Y14 \
	VPADDD       Y15, low, low \
	VPADDD       Y14, high, high

#define PAIR(i) \
	VMOVDQU (i*64)(DX), Y12         \
	VMOVDQU (i*64+32)(DX), Y13      \
	OUTPUT((i*4)(SI), Y0, Y1)       \
	OUTPUT((i*4)(SI)(R8*1), Y2, Y3) \
	OUTPUT((i*4)(SI)(R8*2), Y4, Y5) \
	OUTPUT((i*4)(DI), Y6, Y7)       \
	OUTPUT((i*4)(DI)(R8*1), Y8, Y9) \
	OUTPUT((i*4)(DI)(R8*2), Y10, Y11)

#define RESCALE(r, low, high) \
	VBROADCASTSS (r*4)(AX), Y14 \
	VBROADCASTSS (r*4)(BX), Y15 \
	VCVTDQ2PS    low, low       \
	VCVTDQ2PS    high, high     \
	VMULPS       Y12, low, low  \
	VMULPS       Y13, high, high \
	VFMADD213PS  Y15, Y14, low  \
	VFMADD213PS  Y15, Y14, high \
	VMOVUPS      low, (r*64)(DI) \
	VMOVUPS      high, (r*64+32)(DI)

// func tileAVX2(dst *[tileRows]Row, weights []int16, x []pair, xScale *Row, scales, bias *[tileRows]float32, ahead *float32)
TEXT ·tileAVX2(SB), NOSPLIT, $0-88
	MOVQ weights_base+8(FP), SI
	MOVQ x_base+32(FP), DX
	MOVQ x_len+40(FP), CX
	MOVQ ahead+80(FP), R9
	LEAQ (CX*4), R8       // bytes of one output's weights
	LEAQ (SI)(R8*2), DI
	ADDQ R8, DI           // the fourth output's weights
	VZEROALL

	PCALIGN $32

loop:
	PREFETCHT1 (R9)
	PAIR(0)
	PAIR(1)
	PAIR(2)
	PAIR(3)
	ADDQ       $64, R9
	ADDQ       $256, DX
	ADDQ       $16, SI
	ADDQ       $16, DI
	SUBQ       $4, CX
	JNZ        loop

	MOVQ    dst+0(FP), DI
	MOVQ    xScale+56(FP), DX
	MOVQ    scales+64(FP), AX
	MOVQ    bias+72(FP), BX
	VMOVUPS (DX), Y12
	VMOVUPS 32(DX), Y13
	RESCALE(0, Y0, Y1)
	RESCALE(1, Y2, Y3)
	RESCALE(2, Y4, Y5)
	RESCALE(3, Y6, Y7)
	RESCALE(4, Y8, Y9)
	RESCALE(5, Y10, Y11)
	VZEROUPPER
	RET
