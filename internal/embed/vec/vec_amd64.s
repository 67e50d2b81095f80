//go:build !purego

#include "textflag.h"

#define PRODUCT(offset, sum) \
	VMOVUPS     offset(SI), Y4 \
	VFMADD231PS offset(DI), Y4, sum

// func dotAVX2(a, b []float32) float32
TEXT ·dotAVX2(SB), NOSPLIT, $0-52
	MOVQ a_base+0(FP), SI
	MOVQ a_len+8(FP), CX
	MOVQ b_base+24(FP), DI
	VZEROALL

loop:
	PRODUCT(0, Y0)
	PRODUCT(32, Y1)
	PRODUCT(64, Y2)
	PRODUCT(96, Y3)
	ADDQ $128, SI
	ADDQ $128, DI
	SUBQ $32, CX
	JNZ  loop

	VADDPS       Y1, Y0, Y0
	VADDPS       Y3, Y2, Y2
	VADDPS       Y2, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VHADDPS      X0, X0, X0
	VHADDPS      X0, X0, X0
	VMOVSS       X0, ret+48(FP)
	VZEROUPPER
	RET

// func dotRowsAVX2(dst []int32, query []int8, rows []byte, stride int)
TEXT ·dotRowsAVX2(SB), NOSPLIT, $0-80
	MOVQ     dst_base+0(FP), DI
	MOVQ     dst_len+8(FP), BX
	MOVQ     query_base+24(FP), SI
	MOVQ     query_len+32(FP), CX
	MOVQ     rows_base+48(FP), DX
	MOVQ     stride+72(FP), R8
	VPCMPEQW Y7, Y7, Y7
	VPSRLW   $15, Y7, Y7 // ones

row:
	VPXOR Y0, Y0, Y0
	XORQ  AX, AX

block:
	// VPMADDUBSW wants one side unsigned, so the query's signs move to the row.
	VMOVDQU    (SI)(AX*1), Y1
	VMOVDQU    (DX)(AX*1), Y2
	VPSIGNB    Y1, Y2, Y2
	VPABSB     Y1, Y1
	VPMADDUBSW Y2, Y1, Y1
	VPMADDWD   Y7, Y1, Y1
	VPADDD     Y1, Y0, Y0
	ADDQ       $32, AX
	CMPQ       AX, CX
	JB         block

	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPADDD       X1, X0, X0
	VMOVD        X0, (DI)
	ADDQ         $4, DI
	ADDQ         R8, DX
	DECQ         BX
	JNZ          row
	VZEROUPPER
	RET
